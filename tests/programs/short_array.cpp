// A solution of the forest game whose `seen` is one too short. Without a sanitizer it seems right.
#include <cstdio>
#include <vector>

bool seen[100000];
std::vector<int> neighbours[100001];

struct Subtree { unsigned value, blocks; };

Subtree visit(int vertex) {
    seen[vertex] = true;
    unsigned children = 0, blocks = 0;
    for (int next : neighbours[vertex]) {
        if (seen[next]) continue;
        Subtree child = visit(next);
        children ^= child.value;
        blocks |= child.blocks;
    }
    blocks++;
    return {(children & blocks) | (blocks & -blocks), blocks};
}

int main() {
    int cases, n, m;
    for (scanf("%d", &cases); cases--;) {
        scanf("%d %d", &n, &m);
        for (int vertex = 1; vertex <= n; vertex++) seen[vertex] = false, neighbours[vertex].clear();
        for (int a, b; m--;) {
            scanf("%d %d", &a, &b);
            neighbours[a].push_back(b);
            neighbours[b].push_back(a);
        }
        unsigned total = 0;
        for (int vertex = 1; vertex <= n; vertex++)
            if (!seen[vertex]) total ^= visit(vertex).value;
        puts(total ? "Alice" : "Bob");
    }
}
