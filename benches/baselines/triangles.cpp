// The parts of a problem, as a contestant would write them: count the triangles of a simple graph.
// The first argument names the part: `generate EDGES SEED`, `validate`, `right` or `wrong`.
#include <bits/stdc++.h>
using namespace std;

// A bipartite graph with one triangle, whose edges lie anywhere among the others.
void generate(size_t m, int seed) {
    mt19937 random(seed);
    int half = m / 4 + 2, n = 2 * half + 3;
    vector<int> label(n);
    iota(label.begin(), label.end(), 1);
    shuffle(label.begin(), label.end(), random);
    set<pair<int, int>> distinct = {{n - 3, n - 2}, {n - 2, n - 1}, {n - 3, n - 1}};
    while (distinct.size() < m) distinct.insert({random() % half, half + random() % half});
    vector<pair<int, int>> edges(distinct.begin(), distinct.end());
    shuffle(edges.begin(), edges.end(), random);
    cout << n << ' ' << m << '\n';
    for (auto [a, b] : edges) cout << label[a] << ' ' << label[b] << '\n';
}

int main(int, char** args) {
    ios::sync_with_stdio(false);
    string part = args[1], rest;
    if (part == "generate") return generate(atoi(args[2]), atoi(args[3])), 0;
    int n, m;
    if (!(cin >> n >> m) || n < 1 || n > 400000 || m < 0 || m > 400000) return 1;
    vector<set<int>> higher(n + 1);
    for (int a, b; m--;) {
        if (!(cin >> a >> b) || min(a, b) < 1 || max(a, b) > n || a == b) return 1;
        if (!higher[min(a, b)].insert(max(a, b)).second) return 1;
    }
    if (part == "validate") return cin >> rest ? 1 : 0;
    long long count = 0;
    for (auto& neighbours : higher) {
        for (int b : neighbours) {
            for (int c : higher[b]) count += neighbours.count(c);
        }
    }
    cout << (part == "wrong" ? count / 3 : count) << '\n';
}
