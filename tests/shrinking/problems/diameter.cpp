// The longest path of a tree. The bug looks only at paths through vertex 1.
#include "problem.h"

void generate() {
    int n = between(100, 500);
    auto label = shuffled(n, 1);
    printf("%d\n", n);
    for (int v : shuffled(n - 1, 1)) printf("%d %d\n", label[v], label[between(0, v - 1)]);
}

vector<vector<int>> next_to;
int longest;

int height(int v, int parent, bool is_wrong) {
    int deepest = 0;
    for (int child : next_to[v]) {
        if (child == parent) continue;
        int depth = height(child, v, is_wrong) + 1;
        if (!is_wrong || v == 1) longest = max(longest, deepest + depth);
        deepest = max(deepest, depth);
    }
    return deepest;
}

void run(bool is_wrong) {
    int n = number(2, 1e5, '\n');
    Sets sets(n + 1);
    next_to.resize(n + 1);
    for (int i = 1; i < n; i++) {
        int a = number(1, n, ' '), b = number(1, n, '\n');
        require(sets.join(a, b), "not a tree");
        next_to[a].push_back(b), next_to[b].push_back(a);
    }
    height(1, 0, is_wrong);
    printf("%d\n", longest);
}
