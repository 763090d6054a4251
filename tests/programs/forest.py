"""A right solution of the forest game, which is slow to start and slow to run."""

import sys


def value(n, edges):
    neighbours = [[] for _ in range(n + 1)]
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    parent, order = [None] * (n + 1), []
    for root in range(1, n + 1):
        stack = [(root, 0)]
        while stack:
            vertex, above = stack.pop()
            if parent[vertex] is None:
                parent[vertex] = above
                order.append(vertex)
                stack.extend((below, vertex) for below in neighbours[vertex])
    children, blocks = [0] * (n + 1), [0] * (n + 1)
    for vertex in reversed(order):
        mask = blocks[vertex] + 1
        blocks[parent[vertex]] |= mask
        children[parent[vertex]] ^= children[vertex] & mask | mask & -mask
    return children[0]


numbers = map(int, sys.stdin.buffer.read().split())
for _ in range(next(numbers)):
    n, m = next(numbers), next(numbers)
    edges = [(next(numbers), next(numbers)) for _ in range(m)]
    print("Alice" if value(n, edges) else "Bob")
