// Buy the needed amount of each part at least cost, where each supplier used charges one delivery
// fee. The bug: each part in turn is bought greedily where it adds least to the bill.
#include "problem.h"

void generate() {
    int n = between(15, 40), m = between(4, 8);
    set<pair<int, int>> chosen;
    for (int i = 1; i <= n; i++) chosen.insert({i, between(1, m)});
    for (int j = 1; j <= m; j++) chosen.insert({between(1, n), j});
    for (size_t k = between(2 * n, 3 * n); chosen.size() < k;)
        chosen.insert({between(1, n), between(1, m)});
    vector<pair<int, int>> offers(chosen.begin(), chosen.end());
    printf("%d %d %zu\n", n, m, offers.size());
    print_numbers(n, 1, 20), print_numbers(m, 1, 500);
    for (int i : shuffled(offers.size(), 0))
        printf("%d %d %lld\n", offers[i].first, offers[i].second, between(1, 100));
}

void run(bool is_wrong) {
    const Int dear = 1e15;
    int n = number(1, 100, ' '), m = number(1, 10, ' '), k = number(1, n * m, '\n');
    auto amount = numbers(n, 1, 1000), fee = numbers(m, 1, 1000);
    vector<vector<Int>> cost(n, vector<Int>(m, dear));
    set<int> parts, suppliers;
    while (k--) {
        int i = number(1, n, ' ') - 1, j = number(1, m, ' ') - 1;
        require(cost[i][j] == dear, "an offer is repeated");
        cost[i][j] = amount[i] * number(1, 1000, '\n');
        parts.insert(i), suppliers.insert(j);
    }
    require((int)parts.size() == n, "a part is not on offer");
    require((int)suppliers.size() == m, "a supplier offers nothing");
    Int best = is_wrong ? 0 : dear;
    if (is_wrong) {
        for (auto& row : cost) {
            int pick = 0;
            for (int j = 1; j < m; j++)
                if (row[j] + fee[j] < row[pick] + fee[pick]) pick = j;
            best += row[pick] + fee[pick], fee[pick] = 0;
        }
    } else {
        for (int used = 1; used < 1 << m; used++) {
            vector<Int> least(n, dear);
            Int fees = 0;
            for (int j = 0; j < m; j++) {
                if (!(used >> j & 1)) continue;
                fees += fee[j];
                for (int i = 0; i < n; i++) least[i] = min(least[i], cost[i][j]);
            }
            best = min(best, accumulate(least.begin(), least.end(), fees));
        }
    }
    printf("%lld\n", best);
}
