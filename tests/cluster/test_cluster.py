"""The cluster driver, on a real Dask scheduler with two workers on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from dask.system import CPU_COUNT
from distributed import Client

ROOT = Path(__file__).resolve().parents[2]
GRUNDY = os.environ.get("GRUNDY", str(ROOT / "target/debug/grundy"))
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
PATIENCE = 120


def wait_for(read):
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return read()
        except (OSError, ValueError):
            assert time.monotonic() < deadline
            time.sleep(0.05)


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the workers by their process ids."""

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        processes.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
        return processes[-1]

    processes, description = [], tmp_path / "scheduler.json"
    try:
        start("scheduler", "--port", "0", "--scheduler-file", description)
        address = wait_for(lambda: json.loads(description.read_text())["address"])
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        yield address, {worker.pid: worker for worker in workers}
    finally:
        for process in processes:
            process.kill()
            process.wait()


def driver(folder, *arguments, grundy=GRUNDY):
    command = [sys.executable, ROOT / "scripts/cluster.py", "--grundy", grundy, *arguments]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def finish(process):
    stdout, stderr = process.communicate(timeout=PATIENCE)
    return process.returncode, stdout, stderr.decode()


def grundy(folder, arguments):
    return subprocess.check_output([GRUNDY, *arguments.split()], cwd=folder)


def wrapper(folder, on_third_shard):
    script = folder / "wrapper.sh"
    script.write_text(f'#!/bin/sh\ncase "$2" in --shard=3/*) {on_third_shard};; esac\nexec "{GRUNDY}" "$@"\n')
    script.chmod(0o755)
    return script


def test_the_output_is_whole_though_a_worker_dies_mid_run(tmp_path, cluster):
    address, workers = cluster
    grundy(tmp_path, "gen forest --size 40 --bytes 6MB -o big.in")
    grundy(tmp_path, "gen sharti --size 40 --cases 50 -o small.in")
    command = "solve --format csv big.in small.in"
    # The first try at one shard names its worker, and then waits for that worker's death.
    stall = "[ -e victim ] || { echo $PPID >victim; while kill -0 $PPID; do sleep 0.1; done; exit 9; }"
    arguments = ["--scheduler", address, "--shards", "8", "-o", "out.csv", *command.split()]
    run = driver(tmp_path, *arguments, grundy=wrapper(tmp_path, stall))

    victim = workers[wait_for(lambda: int((tmp_path / "victim").read_text()))]
    assert run.poll() is None
    victim.kill()
    victim.wait()
    assert finish(run) == (0, b"", "")
    assert (tmp_path / "out.csv").read_bytes() == grundy(tmp_path, command)


def test_a_missing_or_failed_shard_leaves_the_old_output(tmp_path, cluster):
    (tmp_path / "out").write_text("old")
    (tmp_path / "a.in").write_text("1\n1 0\n")
    (tmp_path / "bad.in").write_text("1\n2 1\n1 1\n")
    for binary, path, message in [
        (wrapper(tmp_path, "kill -9 $$"), "a.in", "shard 3/4 was ended"),
        (tmp_path / "nothing", "a.in", "did not run"),
        (GRUNDY, "bad.in", "is a loop"),
    ]:
        arguments = ["--scheduler", cluster[0], "--shards", "4", "-o", "out", "solve", path]
        status, _, errors = finish(driver(tmp_path, *arguments, grundy=binary))
        assert status == 2
        assert message in errors
        assert (tmp_path / "out").read_text() == "old"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_shards_end_with_the_driver(tmp_path, cluster, ending):
    (tmp_path / "a.in").write_text("1\n1 0\n")
    binary = wrapper(tmp_path, "echo $$ >shard; exec sleep 600")
    run = driver(tmp_path, "--scheduler", cluster[0], "--shards", "4", "solve", "a.in", grundy=binary)
    shard = wait_for(lambda: int((tmp_path / "shard").read_text()))
    run.send_signal(ending)
    assert finish(run)[0] in (130, -signal.SIGKILL)

    def check_gone():
        if Path(f"/proc/{shard}").exists():
            raise ValueError(shard)

    wait_for(check_gone)


def test_shards_on_one_machine_share_its_cores(tmp_path, cluster):
    (tmp_path / "a.in").write_text("1\n1 0\n")
    with Client(cluster[0]) as client:
        client.wait_for_workers(2, timeout=PATIENCE)
    binary = wrapper(tmp_path, 'echo "$@" >arguments')
    for flags, expected in [([], f"--jobs={max(1, CPU_COUNT // 2)}"), (["-j7"], "-j7")]:
        arguments = ["--scheduler", cluster[0], "--shards", "4", "solve", *flags, "a.in"]
        assert finish(driver(tmp_path, *arguments, grundy=binary)) == (0, b"Alice\n", "")
        assert (tmp_path / "arguments").read_text() == f"solve --shard=3/4 {expected} a.in\n"


def test_a_closed_pipe_keeps_the_status(tmp_path, cluster):
    (tmp_path / "a.in").write_text("1\n1 0\n")
    run = driver(tmp_path, "--scheduler", cluster[0], "--shards", "1", "verify", "a.in")
    run.stdout.close()
    assert run.wait(timeout=PATIENCE) == 1


def test_a_local_cluster_exits_with_the_worst_status(tmp_path):
    (tmp_path / "tests").mkdir()
    for index in range(6):
        (tmp_path / f"tests/{index}.in").write_text(f"1\n{2 * index + 1} 0\n")
        (tmp_path / f"tests/{index}.ans").write_text("Bob\n" if index == 4 else "Alice\n")
    status, records, _ = finish(driver(tmp_path, "--shards", "3", "verify", "--format", "jsonl", "tests"))
    assert status == 1
    statuses = [json.loads(line).get("status") for line in records.splitlines()]
    assert [status for status in statuses if status] == [*["ok"] * 4, "wrong-answer", "ok"]


@pytest.mark.parametrize(
    "arguments",
    ["solve a.in -o out", "-o a.in solve a.in", "-o a.in solve .", "-o a.in solve b.in", "gen forest"],
)
def test_what_would_lose_data_is_refused(tmp_path, arguments):
    (tmp_path / "a.in").write_text("1\n1 0\n")
    assert finish(driver(tmp_path, *arguments.split()))[0] == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["1\n1 0\n"]
