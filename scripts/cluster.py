#!/usr/bin/env python3
"""Run a grundy command in shards on a Dask cluster, and join their outputs in order.

Every worker must find the grundy binary, and see the inputs at the same paths.
"""

from __future__ import annotations

import argparse
import codecs
import gzip
import io
import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from dask.system import CPU_COUNT
from distributed import Client, LocalCluster, as_completed, get_worker
from distributed.comm.addressing import get_address_host
from tqdm import tqdm

EXAMPLE = """example:
  scripts/cluster.py --scheduler tcp://head:8786 --shards 64 -o answers.txt solve /data/tests.zip"""
COMMANDS = ("solve", "verify", "judge", "stress")
SHARDS_PER_THREAD = 4
FINDING, FAILURE, INTERRUPTED = 1, 2, 130
CANCEL_POLL_SECONDS = 0.1
# A count or a header on a line of its own, and then a line of several numbers.
STARTS_LIKE_A_CASE = re.compile(rb"^[ \t\d]*\d\s*[\r\n]\s*\d+[ \t]+\d", re.MULTILINE)


class MissingShardError(Exception):
    """A shard did not run to its end, so the joined output would have a gap."""


@dataclass(frozen=True)
class ShardResult:
    """What one shard printed, and how it ended."""

    status: int
    gzipped_stdout: bytes
    stderr: bytes


