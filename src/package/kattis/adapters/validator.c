/* Turns the exit status 0 of the validator that this is linked with into 42, as Kattis wants. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void translate(int status, void *unused) {
    (void)unused;
    fflush(NULL);
    _exit(status == 0 ? 42 : status);
}

/* The handler that is registered first runs last, after the validator's own. */
__attribute__((constructor(101))) static void install(void) { on_exit(translate, NULL); }
