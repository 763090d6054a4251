// Preloaded into grundy, this reports the version of Landlock that LANDLOCK_ABI names, or none for
// 0. grundy then uses only the rights of that version, as it would on an older kernel.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

enum { LANDLOCK_CREATE_RULESET = 444, ASK_FOR_VERSION = 1 };

static long (*real_syscall)(long, ...);

__attribute__((constructor)) static void find_real_syscall(void) {
    real_syscall = dlsym(RTLD_NEXT, "syscall");
}

long syscall(long number, ...) {
    long args[6];
    va_list list;
    va_start(list, number);
    for (int at = 0; at < 6; at++) args[at] = va_arg(list, long);
    va_end(list);
    long result = real_syscall(number, args[0], args[1], args[2], args[3], args[4], args[5]);
    if (number != LANDLOCK_CREATE_RULESET || (int)args[2] != ASK_FOR_VERSION) return result;
    long version = atol(getenv("LANDLOCK_ABI"));
    if (version) return version < result ? version : result;
    errno = ENOSYS;
    return -1;
}
