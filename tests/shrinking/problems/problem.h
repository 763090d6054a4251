// What the problems share. Each is one program, whose first argument names its part:
// `generate SEED`, `validate`, `right` or `wrong`.
//
// A problem defines `generate` and `run`. The latter reads strictly, so it is the validator too.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <set>
#include <string>
#include <vector>
using namespace std;
using Int = long long;

void generate();
void run(bool is_wrong);

static unsigned long long state;

inline Int between(Int low, Int high) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return low + (state >> 24) % (high - low + 1);
}

inline vector<int> shuffled(int count, int first) {
    vector<int> items(count);
    iota(items.begin(), items.end(), first);
    for (int i = 1; i < count; i++) swap(items[i], items[between(0, i)]);
    return items;
}

// The blank that follows item `i` of a line of `count`.
inline char blank(int i, int count) { return i + 1 < count ? ' ' : '\n'; }

inline void print_numbers(int count, Int low, Int high) {
    for (int i = 0; i < count; i++) printf("%lld%c", between(low, high), blank(i, count));
}

inline void print_letters(int count, const string& alphabet) {
    for (int i = 0; i < count; i++) putchar(alphabet[between(0, alphabet.size() - 1)]);
    putchar('\n');
}

inline void require(bool holds, const char* rule) {
    if (!holds) fprintf(stderr, "%s\n", rule), exit(1);
}

// A word, which exactly the blank `end` must follow. With 0, a space or a newline may.
inline string word(char end) {
    string text;
    int next;
    while ((next = getchar_unlocked()) > ' ') text += next;
    require(!text.empty() && (end ? next == end : next == ' ' || next == '\n'), "wrong layout");
    if (!end) ungetc(next, stdin);
    return text;
}

inline void expect(char blank) { require(getchar_unlocked() == blank, "wrong layout"); }

inline Int number(Int low, Int high, char end) {
    string text = word(end);
    Int value = atoll(text.c_str());
    require(to_string(value) == text && low <= value && value <= high, "a number is out of range");
    return value;
}

inline vector<Int> numbers(int count, Int low, Int high) {
    vector<Int> values(count);
    for (int i = 0; i < count; i++) values[i] = number(low, high, blank(i, count));
    return values;
}

inline string letters(const string& alphabet) {
    string text = word('\n');
    require(text.find_first_not_of(alphabet) == string::npos, "a letter is not allowed");
    return text;
}

struct Sets {
    vector<int> parent;
    explicit Sets(int count) : parent(count, -1) {}
    int find(int item) { return parent[item] < 0 ? item : parent[item] = find(parent[item]); }
    bool join(int a, int b) {
        a = find(a), b = find(b);
        if (a != b) parent[a] = b;
        return a != b;
    }
};

int main(int, char** args) {
    string part = args[1];
    if (part == "generate") return state = atoll(args[2]), between(0, 1), generate(), 0;
    run(part == "wrong");
    require(getchar_unlocked() == EOF, "the input goes on");
}
