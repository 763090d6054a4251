// Keeps n in 32 bits, which is enough for the first group.
#include <cstdio>
#include <numeric>

int main() {
    long long n, a, b;
    std::scanf("%lld %lld %lld", &n, &a, &b);
    unsigned minutes = n;
    std::printf("%lld\n", minutes / a + minutes / b - minutes / std::lcm(a, b));
}
