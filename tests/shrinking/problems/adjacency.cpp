// How many vertices can be reached from 1, with a list of neighbours for each. The bug takes no step
// to a lower vertex.
#include "problem.h"

void generate() {
    int n = between(40, 80);
    printf("%d\n", n);
    for (int v = 0; v < n; v++) {
        int count = between(0, 4);
        printf("%d%c", count, blank(0, count + 1));
        print_numbers(count, 1, n);
    }
}

void run(bool is_wrong) {
    int n = number(1, 1e5, '\n');
    vector<vector<Int>> next(n + 1);
    for (int v = 1; v <= n; v++) {
        int count = number(0, 10, 0);
        expect(blank(0, count + 1));
        next[v] = numbers(count, 1, n);
    }
    vector<Int> reached = {1};
    for (size_t i = 0; i < reached.size(); i++) {
        for (Int u : next[reached[i]]) {
            if (!count(reached.begin(), reached.end(), u) && !(is_wrong && u < reached[i])) reached.push_back(u);
        }
    }
    printf("%zu\n", reached.size());
}
