// The maximum of each range. The bug misses the last element of a range of three or more.
#include "problem.h"

void generate() {
    int n = between(100, 300), q = between(50, 100);
    printf("%d %d\n", n, q);
    print_numbers(n, -1e9, 1e9);
    while (q--) {
        int l = between(1, n);
        printf("%d %lld\n", l, between(l, n));
    }
}

void run(bool is_wrong) {
    int n = number(1, 1e5, ' '), q = number(1, 1e5, '\n');
    auto a = numbers(n, -1e9, 1e9);
    while (q--) {
        int l = number(1, n, ' '), r = number(l, n, '\n');
        if (is_wrong && r - l >= 2) r--;
        printf("%lld\n", *max_element(a.begin() + l - 1, a.begin() + r));
    }
}
