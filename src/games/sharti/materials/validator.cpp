void validate() {
    int n = number("n", 1, limit("n"), ' ');
    int m = number("m", 1, limit("m"), ' ');
    number("k", 1, std::min(n, limit("k")), '\n');
    for (; m > 0; m--) {
        int a = number("a", 1, n, ' ');
        int b = number("b", 1, n, ' ');
        number("c", a, n, ' ');
        number("d", b, n, '\n');
    }
}
