"""Our verdicts and points on the packages in datasets/, against those of Kattis's problemtools."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
GRUNDY = os.environ.get("GRUNDY", str(ROOT / "target/debug/grundy"))
PACKAGES = ROOT / "datasets/packages"
# A verdict follows "OK:" if it is the one that the submission's folder asks for, and else "got".
VERDICT = re.compile(r"(\w+/\S+) \(.*\) (?:OK:|got) (AC|WA|TLE|RTE|OLE)\b")
CELL = re.compile(r"\b(AC|WA|TLE|RTE|OLE)\b")


def verifyproblem(package, *parts):
    command = [sys.executable, "-m", "problemtools.verifyproblem", package, "--parts", *parts]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def grundy(command, package, cache):
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
    words = [GRUNDY, command, package, "--format", "jsonl"]
    return subprocess.run(words, capture_output=True, text=True, env=environment)


def their_results(report):
    """Each submission's verdict, which groups it passes, and its points."""
    header, *rows = report.split("Submission results:\n")[1].splitlines()
    has_points = "Pts" in header.split()
    rows = {row.split()[0]: row for row in rows}
    results = {}
    for name, verdict in VERDICT.findall(report):
        row = rows[Path(name).name]
        passes = [cell == "AC" for cell in CELL.findall(row)]
        points = float(row.split()[-2]) if has_points else None
        results[f"submissions/{name}"] = (verdict.replace("RTE", "RE"), passes, points)
    return results


def our_results(report):
    records = [json.loads(line) for line in report.splitlines()]
    (table,) = [record["table"] for record in records if "table" in record]
    return {
        row["program"]: (row["verdict"], [it["passed"] == it["tests"] for it in row["groups"]], row["points"])
        for row in table
    }


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.mark.parametrize("name", ["bells", "tiles"])
def test_every_submission_gets_the_same_verdict_and_points(name, cache):
    package = PACKAGES / name
    theirs, ours = verifyproblem(package, "submissions"), grundy("judge", package, cache)
    assert (theirs.returncode, ours.returncode) == (0, 0), theirs.stdout + ours.stderr
    results = our_results(ours.stdout)
    assert results == their_results(theirs.stdout)
    assert results.keys() == {str(it.relative_to(package)) for it in package.glob("submissions/*/*")}
    assert {verdict for verdict, _, _ in results.values()} == {"AC", "WA", "TLE", "RE"}


@pytest.mark.parametrize(
    ("name", "file", "text"),
    [
        ("bells", "data/secret/1-small/3-silent.in", "1001 2000 3000\n"),
        ("tiles", "data/secret/2-odd.in", "1009\n"),
    ],
)
def test_both_take_the_data_and_both_refuse_an_illegal_input(name, file, text, tmp_path, cache):
    package = shutil.copytree(PACKAGES / name, tmp_path / name)

    def statuses():
        theirs = verifyproblem(package, "config", "validators", "data")
        return theirs.returncode, grundy("verify", package, cache).returncode

    assert statuses() == (0, 0)
    (package / file).write_text(text)
    assert statuses() == (1, 1)
