#!/usr/bin/env python3
"""Measure every figure in docs/performance.md, and print its tables.

It needs Linux, two idle cores, about 12 GB of temporary space, and g++, GNU time, zip, unzip, gzip, zstd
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
LARGE = [
    *[f"forest {shape} 50 100000" for shape in ("random", "uniform", "deep", "path", "binary", "groves")],
    *[f"sharti {shape} 30 50000" for shape in ("random", "sparse", "strips")],
]
SMALL = [
    *["forest tiny 2500000 12", "forest tiny 100000 150", "forest tiny 4000 3000"],
    *["sharti tiny 800000 12", "sharti tiny 60000 150", "sharti tiny 3000 3000"],
]
LONG = ["forest random 400 100000", "sharti sparse 240 50000"]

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
    return f"{1000 * statistics.median(times):.1f} ms"


def check_values(game: str) -> None:
    """Stop unless grundy and the baseline agree on x.in."""
    shell(f"cmp <({game} values <x.in) <(grundy solve --format values x.in)")


def against_baseline(lab: Lab, game: str, rounds: int | None = None) -> list[float]:
    """The ratios on x.in: one core, two cores, AVX2 on one core, and two cores over one."""
    check_values(game)
    base, one, two, avx2 = lab.race(
        (f"{game} <x.in", ONE_CORE),
        ("grundy solve x.in", ONE_CORE),
        ("grundy solve x.in", TWO_CORES),
        ("grundy solve --simd avx2 x.in", ONE_CORE),
        rounds=rounds,
    )
    return [ratio(base, one), ratio(base, two), ratio(base, avx2), ratio(one, two)]


def batches(lab: Lab) -> Table:
    """Times faster than the baseline"""
    yield ["Workload", "One core", "Two cores", "One core, AVX2", "Two cores over one", "Serial share"]
    large: dict[str, list[list[float]]] = {}
    for recipe in LARGE + SMALL:
        game, shape, _, size = recipe.split()
        ratios = against_baseline(lab, lab.workload(recipe))
        serial = json.loads(shell("grundy bench -j 1 --format json x.in"))["workloads"][0]["serial_share"]
        yield [f"{game}, {shape if recipe in LARGE else f'up to {size}'}", *ratios, f"{serial:.1%}"]
        if recipe in LARGE:
            large.setdefault(game, []).append(ratios)
    for game, rows in large.items():
        yield [
            f"**{game}, large: geometric mean**",
            *map(statistics.geometric_mean, zip(*rows, strict=True)),
            "",
        ]


def other_shapes(lab: Lab) -> Table:
    """Longer batches, other forms and other shapes"""
    yield ["Workload", "One core", "Two cores", "One core, AVX2", "Two cores over one"]
    for recipe in LONG:
        game = lab.workload(recipe)
        yield [f"{game}, {recipe.split()[1]}, 470 MB", *against_baseline(lab, game, rounds=3)]
    for recipe in ("forest uniform 50 100000", "sharti sparse 30 50000"):
        game = lab.workload(recipe)
        shell(r"sed -i 's/$/\r/' x.in; sync x.in")
        yield [f"{game}, {recipe.split()[1]}, CRLF", *against_baseline(lab, game)]
    for game, size in (("forest", 100_000), ("sharti", 50_000)):
        for shape in shell(f"grundy gen {game} --list-shapes | cut -d' ' -f1").split():
            recipe = f"--shape {shape} --size {size} --cases 30 --seed {lab.seed} --outcome natural"
            shell(f"grundy gen {game} {recipe} -o x.in; sync x.in")
            yield [f"`gen {game} --shape {shape}`", *against_baseline(lab, game, rounds=3)]


def flags(lab: Lab) -> Table:
    """Methods, formats and pipes"""
    yield ["Workload", "Editorial", "JSON Lines", "With moves", "Pipe over the slower of file and bare pipe"]
    for recipe in (LARGE[0], LARGE[3], SMALL[0], LARGE[7], SMALL[3]):
        game = lab.workload(recipe)
        variants = ("--method editorial", "--format jsonl", "--moves")
        base, *ours, mapped, bare, piped = lab.race(
            (f"{game} <x.in", ONE_CORE),
            *[(f"grundy solve {flag} x.in", ONE_CORE) for flag in variants],
            ("grundy solve x.in", TWO_CORES),
            ("cat x.in | cat", TWO_CORES),
            ("cat x.in | grundy solve", TWO_CORES),
        )
        slower = max(mapped, bare, key=statistics.median)
        yield [", ".join(recipe.split()[:2]), *(ratio(base, times) for times in ours), ratio(piped, slower)]


def single_tests(lab: Lab) -> Table:
    """Single tests, on two cores"""
    yield ["Input", "Baseline", "grundy", "Times faster"]
    lab.workload("forest random 2 100000", "forest.in")
    lab.workload("forest groves 2 100000", "groves.in")
    lab.workload("sharti random 1 50000", "random.in")
    lab.workload("sharti sparse 1 50000", "sparse.in")
    shutil.copy(ROOT / "datasets/forest/small.in", "small.in")
    for name, game, path in (
        ("Two random trees of 100,000 vertices", "forest", "forest.in"),
        ("Two forests of 100,000 vertices", "forest", "groves.in"),
        ("50,000 random rectangles", "sharti", "random.in"),
        ("50,000 sparse rectangles", "sharti", "sparse.in"),
        ("Four small forests", "forest", "small.in"),
    ):
        base, ours = lab.race((f"{game} <{path}", TWO_CORES), (f"grundy solve {path}", TWO_CORES), rounds=51)
        yield [name, ms(base), ms(ours), ratio(base, ours)]
    small_files("small", 3000)
    report = json.loads(shell("grundy bench small --against forest --runs 3 -j 2 --format json"))
    race = report["workloads"][0]["against"]
    theirs, times_faster = race["seconds"]["median"], race["times_faster"][-1]["median"]
    yield ["A folder of 3,000 small files", ms([theirs]), ms([theirs / times_faster]), times_faster]


def small_files(folder: str, count: int) -> None:
    """Fill a folder with tests of four small forests."""
    Path(folder).mkdir()
    for ending in ("in", "ans"):
        text = (ROOT / f"datasets/forest/small.{ending}").read_bytes()
        for index in range(count):
            Path(folder, f"{index}.{ending}").write_bytes(text)
    os.sync()


def containers(lab: Lab) -> Table:
    """Containers, on two cores"""
    yield ["Job", "Its time", "Compared with", "That time", "Ratio of the times"]

    def row(name: str, line: str, other_name: str, *others: Timed) -> Row:
        ours, *theirs = lab.race((line, TWO_CORES), *others, rounds=5)
        slowest = max(theirs, key=statistics.median)
        return [name, ms(ours), other_name, ms(slowest), ratio(ours, slowest)]

    shell(
        f"""mkdir full; for i in $(seq 100); do
          workloads forest groves 2 100000 {lab.seed}$i >full/f$i.in
          workloads sharti sparse 1 50000 {lab.seed}$i >full/s$i.in
        done
        grundy solve full --write-answers full 2>/dev/null; zip -qr full.zip full; rm -r full; sync"""
    )
    yield row(
        "`verify`: a zip of 200 full-size tests",
        "grundy verify full.zip",
        "`unzip -t`",
        ("unzip -tq full.zip", TWO_CORES),
    )
    for recipe in ("forest uniform 100 100000", "sharti sparse 60 50000"):
        game = lab.workload(recipe)
        for tool, path in (("zstd", "x.in.zst"), ("gzip", "x.in.gz")):
            shell(f"{tool} -c x.in >{path}; sync")
            limits = (f"{tool} -t {path}", TWO_CORES), ("grundy solve x.in", ONE_CORE)
            yield row(f"`solve`: {game}, {tool}", f"grundy solve {path}", f"`{tool} -t` or one core", *limits)
    small_files("few", 10_000)
    small_files("many", 100_000)
    yield row(
        "`verify`: 100,000 small tests", "grundy verify many", "10,000", ("grundy verify few", TWO_CORES)
    )
    shell("rm -r few many full.zip")


def scale(lab: Lab) -> Table:
    """Large inputs, on two threads"""
    yield ["Input", "Time", "Peak memory"]

    def row(name: str, path: str = "x.in") -> Row:
        solve = f"grundy solve -j 2 --no-names --format values {path}"
        shell(f"sync; cmp <({solve}) x.values")
        (times,) = lab.race((solve, TWO_CORES), rounds=3)
        kibibytes = int(shell(f"env time -f %M {solve} 2>&1 >/dev/null"))
        return [name, ms(times), f"{kibibytes * 1024 / 1e6:.0f} MB"]

    def repeat(recipe: str, times: int) -> None:
        """The cases of a workload over and over in x.in, and the baseline's values in x.values."""
        game, _, cases, _ = recipe.split()
        lab.workload(recipe, "part.in")
        count = f"echo {int(cases) * times}; sed -i 1d part.in" if game == "forest" else ":"
        shell(f"{game} values <part.in >part.values")
        shell(f"({count}; for _ in $(seq {times}); do cat part.in; done) >x.in")
        shell(f"for _ in $(seq {times}); do cat part.values; done >x.values")

    for name, recipe in (
        ("full-size forests", "forest groves 87 100000"),
        ("tiny forests", "forest tiny 2500000 20"),
        ("full-size boards", "sharti sparse 50 50000"),
        ("tiny boards", "sharti tiny 820000 20"),
    ):
        for amount, times in (("100 MB", 1), ("1 GB", 10)):
            repeat(recipe, times)
            yield row(f"{amount} of {name}")
    repeat("forest tiny 2500000 20", 40)
    yield row("100,000,000 tiny forests")
    repeat("forest groves 87 100000", 50)
    yield row("5 GB of full-size forests")
    shell("zip -q1m x.zip x.in")
    yield row("The same as one member of a zip", "x.zip")
    shell("rm x.zip")
    for name, recipe in (
        ("A path of 10,000,000 vertices", "forest path 1 10000000"),
        ("A board of 5,000,000 rectangles", "sharti strips 1 5000000"),
    ):
        repeat(recipe, 1)
        yield row(name)


