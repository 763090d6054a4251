// The longest palindrome in a string. The bug finds none of an even length above two.
#include "problem.h"

void generate() { print_letters(between(200, 400), "abcd"); }

void run(bool is_wrong) {
    string s = letters("abcdefghijklmnopqrstuvwxyz");
    int n = s.size(), longest = 0;
    for (int centre = 0; centre < 2 * n; centre++) {
        for (int l = centre / 2, r = centre - l; l >= 0 && r < n && s[l] == s[r]; l--, r++) {
            if (!is_wrong || centre % 2 == 0 || r - l == 1) longest = max(longest, r - l + 1);
        }
    }
    printf("%d\n", longest);
}
