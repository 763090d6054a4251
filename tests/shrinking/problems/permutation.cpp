// The longest increasing subsequence of a permutation. The bug looks only three places back.
#include "problem.h"

void generate() {
    int n = between(100, 200), i = 0;
    printf("%d\n", n);
    for (int value : shuffled(n, 1)) printf("%d%c", value, blank(i++, n));
}

void run(bool is_wrong) {
    int n = number(1, 5000, '\n');
    auto p = numbers(n, 1, n);
    require(int(set<Int>(p.begin(), p.end()).size()) == n, "not a permutation");
    vector<int> best(n, 1);
    for (int i = 0; i < n; i++) {
        for (int j = is_wrong ? max(0, i - 3) : 0; j < i; j++) {
            if (p[j] < p[i]) best[i] = max(best[i], best[j] + 1);
        }
    }
    printf("%d\n", *max_element(best.begin(), best.end()));
}
