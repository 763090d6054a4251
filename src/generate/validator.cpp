// Checks that standard input is a legal test, to the byte. An argument such as n=2000 lowers a limit.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

static const int LEGAL = LEGAL_STATUS, ILLEGAL = 43;
static struct Limit {
    const char *name;
    int max;
} limits[] = {UPPER_BOUNDS};
static int line = 1;

static void require(bool holds, const char *complaint, const char *name = "") {
    if (holds) return;
    fprintf(stderr, "%s%s (at or before line %d)\n", name, complaint, line);
    exit(ILLEGAL);
}

static int &limit(const char *name) {
    size_t at = 0, count = sizeof limits / sizeof *limits;
    while (at < count && strcmp(limits[at].name, name) != 0) at++;
    require(at < count, " is not the name of a limit", name);
    return limits[at].max;
}

// Reads a number from `min` to `max`, and the byte that must follow it.
static int number(const char *name, int min, int max, char end) {
    long long value = 0;
    int digits = 0, byte = getchar();
    for (; '0' <= byte && byte <= '9'; digits++, byte = getchar()) {
        require(digits == 0 || value > 0, " has a leading zero", name);
        value = 10 * value + (byte - '0');
        require(value <= max, " is too large", name);
    }
    require(digits > 0, " is missing", name);
    require(value >= min, " is too small", name);
    require(byte == end, end == ' ' ? " needs one space after it" : " must end its line", name);
    line += end == '\n';
    return value;
}

VALIDATE
int main(int argc, char **argv) {
    for (int at = 1; at < argc; at++) {
        char name[16];
        int max;
        require(sscanf(argv[at], "%15[^=]=%d", name, &max) == 2, " is no limit", argv[at]);
        limit(name) = std::min(limit(name), max);
    }
    validate();
    require(getchar() == EOF, "the file goes on after its last case");
    return LEGAL;
}
