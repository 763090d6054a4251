// The heaviest subtree below the root, in a tree that is given by parents. The bug overflows.
#include "problem.h"

void generate() {
    int n = between(200, 400);
    printf("%d\n", n);
    for (int v = 2; v <= n; v++) printf("%lld%c", between(1, v - 1), blank(v - 1, n));
    print_numbers(n, 1, 1e9);
}

void run(bool is_wrong) {
    int n = number(2, 1e5, '\n');
    vector<int> parent(n);
    for (int v = 1; v < n; v++) parent[v] = number(1, v, blank(v, n)) - 1;
    auto sum = numbers(n, 1, 1e9);
    for (int v = n - 1; v > 0; v--) {
        sum[parent[v]] += sum[v];
        if (is_wrong) sum[parent[v]] = int(sum[parent[v]]);
    }
    printf("%lld\n", *max_element(sum.begin() + 1, sum.end()));
}
