"""The Kattis packages that `gen` writes, as problemtools sees them."""

import json
import random
import re
import subprocess
import sys

import pytest
from test_problemtools import GRUNDY

# The first group's limits are low enough for small damage to pass them.
GROUPS = {
    "forest": ["--group", "10:n=8,m=4,tree=4,cases=3,sum-n=15", "--group", "30:n=2000", "--group", "60"],
    "sharti": ["--group", "10:n=6,m=3,k=3", "--group", "30:k=1", "--group", "60"],
}
# The licence is the user's to choose, and each group has the least case.
EXPECTED_WARNINGS = ("License is 'unknown'", "Identical input files")
DAMAGED_INPUTS = 1500


def write_package(folder, *flags):
    package = folder / "problem"
    subprocess.run([GRUNDY, "gen", *flags, "--suite", package, "--layout", "kattis"], check=True, cwd=folder)
    return package


def verifyproblem(package):
    """What it reports of a package in which it finds no error."""
    command = [sys.executable, "-m", "problemtools.verifyproblem", package]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert result.returncode == 0 and " 0 errors" in result.stdout, result.stdout
    return result.stdout


@pytest.mark.parametrize("has_groups", [False, True])
@pytest.mark.parametrize("game", GROUPS)
def test_it_accepts_the_package_of_each_game(game, has_groups, tmp_path):
    package = write_package(tmp_path, game, *(GROUPS[game] if has_groups else []))
    report = verifyproblem(package)
    warnings = re.findall(r"WARNING (.*)", report)
    assert all(it.startswith(EXPECTED_WARNINGS) for it in warnings), report
    assert report.count(" OK: ") == len(list(package.glob("submissions/*/*"))) == 5, report
    assert ("OK: AC (100)" in report) == has_groups


SUM_IN_CPP = {
    "valid.cpp": '#include <cstdio>\nint main() { int n; return scanf("%d", &n) != 1; }\n',
    "check.cpp": "#include <fstream>\nint main(int, char **a) { long n, x, y; std::ifstream(a[1]) >> n;"
    " return !(std::ifstream(a[2]) >> x >> y) || x + y != n; }\n",
}
SUM_IN_PYTHON = {
    "valid.py": "int(input())\n",
    "check.py": "import sys\nn, (x, y) = (open(it).read().split() for it in sys.argv[1:3])\n"
    "sys.exit(int(x) + int(y) != int(n[0]))\n",
}


@pytest.mark.parametrize("parts", [SUM_IN_CPP, SUM_IN_PYTHON], ids=["cpp", "python"])
def test_it_runs_the_users_own_parts(parts, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    sources = {
        "gen.py": "import sys\nprint(int(sys.argv[1]) % 1000)\n",
        "ref.py": "print(0, input())\n",
        **parts,
    }
    for name, text in sources.items():
        (tmp_path / name).write_text(text)
    flags = zip(["--generator", "--reference", "--validator", "--checker"], sources, strict=True)
    package = write_package(tmp_path, "--cases", "3", *(word for pair in flags for word in pair))
    (package / "submissions/accepted/other.py").write_text("print(input(), 0)\n")
    (package / "submissions/wrong_answer").mkdir()
    (package / "submissions/wrong_answer/more.py").write_text("print(input(), 1)\n")
    assert verifyproblem(package).count(" OK: ") == 3


def damage(text, rng):
    """The text with a changed number, a changed line or a changed byte, which may leave it legal."""
    kind = rng.randrange(8)
    if kind < 5:
        number = rng.choice(list(re.finditer(rb"\d+", text)))
        value = int(number[0])
        near = [value + 1, value + 1, value - 1, rng.randrange(10)]
        new = rng.choice(near if kind < 4 else [0, 50_001, 100_001, 10**9, 10**9 + 1, 2**32 + value, 10**30])
        return text[: number.start()] + b"%d" % new + text[number.end() :]
    if kind == 5:
        lines = text.splitlines(keepends=True)
        lines[rng.randrange(len(lines))] = rng.choice(lines) * rng.randrange(3)
        return b"".join(lines)
    at = rng.choice([0, len(text) - 1, len(text), rng.randrange(len(text)), rng.randrange(len(text))])
    new = rng.choice(
        [b"", b" ", b"\n", b"\r", b"\t", b"0", b"+", b"-", b"x", b"\0", b"\x1a", b"\xef\xbb\xbf", b"1\n"]
    )
    return text[:at] + new + text[at + rng.randrange(2) :]


@pytest.mark.parametrize("is_lowered", [False, True])
@pytest.mark.parametrize("game", GROUPS)
def test_the_validator_agrees_with_strict_verification(game, is_lowered, tmp_path):
    package, validator = write_package(tmp_path, game, *GROUPS[game]), tmp_path / "validator"
    subprocess.run(["c++", "-O2", "-o", validator, package / "input_validators/validator.cpp"], check=True)
    tests = sorted(package.glob("data/secret/*/*.in"))
    small = [it.read_bytes() for it in tests if it.stat().st_size < 200]
    # The tests of the last group reach each of the statement's bounds.
    large = [it.read_bytes() for it in tests if it.parent.name == "group3" and it.stat().st_size >= 200]
    rng, damaged = random.Random(1), tmp_path / "damaged"
    damaged.mkdir()
    for number in range(DAMAGED_INPUTS):
        text = rng.choice(small if is_lowered or number % 100 else large)
        (damaged / f"{number}.in").write_bytes(damage(text, rng))

    limits = GROUPS[game][1].split(":")[1].split(",") if is_lowered else []
    flags = [
        "--strict",
        "--inputs-only",
        "--format",
        "jsonl",
        "--game",
        game,
        *(f"--limit={it}" for it in limits),
    ]
    report = subprocess.run([GRUNDY, "verify", damaged, *flags], capture_output=True, text=True).stdout
    records = [json.loads(line) for line in report.splitlines()]
    ours = {it["file"]: it["status"] == "ok" for it in records if "file" in it}
    statuses = {
        str(it): subprocess.run([validator, *limits], input=it.read_bytes(), capture_output=True).returncode
        for it in damaged.iterdir()
    }
    assert set(statuses.values()) == {42, 43}
    assert ours == {file: status == 42 for file, status in statuses.items()}
    assert sum(ours.values()) > DAMAGED_INPUTS // 20