def generation(lab: Lab) -> Table:
    """`gen`, on two cores"""
    yield ["Shape", "Bytes a second", "Times the baselines' generator"]
    for recipe in (*LARGE[:5], *LARGE[6:]):
        game, shape, cases, size = recipe.split()
        lines = (
            f"workloads {recipe} {lab.seed}",
            f"grundy gen {game} --shape {shape} --cases {cases} --size {size}",
        )
        theirs, ours = lab.race(*((line, TWO_CORES) for line in lines))
        their_bytes, our_bytes = (int(shell(f"{line} | wc -c")) for line in lines)
        rate = our_bytes / statistics.median(ours)
        yield [f"{game}, {shape}", f"{rate / 1e6:.0f} MB/s", ratio(theirs, ours) * our_bytes / their_bytes]


def stress(lab: Lab) -> Table:
    """`stress --size 20`, on two cores"""
    yield ["Game", "Launches a second", "Times a bash loop's", "Cases a second", "Times a bash loop's"]
    tries, launches = 500, 5000
    for game in ("forest", "sharti"):
        step = f"workloads {game} tiny 1 20 $i >i; {game} <i >a; {game} <i >b; cmp a b"
        Path("loop.sh").write_text(f"for i in $(seq {tries}); do {step} || exit 1; done")
        line = f"grundy stress {game} --size 20 --seed {lab.seed} --runs {launches} --format jsonl -- {game}"
        loop, ours = lab.race(("bash loop.sh", TWO_CORES), (line, TWO_CORES), rounds=3)
        record = json.loads(shell(f"{line} 2>/dev/null").splitlines()[-1])
        row: Row = [game]
        for count in (record["runs"], record["cases"]):
            row += [f"{count / statistics.median(ours):,.0f}", ratio(loop, ours) * count / tries]
        yield row


