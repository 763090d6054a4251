"""Counts each bell's minutes, less those in which both ring."""

import math

n, a, b = map(int, input().split())
print(n // a + n // b - n // math.lcm(a, b))
