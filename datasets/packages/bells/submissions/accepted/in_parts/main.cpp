// A program of several files.
#include <cstdio>

#include "count.h"

int main() {
    long long n, a, b;
    std::scanf("%lld %lld %lld", &n, &a, &b);
    std::printf("%lld\n", ringing_minutes(n, a, b));
}
