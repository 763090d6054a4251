// Find the fewest steps from S to T in a maze where pairs of free cells are joined by portals,
// which take one step. The bug: a portal leads only from its first end to its second.
#include "problem.h"

void generate() {
    int rows = between(10, 20), columns = between(10, 20), k = between(22, 35);
    auto cells = shuffled(rows * columns, 0);
    string grid(rows * columns, '.');
    grid[cells[2 * k]] = 'S', grid[cells[2 * k + 1]] = 'T';
    for (int i = 2 * k + 2; i < rows * columns; i++)
        if (between(0, 2) == 0) grid[cells[i]] = '#';
    printf("%d %d\n", rows, columns);
    for (int r = 0; r < rows; r++) puts(grid.substr(r * columns, columns).c_str());
    printf("%d\n", k);
    for (int i = 0; i < 2 * k; i++)
        printf("%d %d%c", cells[i] / columns + 1, cells[i] % columns + 1, blank(i % 2, 2));
}

void run(bool is_wrong) {
    int rows = number(1, 100, ' '), columns = number(1, 100, '\n');
    string grid;
    for (int r = 1; r <= rows; r++) {
        grid += letters(".#ST");
        require((int)grid.size() == r * columns, "a row has the wrong length");
    }
    for (char c : {'S', 'T'}) require(count(grid.begin(), grid.end(), c) == 1, "one S and one T");
    set<int> ends;
    auto read_end = [&](char end) {
        int r = number(1, rows, ' ') - 1, cell = r * columns + number(1, columns, end) - 1;
        require(grid[cell] == '.' && ends.insert(cell).second, "an end needs its own free cell");
        return cell;
    };
    vector<int> jump(grid.size(), -1), steps(grid.size(), -1);
    for (int k = number(0, 100, '\n'); k--;) {
        int a = read_end(' '), b = read_end('\n');
        jump[a] = b;
        if (!is_wrong) jump[b] = a;
    }
    vector<int> queue = {(int)grid.find('S')};
    steps[queue[0]] = 0;
    for (size_t i = 0; i < queue.size(); i++) {
        int at = queue[i], c = at % columns;
        int left = c > 0 ? at - 1 : -1, right = c + 1 < columns ? at + 1 : -1;
        for (int to : {at - columns, at + columns, left, right, jump[at]})
            if (0 <= to && to < rows * columns && grid[to] != '#' && steps[to] < 0)
                steps[to] = steps[at] + 1, queue.push_back(to);
    }
    printf("%d\n", steps[grid.find('T')]);
}
