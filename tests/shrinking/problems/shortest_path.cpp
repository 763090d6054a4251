// The distance from vertex 0 to the last, in a connected simple graph. The bug keeps the first
// distance that it finds for each vertex.
#include "problem.h"

void generate() {
    int n = between(50, 100);
    set<pair<int, int>> edges;
    for (int v = 1; v < n; v++) edges.insert({between(0, v - 1), v});
    for (int i = 0; i < 2 * n; i++) {
        int v = between(1, n - 1);
        edges.insert({between(0, v - 1), v});
    }
    printf("%d %zu\n", n, edges.size());
    for (auto [a, b] : edges) printf("%d %d %lld\n", a, b, between(1, 1e6));
}

void run(bool is_wrong) {
    int n = number(2, 1e5, ' '), m = number(1, 2e5, '\n'), parts = n;
    vector<vector<pair<int, Int>>> edges(n);
    set<pair<int, int>> seen;
    Sets sets(n);
    while (m--) {
        int a = number(0, n - 1, ' '), b = number(a + 1, n - 1, ' '), w = number(1, 1e9, '\n');
        require(seen.insert({a, b}).second, "an edge comes twice");
        parts -= sets.join(a, b);
        edges[a].push_back({b, w}), edges[b].push_back({a, w});
    }
    require(parts == 1, "not connected");
    vector<Int> distance(n, -1);
    set<pair<Int, int>> queue = {{distance[0] = 0, 0}};
    while (!queue.empty()) {
        auto [d, v] = *queue.begin();
        queue.erase(queue.begin());
        for (auto [u, w] : edges[v]) {
            if (distance[u] < 0 || (!is_wrong && d + w < distance[u])) queue.insert({distance[u] = d + w, u});
        }
    }
    printf("%lld\n", distance[n - 1]);
}
