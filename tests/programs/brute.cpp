// Solves either game from its rules, and crashes unless the input is small. Its argument is the game.
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>
#include <vector>
using std::vector;

static const int LARGEST = 12;

static int mex(const std::set<int> &values) {
    int value = 0;
    while (values.count(value)) value++;
    return value;
}

static bool alice_wins() {
    int n, m;
    scanf("%d %d", &n, &m);
    if (n > LARGEST) abort();
    vector<int> a(m), b(m), with_ancestors(n);
    for (int edge = 0; edge < m; edge++) scanf("%d %d", &a[edge], &b[edge]), a[edge]--, b[edge]--;
    for (int root = 0; root < n; root++) {
        if (!with_ancestors[root]) with_ancestors[root] = 1 << root;
        for (int step = 0; step < 2 * n * m; step++) {
            int &above = a[step % m], &below = b[step % m];
            if (with_ancestors[above] && !with_ancestors[below])
                with_ancestors[below] = with_ancestors[above] | 1 << below;
            std::swap(above, below);
        }
    }
    vector<bool> wins(1 << n);
    for (int left = 0; left < 1 << n; left++)
        for (int vertex = 0; vertex < n; vertex++)
            if (left >> vertex & 1 && !wins[left & ~with_ancestors[vertex]]) wins[left] = true;
    return wins.back();
}

static bool hamed_wins() {
    static int worth[LARGEST + 1][LARGEST + 1], is_white[LARGEST + 1][LARGEST + 1];
    int n, m, k, total = 0;
    scanf("%d %d %d", &n, &m, &k);
    if (n > LARGEST) abort();
    for (int a, b, c, d; m--;) {
        scanf("%d %d %d %d", &a, &b, &c, &d);
        for (int x = a; x <= c; x++)
            for (int y = b; y <= d; y++) is_white[x][y] = true;
    }
    for (int x = 1; x <= n; x++)
        for (int y = 1; y <= n; y++) {
            std::set<int> after;
            for (int side = 1; side <= k && side <= x && side <= y; side++) {
                int others = 0;
                for (int cell = 1; cell < side * side; cell++) others ^= worth[x - cell / side][y - cell % side];
                after.insert(others);
            }
            worth[x][y] = mex(after);
            if (is_white[x][y]) total ^= worth[x][y];
        }
    return total;
}

int main(int, char **argv) {
    if (std::string(argv[1]) == "sharti") return puts(hamed_wins() ? "Hamed" : "Malek") < 0;
    int cases;
    for (scanf("%d", &cases); cases--;) puts(alice_wins() ? "Alice" : "Bob");
}
