// For each group of friends and their loans, up to the line "0 0", print who is owed most and how
// much. The bug: balances are kept by name and are not cleared between groups.
#include <map>

#include "problem.h"

void generate() {
    vector<string> pool = {"ada",  "bruno", "chen", "dmitri", "eve",  "farah",
                           "gust", "hana",  "ivo",  "jolene", "kofi", "li"};
    for (int cases = between(4, 8); cases--;) {
        int n = between(2, 7), m = between(8, 25);
        auto who = shuffled(pool.size(), 0);
        printf("%d %d\n", n, m);
        for (int i = 0; i < n; i++) printf("%s%c", pool[who[i]].c_str(), blank(i, n));
        while (m--) {
            auto two = shuffled(n, 0);
            Int cents = between(1, 99999);
            printf("%s %s %lld.%02lld\n", pool[who[two[0]]].c_str(), pool[who[two[1]]].c_str(),
                   cents / 100, cents % 100);
        }
    }
    puts("0 0");
}

Int read_cents() {
    string text = word('\n');
    Int whole = -1, part = -1;
    sscanf(text.c_str(), "%3lld.%2lld", &whole, &part);
    char again[48];
    snprintf(again, sizeof again, "%lld.%02lld", whole, part);
    require(text == again && whole >= 0 && part >= 0 && whole + part > 0, "a bad amount");
    return whole * 100 + part;
}

void run(bool is_wrong) {
    map<string, Int> balance;
    for (int cases = 0;; cases++) {
        int n = number(0, 20, ' '), m = number(0, 100, '\n');
        if (n == 0 && m == 0) return require(1 <= cases && cases <= 20, "1 to 20 groups");
        require(n >= 2 && m >= 1, "a group is too small");
        if (!is_wrong) balance.clear();
        set<string> names;
        for (int i = 0; i < n; i++) {
            string name = word(blank(i, n));
            require(name.size() <= 10, "a name is too long");
            for (char c : name) require('a' <= c && c <= 'z', "a name is not lowercase");
            require(names.insert(name).second, "a name is repeated");
        }
        while (m--) {
            string lender = word(' '), borrower = word(' ');
            require(names.count(lender) && names.count(borrower), "an unknown name");
            require(lender != borrower, "a loan to oneself");
            Int cents = read_cents();
            balance[lender] += cents, balance[borrower] -= cents;
        }
        string best = *names.begin();
        for (auto& name : names)
            if (balance[name] > balance[best]) best = name;
        printf("%s %.2f\n", best.c_str(), balance[best] / 100.0);
    }
}
