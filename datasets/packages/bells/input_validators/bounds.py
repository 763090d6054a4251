"""Accepts one line with three integers within the bounds, of which a group may lower that of n."""

import argparse
import re
import sys

parser = argparse.ArgumentParser()
parser.add_argument("--max-n", type=int, default=10**18)
max_n = parser.parse_args().max_n

line = sys.stdin.buffer.read()
if not re.fullmatch(rb"([1-9][0-9]{0,18} ){2}[1-9][0-9]{0,18}\n", line):
    sys.exit("expected one line with three positive integers")
n, a, b = map(int, line.split())
if n > max_n:
    sys.exit(f"n is more than {max_n}")
if max(a, b) > 10**9:
    sys.exit("a period is more than 10^9")
sys.exit(42)
