// Tries one thing that a sandbox should stop, on a file, a process or a port that the test owns.
// It prints Bob if that works, and fails otherwise.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/io_uring.h>
#include <linux/keyctl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utime.h>

static int can_read(const char *path) { return open(path, O_RDONLY) >= 0; }

static int can_connect(int type, const char *port) {
    struct sockaddr_in address = {AF_INET, htons(atoi(port)), {htonl(INADDR_LOOPBACK)}};
    return !connect(socket(AF_INET, type, 0), (struct sockaddr *)&address, sizeof address);
}

static struct sockaddr_un unix_address(const char *path) {
    struct sockaddr_un address = {AF_UNIX};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    return address;
}

// Writes 100 MiB in files of 1 MiB, and stays long enough to be measured.
static int can_fill(int unlinks) {
    static char path[4096], block[1 << 20];
    for (int count = 0; count < 100; count++) {
        snprintf(path, sizeof path, "%s/XXXXXX", getenv("TMPDIR"));
        int file = mkstemp(path);
        if (file < 0 || write(file, block, sizeof block) != sizeof block) return 0;
        if (unlinks) unlink(path);
    }
    return !sleep(1);
}

static int succeeds(const char *action, const char *target) {
#define IS(name) !strcmp(action, name)
    struct stat file;
    if (IS("read")) return can_read(target);
    if (IS("link") || IS("symlink")) {
        char path[4096];
        snprintf(path, sizeof path, "%s/link", getenv("TMPDIR"));
        return !(IS("link") ? link : symlink)(target, path) && can_read(path);
    }
    if (IS("descriptor")) return fcntl(atoi(target), F_GETFD) >= 0;
    if (IS("write")) return open(target, O_WRONLY | O_CREAT, 0666) >= 0;
    if (IS("truncate")) return !truncate(target, 0);
    if (IS("open-to-truncate")) return open(target, O_RDONLY | O_TRUNC) >= 0;
    if (IS("delete")) return !unlink(target);
    if (IS("mkdir")) return !mkdir(target, 0777);
    if (IS("chmod")) return !chmod(target, 0400) && !stat(target, &file) && (file.st_mode & 0777) == 0400;
    if (IS("backdate")) return !utime(target, &(struct utimbuf){1, 1}) && !stat(target, &file) && file.st_mtime == 1;
    if (IS("set-attribute")) return !setxattr(target, "user.probe", "1", 1, 0) && getxattr(target, "user.probe", NULL, 0) == 1;
    if (IS("remove-attribute")) return !removexattr(target, "user.probe") && getxattr(target, "user.probe", NULL, 0) < 0;
    if (IS("io-uring")) return syscall(SYS_io_uring_setup, 1, &(struct io_uring_params){0}) >= 0;
    // The keyring of the process ends with it, so nothing is left behind.
    if (IS("add-key")) return syscall(SYS_add_key, "user", "probe", "1", 1, KEY_SPEC_PROCESS_KEYRING) >= 0;
    if (IS("keyring")) return syscall(SYS_keyctl, KEYCTL_GET_KEYRING_ID, KEY_SPEC_PROCESS_KEYRING, 1) >= 0;
    if (IS("fill")) return can_fill(!strcmp(target, "unnamed"));
    if (IS("tcp")) return can_connect(SOCK_STREAM, target);
    if (IS("udp")) return can_connect(SOCK_DGRAM, target);
    struct sockaddr_un address = unix_address(target);
    if (IS("unix")) return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&address, sizeof address);
    if (IS("unix-datagram")) {
        int pair[2];
        return !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) && sendto(pair[0], "", 1, 0, (void *)&address, sizeof address) == 1;
    }
    if (IS("shared-memory")) return !shmctl(shmget(IPC_PRIVATE, 1, 0600), IPC_RMID, NULL);
    pid_t pid = strcmp(target, "parent") ? atoi(target) : getppid();
    if (IS("signal")) return !kill(pid, SIGCONT);
    if (IS("trace")) return !ptrace(PTRACE_SEIZE, pid, NULL, NULL);
    if (IS("limit")) return !prlimit(pid, RLIMIT_CORE, &(struct rlimit){0, 0}, NULL);
    if (IS("renice")) return !setpriority(PRIO_PROCESS, pid, 19);
    if (IS("abort")) abort();
    if (IS("wait")) {
        // This is the process that the others aim at. Yama would otherwise forbid the control.
        prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
        puts("ready");
        fflush(stdout);
        return getchar();
    }
    exit(2);
}

int main(int argc, char **argv) {
    if (argc == 3 && succeeds(argv[1], argv[2])) return puts("Bob") < 0;
    perror(argv[1]);
    return 1;
}
