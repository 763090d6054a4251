// Stops just short of the square root.
#include <cstdio>

int main() {
    long long n;
    std::scanf("%lld", &n);
    long long rows = 1;
    for (long long side = 2; side * side < n; side++)
        if (n % side == 0) rows = side;
    std::printf("%lld %lld\n", rows, n / rows);
}
