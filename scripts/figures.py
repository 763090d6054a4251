#!/usr/bin/env python3
"""Measure every figure in docs/performance.md, and print its tables.

It needs Linux, two idle cores, about 3 GB of temporary space, and g++, GNU time, zip, unzip, xz, lbzip2, 7z
and, from PyPI, online-judge-tools, bapctools and problemtools.
A ratio is the median over rounds in which whole processes run in turn, on inputs that were just read.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ONE_CORE, TWO_CORES = (set(sorted(os.sched_getaffinity(0))[:count]) for count in (1, 2))
SHAPES = {
    "forest": ("random", "uniform", "deep", "path", "binary", "groves"),
    "sharti": ("random", "sparse", "strips"),
}
FULL_SIZE = {"forest": "--size 100000 --cases 2", "sharti": "--size 50000"}

Row = list[str | float]
Table = Iterator[Row]
Timed = tuple[str, set[int]]


def shell(line: str) -> str:
    """Run a line of bash, which must succeed, and return its output."""
    return subprocess.check_output(["bash", "-o", "pipefail", "-ec", line], text=True)


class Lab:
    """The scratch folder, which is the current one, and the means of timing in it."""

    def __init__(self, seed: int, rounds: int) -> None:
        self.seed, self.rounds = seed, rounds

    def workload(self, recipe: str, path: str = "x.in") -> str:
        """Write a workload of the baselines' generator, and return its game."""
        shell(f"workloads {recipe} {self.seed} >{path}; sync {path}")
        return recipe.split()[0]

    def legal_tests(self, folder: str, game: str, shape: str, count: int) -> None:
        """Add full-size tests with their answers to a folder, and check that the statement allows them."""
        Path(folder).mkdir(exist_ok=True)
        for index in range(count):
            test = f"{folder}/{game}{index}"
            recipe = f"--shape {shape} {FULL_SIZE[game]} --seed {self.seed}{index}"
            shell(f"grundy gen {game} {recipe} -o {test}.in --answers {test}.ans")
        shell(f"grundy verify --strict {folder}; sync")

    def race(self, *runs: Timed, rounds: int | None = None) -> list[list[float]]:
        """The seconds of each command, round by round. A first round warms up."""
        rounds_run = [[seconds(*run) for run in runs] for _ in range(1 + (rounds or self.rounds))]
        return [list(times) for times in zip(*rounds_run[1:], strict=True)]


