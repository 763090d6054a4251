// Range sums with indices from 0 and open ends, in many cases. The bug drops a 0 in the middle.
#include "problem.h"

void generate() {
    int cases = between(3, 6);
    printf("%d\n", cases);
    while (cases--) {
        int n = between(40, 80), q = between(5, 20);
        printf("%d %d\n", n, q);
        print_numbers(n, 0, 30);
        while (q--) {
            int l = between(0, n - 1);
            printf("%d %lld\n", l, between(l + 1, n));
        }
    }
}

void run(bool is_wrong) {
    for (int cases = number(1, 100, '\n'); cases--;) {
        int n = number(1, 1e5, ' '), q = number(1, 1e5, '\n');
        auto a = numbers(n, 0, 1e9);
        while (q--) {
            int l = number(0, n - 1, ' '), r = number(l + 1, n, '\n');
            auto end = is_wrong ? find(a.begin() + l + 1, a.begin() + r, 0) : a.begin() + r;
            printf("%lld\n", accumulate(a.begin() + l, end, 0LL));
        }
    }
}
