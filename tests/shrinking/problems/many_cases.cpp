// The distinct values of each case. The bug keeps those of the case before.
#include "problem.h"

void generate() {
    int cases = between(20, 50);
    printf("%d\n", cases);
    while (cases--) {
        int n = between(1, 20);
        printf("%d\n", n);
        print_numbers(n, 1, 5000);
    }
}

void run(bool is_wrong) {
    set<Int> last;
    for (int cases = number(1, 1e4, '\n'); cases--;) {
        auto a = numbers(number(1, 1e5, '\n'), 1, 1e9);
        set<Int> seen(a.begin(), a.end());
        int count = 0;
        for (Int value : seen) count += !(is_wrong && last.count(value));
        printf("%d\n", count);
        last = seen;
    }
}