def seconds(line: str, cores: set[int]) -> float:
    """Time `COMMAND [<FILE]` with no shell, or a pipeline with one."""
    command, _, source = line.partition(" <")
    words = ["sh", "-c", line] if "|" in line else shlex.split(command)
    os.sched_setaffinity(0, cores)
    with open(source or os.devnull, "rb") as stdin:
        start = time.perf_counter()
        subprocess.run(words, stdin=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        elapsed = time.perf_counter() - start
    os.sched_setaffinity(0, TWO_CORES)
    return elapsed


def ratio(slow: list[float], fast: list[float]) -> float:
    """The median of the paired ratios."""
    return statistics.median(a / b for a, b in zip(slow, fast, strict=True))


def ms(times: list[float]) -> str:
    """The median time."""
    median = statistics.median(times)
    return f"{1000 * median:.1f} ms" if median < 1 else f"{median:.1f} s"


def games(lab: Lab) -> Table:
    """The two games"""
    yield ["Tests", "AVX2, one thread", "AVX2, two", "Best, one thread", "Best, two"]
    for game, shapes in SHAPES.items():
        for shape in shapes:
            lab.legal_tests(shape, game, shape, 25)
        # The baseline's values are compared too, as `bench` sees only the winners.
        shell(f"for f in */{game}*.in; do cmp <({game} values <$f) <(grundy solve --format values $f); done")
        plot = shlex.quote(str(ROOT / f"docs/images/speed-{game}.svg"))
        line = f"grundy bench {' '.join(shapes)} -j 2 --runs {lab.rounds} --against {game} --format json"
        runs = [json.loads(shell(f"{line} {flags}")) for flags in (f"--simd avx2 --plot {plot}", "")]
        rows = [
            [ratio["median"] for workload in workloads for ratio in workload["against"]["times_faster"]]
            for workloads in zip(*(run["workloads"] for run in runs), strict=True)
        ]
        yield from ([f"{game}, {shape}", *row] for shape, row in zip(shapes, rows, strict=True))
        yield [f"**{game}: geometric mean**", *map(statistics.geometric_mean, zip(*rows, strict=True))]
        shell(f"rm -r {' '.join(shapes)}")


def sizes(lab: Lab) -> Table:
    """One file of other sizes, at AVX2"""
    yield ["Input", "Size", "Baseline", "One core", "Two cores", "Times faster", "Peak memory"]
    for name, recipe, rounds in (
        ("One small forest", "forest tiny 1 20", 51),
        ("Two forests of 100,000 vertices", "forest groves 2 100000", 51),
        ("One board of 50,000 rectangles", "sharti sparse 1 50000", 51),
        ("2,500,000 forests of up to 12 vertices", "forest tiny 2500000 12", 5),
        ("800,000 boards of up to 12 rectangles", "sharti tiny 800000 12", 5),
        ("800 trees of 100,000 vertices", "forest random 800 100000", 3),
        ("A tree of 10,000,000 vertices", "forest random 1 10000000", 3),
        ("A board of 5,000,000 long rectangles", "sharti strips 1 5000000", 3),
    ):
        game, solve = lab.workload(recipe), "grundy solve --simd avx2 x.in"
        shell(f"cmp <({game} values <x.in) <({solve} --format values)")
        # While the baseline runs, a virtual machine may hand its free memory back to the host. The run after
        # it would pay for getting that back, so it is not counted.
        runs = (f"{game} <x.in", ONE_CORE), (solve, TWO_CORES), (solve, ONE_CORE), (solve, TWO_CORES)
        base, _, one, two = lab.race(*runs, rounds=rounds)
        length = os.path.getsize("x.in")
        size = "under 1 kB" if length < 1000 else f"{length / 1e6:.1f} MB"
        yield [name, size, ms(base), ms(one), ms(two), ratio(base, two), peak_memory(solve)]


def peak_memory(line: str) -> str:
    """The most resident memory of a command."""
    shell(f"env time -f %M -o peak {line} >/dev/null")
    return f"{int(Path('peak').read_text()) * 1024 / 1e6:.0f} MB"


def archives(lab: Lab) -> Table:
    """`verify` on 60 full-size tests, on two cores"""
    for game in SHAPES:
        lab.legal_tests("full", game, "mixed", 30)
    shell(
        """zip -qr full.zip full; tar cf full.tar full; xz -1 -T2 -k full.tar; lbzip2 -k full.tar
        7z a -mx1 -mmt2 full.7z full; sync"""
    )
    yield ["Command", "Time", "Compared with", "That time", "Ratio"]
    for line, other in (
        ("grundy verify --strict full", "grundy verify full"),
        ("grundy verify full.zip", "unzip -tq full.zip"),
        ("grundy verify full.tar.xz", "xz -T2 -t full.tar.xz"),
        ("grundy verify full.tar.bz2", "lbzip2 -n2 -t full.tar.bz2"),
        ("grundy verify full.7z", "7z t -mmt2 full.7z"),
    ):
        ours, theirs = lab.race((line, TWO_CORES), (other, TWO_CORES), rounds=5)
        yield [f"`{line}`", ms(ours), f"`{other}`", ms(theirs), ratio(ours, theirs)]


def stress(lab: Lab) -> Table:
    """`stress` with a generator and a reference in C++, on two cores"""
    shutil.copy(ROOT / "benches/baselines/triangles.cpp", "p.cpp")
    shell("g++ -O2 -o p p.cpp")
    tries, launches = 500, 3000
    step = "./p generate 20 $i >i; ./p right <i >a; ./p right <i >b; cmp a b"
    Path("loop.sh").write_text(f"for i in $(seq {tries}); do {step} || exit 1; done")
    search = f"grundy stress --seed {lab.seed} --reference 'p.cpp right' --format jsonl"
    line = f"{search} --generator 'p.cpp generate 20' --runs {launches} -- p.cpp right"
    loop, ours = lab.race(("bash loop.sh", TWO_CORES), (line, TWO_CORES))
    yield ["Work", "Result"]
    yield ["Turns a second, on graphs of 20 edges", f"{launches / statistics.median(ours):,.0f}"]
    yield ["Times a bash loop's over the `g++ -O2` binary", ratio(loop, ours) * launches / tries]
    line = f"{search} --generator 'p.cpp generate 400000' --validator 'p.cpp validate' -- p.cpp wrong"
    start = time.perf_counter()
    record = json.loads(shell(f"{line} || test $? = 1"))
    name = f"Finding and shrinking a graph of {record['first_size']:,} numbers, whose bug shows on 3 edges"
    yield [name, f"{record['size']} numbers in {time.perf_counter() - start:.1f} s"]


def contest_solution(lab: Lab, tests: int) -> None:
    """Write a.cpp, its usual build a, and tiny tests with their answers in t."""
    shutil.copy(ROOT / "benches/baselines/contest.cpp", "a.cpp")
    shell("rm -rf t; mkdir t; g++ -O2 -o a a.cpp")
    step = f"workloads forest tiny 1 20 $(({lab.seed} + i)) >t/$i.in; forest <t/$i.in >t/$i.out"
    shell(f"for i in $(seq {tests}); do {step}; done")


def keep_oj_offline() -> None:
    """Keep oj from asking the network for its newest version, and being charged for the wait."""
    checked = {"time": time.time(), "version": "0.0.0"}
    versions = Path(os.environ["XDG_CACHE_HOME"], "online-judge-tools/pypi.json")
    versions.parent.mkdir(parents=True, exist_ok=True)
    versions.write_text(json.dumps({"online-judge-tools": checked, "online-judge-api-client": checked}))


def judge(lab: Lab) -> Table:
    """`judge` on 1,000 tiny tests, on two cores"""
    contest_solution(lab, 1000)
    shell("g++ -O2 -static -o static a.cpp")
    keep_oj_offline()
    inputs = " ".join(map(str, Path("t").glob("*.in")))
    lines = {
        "`grundy judge t a.cpp`": "grundy judge t a.cpp",
        "The same with `--no-sandbox`": "grundy judge --no-sandbox t a.cpp",
        "A bare loop over the `g++ -O2` binary": f"spawn 2 ./a {inputs}",
        "A bare loop over a static binary": f"spawn 2 ./static {inputs}",
        "`oj test -j2` on the `g++ -O2` binary": "oj test -j2 -d t -c ./a",
    }
    times = lab.race(*((line, TWO_CORES) for line in lines.values()))
    yield ["Command", "Time", "Over the first"]
    for name, theirs in zip(lines, times, strict=True):
        yield [name, ms(theirs), ratio(theirs, times[0])]


def builds(lab: Lab) -> Table:
    """From a C++ source to its first verdict"""
    contest_solution(lab, 1)
    Path("edit.sh").write_text('cp a.cpp b.cpp; echo "int edit$$;" >>b.cpp; exec grundy judge t b.cpp')
    Path("cold.sh").write_text('XDG_CACHE_HOME="$PWD/cold-$$" exec grundy judge t a.cpp')
    lines = {
        "`g++ -O2` alone": "g++ -O2 -o a a.cpp",
        "Unchanged": "grundy judge t a.cpp",
        "Edited": "sh edit.sh",
        "With an empty cache": "sh cold.sh",
    }
    times = lab.race(*((line, TWO_CORES) for line in lines.values()), rounds=5)
    yield ["Source", "Time", "Over the first"]
    for name, ours in zip(lines, times, strict=True):
        yield [name, ms(ours), ratio(ours, times[0])]


def many_programs(lab: Lab) -> Table:
    """10 programs on 1,000 tiny tests, on two cores"""
    contest_solution(lab, 1000)
    keep_oj_offline()
    for package, tests in ("all", 1000), ("one", 1):
        shell(f"rm -rf {package}; mkdir -p {package}/data/secret {package}/submissions/accepted")
        for test in range(1, tests + 1):
            shutil.copy(f"t/{test}.in", f"{package}/data/secret")
            shutil.copy(f"t/{test}.out", f"{package}/data/secret/{test}.ans")
        for number in range(10):
            source = f"{Path('a.cpp').read_text()}int solution{number};\n"
            Path(package, f"submissions/accepted/s{number}.cpp").write_text(source)

    def set_version(version: str) -> None:
        for package in "all", "one":
            settings = f"problem_format_version: {version}\nname: Forest\nlimits: {{time_limit: 2}}\n"
            Path(package, "problem.yaml").write_text(settings)

    def oj() -> float:
        return sum(seconds("oj test -j2 -d t -c ./a", TWO_CORES) for _ in range(10))

    def bt() -> float:
        set_version("2025-09")
        # It exits with 1 after mere warnings, so its verdicts are counted instead.
        line = "bt run -j2 --no-bar --no-generate --problem all {} 2>&1 | grep -c ' AC ' | grep -x 10"
        seconds(line.format("data/secret/1.in"), TWO_CORES)
        return seconds(line.format(""), TWO_CORES)

    def verifyproblem() -> float:
        set_version("2023-07-draft")
        # It keeps no builds, so the time for one test is taken off.
        line = "verifyproblem -j2 -p submissions -- {}"
        return seconds(line.format("all"), TWO_CORES) - seconds(line.format("one"), TWO_CORES)

    peers = {"`oj test -j2`, ten times": oj, "`bt run -j2`": bt, "`verifyproblem -j2`": verifyproblem}
    set_version("2025-09")
    shell("grundy judge all")
    yield ["Peer", "Its time", "`grundy judge`", "Times faster"]
    for name, peer in peers.items():
        before, theirs = seconds("grundy judge all", TWO_CORES), peer()
        ours = [before, seconds("grundy judge all", TWO_CORES)]
        yield [name, ms([theirs]), ms(ours), theirs / statistics.mean(ours)]


SECTIONS: dict[str, Callable[[Lab], Table]] = {
    section.__name__: section for section in (games, sizes, archives, judge, many_programs, builds, stress)
}


def print_table(table: Table) -> None:
    """Print the rows in Markdown as they come, the first as the header."""
    for index, row in enumerate(table):
        cells = [cell if isinstance(cell, str) else f"{cell:.{2 if cell < 4 else 1}f}" for cell in row]
        print(f"| {' | '.join(cells)} |", flush=True)
        if index == 0:
            print("| --- |" + " ---: |" * (len(row) - 1))


def main() -> None:
    """Build everything, and run the chosen sections."""
    parser = argparse.ArgumentParser(description=__doc__, epilog="example: scripts/figures.py games --seed 7")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; default: all")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")

    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory(prefix="grundy-") as folder:
        tools = Path(folder, "bin")
        tools.mkdir()
        shutil.copy(ROOT / "target/release/grundy", tools)
        for name in ("forest", "sharti", "workloads", "spawn"):
            source = ROOT / f"benches/baselines/{name}.cpp"
            subprocess.run(["g++", "-O2", "-std=c++17", "-pthread", "-o", tools / name, source], check=True)
        os.environ["PATH"] = f"{tools}:{os.environ['PATH']}"
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        os.chdir(folder)
        for name in args.sections or SECTIONS:
            print(f"\n## {SECTIONS[name].__doc__}\n")
            print_table(SECTIONS[name](Lab(args.seed, args.rounds)))


if __name__ == "__main__":
    main()