def stress_any(lab: Lab) -> Table:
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


def json_lines(_: Lab) -> Table:
    """JSON Lines of tiny tests, on two cores"""
    Path("sum.c").write_text(
        '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b); }'
    )
    yield ["Command", "Tests", "Time", "Peak memory"]
    for line in "grundy verify x.jsonl", "grundy judge x.jsonl sum.c":
        for tests in 1, 100_000, 1_000_000:
            with open("x.jsonl", "w") as file:
                for test in range(tests):
                    print(json.dumps({"input": f"{test} 7\n", "output": f"{test + 7}\n"}), file=file)
            elapsed = seconds(f"/usr/bin/time -f %M -o peak {line}", TWO_CORES)
            # The single test only fills the cache of builds.
            if tests > 1:
                yield [
                    f"`{line}`",
                    f"{tests:,}",
                    ms([elapsed]),
                    f"{int(Path('peak').read_text()) // 1000} MB",
                ]


def plots(lab: Lab) -> Table:
    """Plots"""
    yield ["Written"]
    for game in ("forest", "sharti"):
        names = []
        for recipe in (recipe for recipe in LARGE + SMALL if recipe.startswith(game)):
            _, shape, _, size = recipe.split()
            names.append(f"{game}-{shape}" if recipe in LARGE else f"{game}-up-to-{size}")
            lab.workload(recipe, names[-1])
        plot = f"docs/images/speed-{game}.svg"
        shell(f"grundy bench {' '.join(names)} -j 2 --against {game} --plot {shlex.quote(str(ROOT / plot))}")
        yield [plot]


SECTIONS: dict[str, Callable[[Lab], Table]] = {
    section.__name__: section
    for section in (
        batches,
        other_shapes,
        flags,
        single_tests,
        containers,
        scale,
        generation,
        stress,
        stress_any,
        judge,
        builds,
        many_programs,
        json_lines,
        plots,
    )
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
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="example: scripts/figures.py batches --seed 7"
    )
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
