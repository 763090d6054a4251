// A solution of the forest game in the usual style of a contest, for timing builds and launches.
#include <bits/stdc++.h>
using namespace std;

vector<vector<int>> neighbours;
vector<bool> seen;

// The subtree's value, and the blocks [2^b, 2^(b+1)) of values that its moves reach in full.
pair<unsigned, unsigned> dfs(int vertex) {
    seen[vertex] = true;
    unsigned children = 0, blocks = 0;
    for (int next : neighbours[vertex]) {
        if (seen[next]) continue;
        auto [value, reached] = dfs(next);
        children ^= value;
        blocks |= reached;
    }
    blocks++;
    return {(children & blocks) | (blocks & -blocks), blocks};
}

int main() {
    ios::sync_with_stdio(false);
    int cases, n, m;
    for (cin >> cases; cases--;) {
        cin >> n >> m;
        neighbours.assign(n + 1, {});
        seen.assign(n + 1, false);
        for (int a, b; m--;) {
            cin >> a >> b;
            neighbours[a].push_back(b);
            neighbours[b].push_back(a);
        }
        unsigned total = 0;
        for (int vertex = 1; vertex <= n; vertex++)
            if (!seen[vertex]) total ^= dfs(vertex).first;
        cout << (total ? "Alice\n" : "Bob\n");
    }
}
