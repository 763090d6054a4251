// Keep a permutation under "swap i j", "shift" (left by one), "undo k" (the last k changes that
// still stand) and "ask i". The bug: undo reverts its k changes oldest first.
#include "problem.h"

void generate() {
    int n = between(8, 40), q = between(60, 200), standing = 0;
    printf("%d %d\n", n, q);
    auto books = shuffled(n, 1);
    for (int i = 0; i < n; i++) printf("%d%c", books[i], blank(i, n));
    while (q--) {
        int kind = between(0, 9), i = between(1, n - 1);
        if (q == 0 || kind < 3) {
            printf("ask %lld\n", between(1, n));
        } else if (kind < 5 && standing) {
            int k = between(1, min(standing, 4));
            printf("undo %d\n", k), standing -= k;
        } else if (kind == 5) {
            puts("shift"), standing++;
        } else {
            printf("swap %d %lld\n", i, between(i + 1, n)), standing++;
        }
    }
}

void run(bool is_wrong) {
    int n = number(1, 1000, ' '), q = number(1, 1000, '\n'), asks = 0;
    auto books = numbers(n, 1, n);
    require((int)set<Int>(books.begin(), books.end()).size() == n, "not a permutation");
    vector<pair<int, int>> changes;  // A shift is {-1, -1}.
    while (q--) {
        string kind = word(0);
        expect(kind == "shift" ? '\n' : ' ');
        if (kind == "shift") {
            rotate(books.begin(), books.begin() + 1, books.end());
            changes.push_back({-1, -1});
        } else if (kind == "swap") {
            int i = number(1, n, ' '), j = number(i + 1, n, '\n');
            swap(books[i - 1], books[j - 1]);
            changes.push_back({i - 1, j - 1});
        } else if (kind == "undo") {
            int k = number(1, changes.size(), '\n');
            if (is_wrong) reverse(changes.end() - k, changes.end());
            for (; k--; changes.pop_back()) {
                auto [i, j] = changes.back();
                if (i < 0) rotate(books.begin(), books.end() - 1, books.end());
                else swap(books[i], books[j]);
            }
        } else {
            require(kind == "ask", "an unknown operation");
            printf("%lld\n", books[number(1, n, '\n') - 1]), asks++;
        }
    }
    require(asks > 0, "nothing is asked");
}
