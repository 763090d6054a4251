// Sums under changes: `1 i x` sets, `2 l r` asks for a range and `3` for the total. The bug takes the
// first value from the total at each change.
#include "problem.h"

void generate() {
    int n = between(50, 100), q = between(100, 200);
    printf("%d %d\n", n, q);
    print_numbers(n, 1, 1000);
    while (q--) {
        int kind = between(1, 3), i = between(1, n);
        if (kind == 3) puts("3");
        else printf("%d %d %lld\n", kind, i, kind == 1 ? between(1, 1000) : between(i, n));
    }
}

void run(bool is_wrong) {
    int n = number(1, 1e5, ' '), q = number(1, 1e5, '\n');
    auto a = numbers(n, 1, 1000), first = a;
    Int total = accumulate(a.begin(), a.end(), 0LL);
    while (q--) {
        int kind = number(1, 3, 0);
        expect(kind == 3 ? '\n' : ' ');
        if (kind == 1) {
            int i = number(1, n, ' ') - 1, x = number(1, 1000, '\n');
            total += x - (is_wrong ? first : a)[i];
            a[i] = x;
        } else if (kind == 2) {
            int l = number(1, n, ' '), r = number(l, n, '\n');
            printf("%lld\n", accumulate(a.begin() + l - 1, a.begin() + r, 0LL));
        } else {
            printf("%lld\n", total);
        }
    }
}
