// The depth of n balanced pairs of brackets. The bug stops when the first bracket is closed.
#include "problem.h"

void generate() {
    int n = between(50, 100), depth = 0;
    printf("%d\n", n);
    for (int left = 2 * n; left > 0; left--) {
        bool opens = depth == 0 || (depth < left && between(0, 1));
        putchar(opens ? '(' : ')'), depth += opens ? 1 : -1;
    }
    putchar('\n');
}

void run(bool is_wrong) {
    size_t n = number(1, 1e5, '\n');
    string s = letters("()");
    int depth = 0, deepest = 0;
    bool has_stopped = false;
    for (char c : s) {
        depth += c == '(' ? 1 : -1;
        require(depth >= 0, "not balanced");
        if (!has_stopped) deepest = max(deepest, depth);
        has_stopped |= is_wrong && depth == 0;
    }
    require(depth == 0 && s.size() == 2 * n, "not n pairs");
    printf("%d\n", deepest);
}
