// The most value within a weight. The bug takes the densest items first.
#include "problem.h"

void generate() {
    int n = between(20, 40);
    printf("%d %lld\n", n, between(500, 1000));
    while (n--) print_numbers(2, 1, 300);
}

void run(bool is_wrong) {
    int n = number(1, 100, ' '), room = number(1, 1000, '\n');
    vector<vector<Int>> items;
    while (n--) items.push_back(numbers(2, 1, 1000));
    stable_sort(items.begin(), items.end(), [](auto a, auto b) { return a[1] * b[0] > b[1] * a[0]; });
    vector<Int> best(room + 1);
    Int greedy = 0, left = room;
    for (auto item : items) {
        for (int w = room; w >= item[0]; w--) best[w] = max(best[w], best[w - item[0]] + item[1]);
        if (item[0] <= left) left -= item[0], greedy += item[1];
    }
    printf("%lld\n", is_wrong ? greedy : best[room]);
}
