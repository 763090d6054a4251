// Accepts any rectangle of the right area. It needs no answer file.
#include <fstream>
#include <iostream>
#include <string>

int main(int, char **argv) {
    auto reject = [&](const char *reason) {
        std::ofstream(std::string(argv[3]) + "/judgemessage.txt") << reason << '\n';
        return 43;
    };
    long long n, rows, columns;
    std::ifstream(argv[1]) >> n;
    if (!(std::cin >> rows >> columns)) return reject("expected two integers");
    if (char more; std::cin >> more) return reject("there is more after the two integers");
    if (rows < 2 || columns < 2) return reject("a side is shorter than 2");
    if (n % rows != 0 || n / rows != columns) return reject("the area is not n");
    return 42;
}
