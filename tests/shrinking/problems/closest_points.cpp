// The closest two of some distinct points. The bug compares only neighbours from left to right.
#include "problem.h"

void generate() {
    int n = between(50, 150);
    printf("%d\n", n);
    while (n--) print_numbers(2, -1e8, 1e8);
}

void run(bool is_wrong) {
    size_t n = number(2, 5000, '\n');
    set<vector<Int>> distinct;
    for (size_t i = 0; i < n; i++) distinct.insert(numbers(2, -1e8, 1e8));
    require(distinct.size() == n, "a point comes twice");
    vector<vector<Int>> p(distinct.begin(), distinct.end());
    Int best = 1e18;
    for (size_t i = 1; i < n; i++) {
        for (size_t j = is_wrong ? i - 1 : 0; j < i; j++) {
            Int x = p[i][0] - p[j][0], y = p[i][1] - p[j][1];
            best = min(best, x * x + y * y);
        }
    }
    printf("%lld\n", best);
}
