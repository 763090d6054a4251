#!/usr/bin/env bash
# Builds the benchmark inputs that datasets/manifest.txt lists, and checks their hashes.
#
# usage: scripts/datasets.sh [NAME...]     (default: all of them)
#
# GRUNDY names the binary (default: a release build of this checkout), and DATASETS the folder to
# fill (default: datasets/generated). A file that already has its hash is left alone.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
folder=${DATASETS:-$root/datasets/generated}
entries=$(grep -v '^#' "$root/datasets/manifest.txt")

grundy() {
  if [ -n "${GRUNDY:-}" ]; then
    command "$GRUNDY" "$@"
  else
    cargo run --quiet --release --manifest-path "$root/Cargo.toml" -- "$@"
  fi
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -c 1-64
}

names=$(cut -d ' ' -f 1 <<<"$entries")
for name in "$@"; do
  if ! grep -qxF -- "$name" <<<"$names"; then
    printf 'error: the manifest has no %s; it has:\n%s\n' "$name" "$names" >&2
    exit 2
  fi
done

mkdir -p "$folder"
status=0
while read -r name expected recipe; do
  if [ $# -gt 0 ] && [[ " $* " != *" $name "* ]]; then continue; fi
  file=$folder/$name.in
  if [ ! -f "$file" ] || [ "$(sha256 "$file")" != "$expected" ]; then
    read -ra arguments <<<"$recipe"
    grundy gen "${arguments[@]}" -o "$file" </dev/null
    found=$(sha256 "$file")
    if [ "$found" != "$expected" ]; then
      echo "error: $name has the hash $found, but the manifest says $expected" >&2
      status=1
      continue
    fi
  fi
  echo "ok $name"
done <<<"$entries"
exit $status
