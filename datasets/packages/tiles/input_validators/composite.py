"""Accepts one line with a composite number within the statement's bounds."""

import math
import re
import sys

line = sys.stdin.buffer.read()
if not re.fullmatch(rb"[1-9][0-9]{0,10}\n", line) or not 4 <= int(line) <= 10**10:
    sys.exit("expected one line with an integer from 4 to 10^10")
n = int(line)
if all(n % rows for rows in range(2, math.isqrt(n) + 1)):
    sys.exit(f"{n} is a prime")
sys.exit(42)