@contextmanager
def ended_if_cancelled(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """End `process` once nobody wants the current task's result. Dask cannot stop a running task."""
    worker = get_worker()
    task, is_done = worker.state.tasks[worker.get_current_task()], threading.Event()

    def watch() -> None:
        while not is_done.wait(CANCEL_POLL_SECONDS):
            if task.state == "cancelled":
                process.terminate()
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        is_done.set()


def share_of_cores(threads_by_host: Mapping[str, int]) -> int:
    """Divide this machine's cores among the shards that may run on it at once."""
    worker = get_worker()
    shards = threads_by_host.get(get_address_host(worker.address), worker.state.nthreads)
    return max(1, CPU_COUNT // shards)


def run_shard(command: Sequence[str], folder: str, threads_by_host: Mapping[str, int] | None) -> ShardResult:
    """Run on a worker, perhaps more than once: Dask repeats the tasks of a worker that dies."""
    if threads_by_host is not None:
        command = [*command[:3], f"--jobs={share_of_cores(threads_by_host)}", *command[3:]]
    packed = io.BytesIO()
    with tempfile.TemporaryFile() as stderr:
        with (
            subprocess.Popen(
                command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=stderr
            ) as process,
            ended_if_cancelled(process),
            gzip.open(packed, "wb", compresslevel=1) as packer,
        ):
            assert process.stdout is not None
            shutil.copyfileobj(process.stdout, packer)
        stderr.seek(0)
        return ShardResult(process.returncode, packed.getvalue(), stderr.read())


def has_flag(command: Sequence[str], short: str, long: str) -> bool:
    """Tell whether grundy itself, and not a program after `--`, is given this flag."""
    own_words = command[: command.index("--")] if "--" in command else command
    return any(word.startswith(short) or word.split("=")[0] == long for word in own_words)


def run_shards(client: Client, command: Sequence[str], count: int, spool: Path) -> int:
    """Leave each shard's output in `spool`, print their messages, and return the worst status."""
    binary, name, *arguments = command
    threads_by_host: Counter[str] = Counter()
    for address, threads in client.nthreads().items():
        threads_by_host[get_address_host(address)] += threads
    sharing = None if has_flag(arguments, "-j", "--jobs") else threads_by_host
    shards = {}
    for shard in range(1, count + 1):
        words = [binary, name, f"--shard={shard}/{count}", *arguments]
        shards[client.submit(run_shard, words, os.getcwd(), sharing, pure=False)] = shard
    worst, messages = 0, {}
    for future in tqdm(as_completed(list(shards)), total=count, unit="shard", disable=None):
        shard = shards.pop(future)
        try:
            result: ShardResult = future.result()
        except Exception as error:
            raise MissingShardError(f"shard {shard}/{count} did not run: {error}") from error
        # Once it is on our disk, a worker's death need not repeat it.
        future.release()
        if not 0 <= result.status <= FAILURE:
            raise MissingShardError(f"shard {shard}/{count} was ended, with status {result.status}")
        (spool / str(shard)).write_bytes(result.gzipped_stdout)
        worst, messages[shard] = max(worst, result.status), result.stderr
    # A mistake in the command gets the same message from every shard.
    for message in dict.fromkeys(messages[shard] for shard in sorted(messages)):
        sys.stderr.buffer.write(message)
    return worst


def join(spool: Path, count: int, output: BinaryIO) -> None:
    """Write the shards' outputs one after another."""
    for shard in range(1, count + 1):
        with gzip.open(spool / str(shard)) as part:
            shutil.copyfileobj(part, output)
    output.flush()


def is_stream(path: Path) -> bool:
    """Tell a device, a FIFO or the name of an open descriptor, which is appended to."""
    folder = path.absolute().parent.resolve()
    is_descriptor = folder == Path("/dev") or (folder.name == "fd" and folder.parts[1] in ("dev", "proc"))
    return path.exists() and (is_descriptor or not path.is_file())


def reason_to_keep(path: Path, command: Sequence[str]) -> str | None:
    """Say why the output must not replace the file at `path`, by the rules of grundy's own -o."""
    if is_stream(path):
        return None
    if path.is_symlink():
        return "is a link"
    if not path.exists():
        return None
    inputs = [Path(word).resolve() for word in command[1:] if os.path.exists(word)]
    if any(path.resolve().is_relative_to(other) for other in inputs):
        return "is among the inputs"
    if not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK):
        return "is read-only"
    with path.open("rb") as file:
        head = file.read(1024)
    if b"\0" in head or STARTS_LIKE_A_CASE.search(head.removeprefix(codecs.BOM_UTF8)):
        return "holds a test or binary data"
    return None


@contextmanager
def whole_or_nothing(path: Path | None) -> Iterator[BinaryIO]:
    """Open standard output, or a file that keeps its old content unless the block succeeds."""
    if path is None:
        yield sys.stdout.buffer
    elif is_stream(path):
        with path.open("ab") as device:
            yield device
    else:
        path = path.resolve()
        with tempfile.TemporaryDirectory(prefix=".grundy-", dir=path.parent) as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                yield file
            draft.replace(path)


@contextmanager
def connect(scheduler: str | None, workers: int) -> Iterator[Client]:
    """Join the named cluster, or start one that only this machine can reach."""
    if scheduler is not None:
        with Client(scheduler) as client:
            yield client
        return
    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def positive(text: str) -> int:
    """Parse a count of at least 1."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    """Read the command line, and refuse what sharding would get wrong."""
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=EXAMPLE, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--scheduler", metavar="ADDRESS", help="default: start a cluster on 127.0.0.1")
    add("--workers", metavar="N", type=positive, default=2, help="of that local cluster; default: 2")
    add("--shards", metavar="N", type=positive, help=f"default: {SHARDS_PER_THREAD} a worker thread")
    add("--grundy", metavar="PATH", default="grundy", help="the binary, as the workers find it")
    add("-o", "--output", metavar="FILE", type=Path, help="appears whole or not at all")
    add("command", nargs=argparse.REMAINDER, help=f"{', '.join(COMMANDS)}, with its arguments")
    args = parser.parse_args()

    command = args.command = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not command or command[0] not in COMMANDS:
        parser.error(f"name a command: {', '.join(COMMANDS)}")
    if has_flag(command, "-o", "--output"):
        parser.error("the shards would overwrite one another's file; put -o before the command")
    if args.output is not None and (reason := reason_to_keep(args.output, command)):
        parser.error(f"{args.output} {reason}, and writing would replace it")
    return args


def main() -> int:
    """Run the command, and return its exit status."""
    args = parse_arguments()
    # Dask warns when a worker dies with a result, but then simply has that shard run again.
    logging.getLogger("distributed.client").setLevel(logging.ERROR)
    try:
        with (
            connect(args.scheduler, args.workers) as client,
            tempfile.TemporaryDirectory(prefix="grundy-") as spool,
        ):
            count = args.shards or SHARDS_PER_THREAD * max(1, sum(client.nthreads().values()))
            status = run_shards(client, [args.grundy, *args.command], count, Path(spool))
            if status > FINDING:
                print("error: a shard failed, so nothing was written", file=sys.stderr)
                return status
            # Every shard has ended, so a reader that closes the pipe changes no verdict.
            with suppress(BrokenPipeError), whole_or_nothing(args.output) as output:
                join(Path(spool), count, output)
            return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except (MissingShardError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return FAILURE


if __name__ == "__main__":
    sys.exit(main())
