// Say whether points lie IN, ON or OUT of strictly convex, counterclockwise polygons. The bug: the
// polygon is cut into a fan of triangles, and a point on any triangle's side counts as ON.
#include "problem.h"

struct Point {
    Int x, y;
};

Int cross(Point a, Point b, Point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

void generate() {
    int cases = between(3, 6);
    printf("%d\n", cases);
    while (cases--) {
        int n = between(3, 12), q = between(15, 40), first = between(0, n - 1);
        Int dx = between(-50, 50), dy = between(-50, 50);
        auto xs = shuffled(17, -8);
        sort(xs.begin(), xs.begin() + n);
        printf("%d\n", n);
        for (int i = 0; i < n; i++) {
            int x = xs[(first + i) % n];
            printf("%lld %lld\n", dx + 4 * x, dy + x * x);
        }
        printf("%d\n", q);
        while (q--) {
            Int x = between(-35, 35), y = between(-3, 66);
            printf("%lld %lld\n", dx + x, dy + y);
        }
    }
}

Point read_point() { return {number(-10000, 10000, ' '), number(-10000, 10000, '\n')}; }

// 0 for outside, 1 for on the border, 2 for inside.
int place(const vector<Point>& corners, Point p) {
    int n = corners.size(), result = 2;
    for (int i = 0; i < n; i++) {
        Int side = cross(corners[i], corners[(i + 1) % n], p);
        if (side <= 0) result = min(result, side < 0 ? 0 : 1);
    }
    return result;
}

void run(bool is_wrong) {
    const char* names[] = {"OUT", "ON", "IN"};
    int total = 0;
    for (int cases = number(1, 100, '\n'); cases--;) {
        int n = number(3, 1000, '\n');
        vector<Point> corners(n);
        for (auto& corner : corners) corner = read_point();
        for (int i = 0; i < n; i++)
            for (int j = 2; j < n; j++)
                require(cross(corners[i], corners[(i + 1) % n], corners[(i + j) % n]) > 0,
                        "not strictly convex and counterclockwise");
        int q = number(1, 1000, '\n');
        require((total += n + q) <= 2000, "too many points in all");
        while (q--) {
            Point p = read_point();
            int result = is_wrong ? 0 : place(corners, p);
            for (int i = 2; is_wrong && i < n; i++)
                result = max(result, place({corners[0], corners[i - 1], corners[i]}, p));
            puts(names[result]);
        }
    }
}
