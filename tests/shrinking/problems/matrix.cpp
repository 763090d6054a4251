// All distances, from a symmetric table with an empty diagonal. The bug never goes through vertex 1.
#include "problem.h"

void generate() {
    int n = between(10, 20);
    vector<vector<Int>> d(n, vector<Int>(n));
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++) d[i][j] = d[j][i] = between(1, 1000);
    }
    printf("%d\n", n);
    for (auto row : d) {
        for (int j = 0; j < n; j++) printf("%lld%c", row[j], blank(j, n));
    }
}

void run(bool is_wrong) {
    int n = number(1, 100, '\n');
    vector<vector<Int>> d(n);
    for (int i = 0; i < n; i++) {
        d[i] = numbers(n, 0, 1000);
        for (int j = 0; j <= i; j++) require(d[i][j] == d[j][i] && (i == j) == !d[i][j], "not distances");
    }
    for (int k = is_wrong; k < n; k++) {
        for (auto& row : d) {
            for (int j = 0; j < n; j++) row[j] = min(row[j], row[k] + d[k][j]);
        }
    }
    for (auto row : d) printf("%lld\n", accumulate(row.begin(), row.end(), 0LL));
}
