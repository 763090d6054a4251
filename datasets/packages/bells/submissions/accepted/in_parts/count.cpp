#include "count.h"

#include <numeric>

long long ringing_minutes(long long n, long long a, long long b) {
    return n / a + n / b - n / std::lcm(a, b);
}
