// Takes the fewest rows.
#include <cstdio>

int main() {
    long long n;
    std::scanf("%lld", &n);
    long long rows = 2;
    while (n % rows != 0) rows++;
    std::printf("%lld %lld\n", rows, n / rows);
}
