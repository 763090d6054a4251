// Listens to every minute.
#include <cstdio>

int main() {
    long long n, a, b;
    std::scanf("%lld %lld %lld", &n, &a, &b);
    long long count = 0;
    for (long long minute = 1; minute <= n; minute++) count += minute % a == 0 || minute % b == 0;
    std::printf("%lld\n", count);
}
