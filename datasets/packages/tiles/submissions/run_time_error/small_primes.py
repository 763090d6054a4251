"""Runs out of primes to try."""

n = int(input())
rows = next(prime for prime in (2, 3, 5, 7) if n % prime == 0)
print(rows, n // rows)
