// Given each train's stops with their times, find the earliest arrival of a trip. The bug: one
// cannot change to a train that leaves in the very minute one arrives.
#include <array>

#include "problem.h"

void print_time(int minute, char end) { printf("%02d:%02d%c", minute / 60, minute % 60, end); }

void generate() {
    int n = between(8, 20), m = between(20, 40);
    printf("%d %d\n", n, m);
    while (m--) {
        int k = between(2, 6), minute = 15 * between(28, 48);
        auto stops = shuffled(n, 1);
        printf("%d ", k);
        for (int i = 0; i < k; i++, minute += 15 * between(1, 3))
            printf("%d ", stops[i]), print_time(minute, blank(i, k));
    }
    auto ends = shuffled(n, 1);
    printf("%d %d ", ends[0], ends[1]), print_time(between(360, 500), '\n');
}

int read_time(char end) {
    string text = word(end);
    require(text.size() == 5 && text[2] == ':', "a time is not HH:MM");
    for (int i : {0, 1, 3, 4}) require('0' <= text[i] && text[i] <= '9', "a time is not HH:MM");
    int hour = stoi(text), minute = stoi(text.substr(3));
    require(hour < 24 && minute < 60, "no such time");
    return hour * 60 + minute;
}

void run(bool is_wrong) {
    const int never = 9999;
    int n = number(2, 100, ' '), m = number(1, 100, '\n');
    vector<array<int, 5>> legs;
    for (int train = 0; train < m; train++) {
        int k = number(2, n, ' '), last_stop = 0, last_time = -1;
        set<int> seen;
        for (int i = 0; i < k; i++) {
            int stop = number(1, n, ' '), time = read_time(blank(i, k));
            require(seen.insert(stop).second, "a train stops twice at a station");
            require(time > last_time, "times must rise");
            if (i) legs.push_back({last_time, time, last_stop, stop, train});
            last_stop = stop, last_time = time;
        }
    }
    int start = number(1, n, ' '), goal = number(1, n, ' ');
    require(start != goal, "the trip goes nowhere");
    vector<int> arrival(n + 1, never), is_aboard(m);
    arrival[start] = read_time('\n');
    sort(legs.begin(), legs.end());
    for (auto [leaves, arrives, from, to, train] : legs) {
        if (arrival[from] + (is_wrong && from != start) <= leaves) is_aboard[train] = true;
        if (is_aboard[train]) arrival[to] = min(arrival[to], arrives);
    }
    if (arrival[goal] == never) puts("impossible");
    else print_time(arrival[goal], '\n');
}
