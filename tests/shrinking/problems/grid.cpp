// The rooms of a map. The bug never walks up.
#include "problem.h"

void generate() {
    int n = between(10, 30), m = between(10, 30);
    printf("%d %d\n", n, m);
    while (n--) print_letters(m, "..#");
}

vector<string> rows;

void fill(size_t i, size_t j, bool is_wrong) {
    if (i >= rows.size() || j >= rows[i].size() || rows[i][j] == '#') return;
    rows[i][j] = '#';
    fill(i + 1, j, is_wrong), fill(i, j + 1, is_wrong), fill(i, j - 1, is_wrong);
    if (!is_wrong) fill(i - 1, j, is_wrong);
}

void run(bool is_wrong) {
    size_t n = number(1, 100, ' '), m = number(1, 100, '\n'), rooms = 0;
    while (n--) rows.push_back(letters(".#")), require(rows.back().size() == m, "wrong width");
    for (size_t i = 0; i < rows.size(); i++) {
        for (size_t j = 0; j < m; j++) rooms += rows[i][j] == '.', fill(i, j, is_wrong);
    }
    printf("%zu\n", rooms);
}
