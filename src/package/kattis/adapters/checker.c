/* Makes the testlib checker that this is linked with follow Kattis's protocol.
 *
 * Kattis runs `checker INPUT ANSWER FEEDBACK_FOLDER < OUTPUT`, and wants the exit status 42 or 43.
 * The checker expects `checker INPUT OUTPUT ANSWER`, and exits with 0 for a right output. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { RIGHT = 42, WRONG = 43, CHECKER_FAILED = 3 };

static void translate(int status, void *unused) {
    (void)unused;
    fflush(NULL);
    _exit(status == 0 ? RIGHT : status == CHECKER_FAILED ? status : WRONG);
}

/* The GNU C library gives a constructor the arguments before the checker sees them. The handler that
 * is registered first runs last, after the checker's own. */
__attribute__((constructor(101))) static void install(int argc, char **argv) {
    static char output[4096], messages[4096], block[1 << 16];
    size_t length;
    FILE *copy;
    if (argc != 4) _exit(CHECKER_FAILED);
    snprintf(output, sizeof output, "%s/output", argv[3]);
    snprintf(messages, sizeof messages, "%s/judgemessage.txt", argv[3]);
    if (!(copy = fopen(output, "wb"))) _exit(CHECKER_FAILED);
    while ((length = fread(block, 1, sizeof block, stdin)) > 0) fwrite(block, 1, length, copy);
    if (ferror(copy) || fclose(copy) || !freopen(messages, "w", stderr)) _exit(CHECKER_FAILED);
    argv[3] = argv[2];
    argv[2] = output;
    on_exit(translate, NULL);
}
