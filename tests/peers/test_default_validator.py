"""Kattis's default comparison gives the verdicts of problemtools' own, on seeded random outputs."""

import base64
import json
import os
import random
import subprocess
from pathlib import Path

import problemtools
import pytest

ROOT = Path(__file__).resolve().parents[2]
GRUNDY = os.environ.get("GRUNDY", str(ROOT / "target/debug/grundy"))
VALIDATOR = Path(problemtools.__path__[0]) / "support/default_validator"
TESTS = 600

FLAGS = [
    "",
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance 1e-3",
    "float_relative_tolerance 1e-3",
    "float_absolute_tolerance 1e-3",
    "float_tolerance 0",
    "float_absolute_tolerance 0.5 float_relative_tolerance 1e-6",
    "case_sensitive space_change_sensitive float_tolerance 1e-3",
]
WORDS = [b"yes", b"No", b"e", b"nan", b"inf", b"-inf", b"1e999", b"1,5", b"-", b".", b"\xc3\xa9"]
WORDS += [b"\xff\x01", b"1f", b"0x", b"x" * 70]
BLANKS = [b" ", b"\n", b"\t", b"\r", b"\v", b"\f", b"  ", b" \n", b"\n\n", b"\r\n"]


def number(rng, value):
    """One of the ways in which a program could print the value."""
    forms = ["{:.9f}", "{:.3f}", "{!r}", "{:e}", "{:+.10E}", "{:020.6f}", "{:#.0f}", "{:.4f}e+"]
    return rng.choice([value.hex(), *(form.format(value) for form in forms)]).encode()


def nearby(rng, value):
    """A value that is within the tolerances above, on them, or just outside them."""
    error = rng.choice([-1, 1]) * rng.choice([0, 1e-7, 0.999e-3, 1e-3, 1.001e-3, 0.5])
    return value + error * rng.choice([1, value])


def answer_and_output(rng):
    answer, output = [], []
    for _ in range(rng.choice([0, 1, 1, 2, 3, 20])):
        if rng.random() < 0.6:
            value = rng.choice([0.0, 1.0, rng.uniform(-1, 1) * 10.0 ** rng.randint(-5, 12)])
            word, other = number(rng, value), number(rng, nearby(rng, value))
        else:
            word = rng.choice(WORDS)
            other = rng.choice([word.swapcase(), word.swapcase(), word + b"0", rng.choice(WORDS)])
        blank = rng.choice(BLANKS)
        answer += [word, blank]
        output += [other if rng.random() < 0.35 else word]
        output += [rng.choice(BLANKS) if rng.random() < 0.15 else blank]
    extras = [rng.choice(BLANKS)], [rng.choice(WORDS)]
    changed = [output[:-1], output[:-2], extras[0] + output, output + extras[0], output + extras[1]]
    return b"".join(answer), b"".join(rng.choice(changed) if rng.random() < 0.2 else output)


@pytest.mark.parametrize("flags", FLAGS)
def test_both_give_the_same_verdicts(tmp_path, flags):
    rng, tests = random.Random(flags), tmp_path / "tests"
    tests.mkdir()
    cases, expected = [answer_and_output(rng) for _ in range(TESTS)], []
    for index, (answer, output) in enumerate(cases):
        paths = tests / f"{index}.in", tests / f"{index}.ans"
        # The program prints what its input encodes, so no byte of the output is changed on the way.
        paths[0].write_bytes(base64.b64encode(output) + b"\n")
        paths[1].write_bytes(answer)
        command = [VALIDATOR, *paths, tmp_path, *flags.split()]
        status = subprocess.run(command, input=output, check=False).returncode
        expected.append({42: "AC", 43: "WA"}[status])
    assert TESTS / 10 < expected.count("AC") < TESTS * 9 / 10

    command = [GRUNDY, "judge", tests, "--game", "none", "--format", "jsonl", "--no-sandbox"]
    command += ["--checker", f"kattis-default:{flags}", "--", "base64", "-d"]
    judged = subprocess.run(command, capture_output=True, check=False)
    assert judged.returncode == 1, judged.stderr
    found = [json.loads(line)["verdict"] for line in judged.stdout.splitlines()]
    verdicts = zip(cases, expected, found, strict=True)
    assert [(case, theirs, ours) for case, theirs, ours in verdicts if theirs != ours] == []
