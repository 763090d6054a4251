// A white cell is worth the largest power of two that divides its row and its column and is at most
// k. The board is lost if, for each such power, an even number of white cells are worth at least it.
//
// Bit j of `low ^ high` is the parity of the multiples of 2^j in (low, high]. So one sweep over the
// rows, with a segment tree over the columns, finds all the parities at once in O(m log m).
#include <algorithm>
#include <cstdio>
#include <vector>

struct Event {
    int row, step, left, right;
    bool operator<(const Event &other) const { return row < other.row; }
};

static std::vector<int> borders, covers;
// For each node, the parities of its white columns.
static std::vector<unsigned> white;

static void update(int node, int low, int high, const Event &event) {
    if (event.right <= borders[low] || borders[high] <= event.left) return;
    if (event.left <= borders[low] && borders[high] <= event.right) {
        covers[node] += event.step;
    } else {
        update(2 * node, low, (low + high) / 2, event);
        update(2 * node + 1, (low + high) / 2, high, event);
    }
    unsigned below = high - low > 1 ? white[2 * node] ^ white[2 * node + 1] : 0;
    white[node] = covers[node] ? borders[low] ^ borders[high] : below;
}

int main() {
    int n, m, k;
    if (scanf("%d %d %d", &n, &m, &k) != 3) return 1;
    std::vector<Event> events;
    unsigned parities = 0;
    for (int a, b, c, d; m > 0 && scanf("%d %d %d %d", &a, &b, &c, &d) == 4; m--) {
        Event start = {a - 1, 1, b - 1, d}, end = {c, -1, b - 1, d};
        events.push_back(start), events.push_back(end);
        borders.push_back(b - 1), borders.push_back(d);
    }
    std::sort(events.begin(), events.end());
    std::sort(borders.begin(), borders.end());
    borders.erase(std::unique(borders.begin(), borders.end()), borders.end());
    covers.resize(4 * borders.size()), white.resize(4 * borders.size());

    for (size_t at = 0; at < events.size(); at++) {
        if (at > 0) parities ^= (events[at - 1].row ^ events[at].row) & white[1];
        update(1, 0, borders.size() - 1, events[at]);
    }
    unsigned powers = 1;
    while (powers < (unsigned)k) powers = 2 * powers + 1;
    puts(parities & powers ? "Hamed" : "Malek");
}
