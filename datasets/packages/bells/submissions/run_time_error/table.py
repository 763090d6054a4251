"""Marks the minutes in a table that is too short for the second group."""

n, a, b = map(int, input().split())
rings = [False] * 1001
for period in (a, b):
    for minute in range(period, n + 1, period):
        rings[minute] = True
print(sum(rings))
