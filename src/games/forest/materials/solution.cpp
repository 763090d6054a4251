// The Grundy value of a forest is the xor of its trees' values.
//
// Take the values that the moves in a subtree lead to, each xored with the subtree's own value. They
// form whole blocks [2^b, 2^(b+1)), so one bit for each block describes them. That gives O(n).
#include <cstdio>
#include <vector>

static unsigned solve_case() {
    int n, m;
    if (scanf("%d %d", &n, &m) != 2) return 0;
    std::vector<std::vector<int> > neighbours(n + 1);
    for (int a, b; m > 0 && scanf("%d %d", &a, &b) == 2; m--) {
        neighbours[a].push_back(b);
        neighbours[b].push_back(a);
    }

    // Each vertex comes after its parent. The roots have the parent 0.
    std::vector<int> order, parent(n + 1, -1);
    for (int root = 1; root <= n; root++) {
        if (parent[root] >= 0) continue;
        parent[root] = 0;
        order.push_back(root);
        for (size_t at = order.size() - 1; at < order.size(); at++) {
            const std::vector<int> &next = neighbours[order[at]];
            for (size_t edge = 0; edge < next.size(); edge++) {
                if (parent[next[edge]] >= 0) continue;
                parent[next[edge]] = order[at];
                order.push_back(next[edge]);
            }
        }
    }

    // For each vertex, the xor of its children's values and the union of their blocks.
    std::vector<unsigned> children(n + 1), blocks(n + 1);
    for (; !order.empty(); order.pop_back()) {
        int vertex = order.back();
        unsigned own = blocks[vertex] + 1;
        children[parent[vertex]] ^= (children[vertex] & own) | (own & -own);
        blocks[parent[vertex]] |= own;
    }
    return children[0];
}

int main() {
    int cases;
    if (scanf("%d", &cases) != 1) return 1;
    while (cases--) puts(solve_case() ? "Alice" : "Bob");
}
