// The narrowest k of some ascending numbers from 1000. The bug misses the last k, if k is above 2.
#include "problem.h"

void generate() {
    int n = between(20, 40);
    printf("%d %lld\n", n, between(n / 2, n));
    for (Int i = 0, value = 1000; i < n; i++) printf("%lld%c", value += between(1, 1e6), blank(i, n));
}

void run(bool is_wrong) {
    int n = number(1, 1e5, ' '), k = number(1, n, '\n');
    auto a = numbers(n, 1000, 1e9);
    for (int i = 1; i < n; i++) require(a[i - 1] < a[i], "not ascending");
    Int best = a[k - 1] - a[0];
    for (int end = k; end < n - (is_wrong && k > 2); end++) best = min(best, a[end] - a[end - k + 1]);
    printf("%lld\n", best);
}
