"""Takes every number to be even."""

print(2, int(input()) // 2)
