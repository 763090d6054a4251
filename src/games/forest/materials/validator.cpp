// For the root of a tree, minus the tree's size. For any other vertex, one that is nearer the root.
static std::vector<int> above;

static int root_of(int vertex) {
    return above[vertex] < 0 ? vertex : above[vertex] = root_of(above[vertex]);
}

void validate() {
    long long total = 0;
    for (int cases = number("T", 1, limit("cases"), '\n'); cases > 0; cases--) {
        int n = number("n", 1, limit("n"), ' ');
        int m = number("m", 0, std::min(n - 1, limit("m")), '\n');
        total += n;
        require(total <= limit("sum-n"), "the sum of n is too large");
        above.assign(n + 1, -1);
        for (int largest_tree = limit("tree"); m > 0; m--) {
            int large = root_of(number("a", 1, n, ' '));
            int small = root_of(number("b", 1, n, '\n'));
            require(large != small, "an edge is a loop, repeats another or closes a cycle");
            if (above[large] > above[small]) std::swap(large, small);
            above[large] += above[small];
            above[small] = large;
            require(-above[large] <= largest_tree, "a tree is too large");
        }
    }
}
