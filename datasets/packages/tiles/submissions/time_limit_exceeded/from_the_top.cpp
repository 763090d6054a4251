// Counts down from n, which takes billions of steps.
#include <cstdio>

int main() {
    long long n;
    std::scanf("%lld", &n);
    long long rows = n - 1;
    while (n % rows != 0) rows--;
    std::printf("%lld %lld\n", rows, n / rows);
}
