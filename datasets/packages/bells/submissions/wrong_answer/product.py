"""Takes the bells to ring together only every a * b minutes."""

n, a, b = map(int, input().split())
print(n // a + n // b - n // (a * b))
