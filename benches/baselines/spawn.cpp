// The least that any judge must do: start a program on each input, and wait for it.
//
//     spawn THREADS PROGRAM INPUT...
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <atomic>
#include <cstdlib>
#include <thread>
#include <vector>

extern char **environ;

static void run(char *program, const char *input) {
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, 0, input, O_RDONLY, 0);
    char *args[] = {program, nullptr};
    pid_t child;
    int status;
    if (posix_spawn(&child, program, &streams, nullptr, args, environ)) exit(2);
    if (waitpid(child, &status, 0) != child || status) exit(1);
    posix_spawn_file_actions_destroy(&streams);
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    std::atomic<int> next{3};
    std::vector<std::thread> threads(atoi(argv[1]));
    for (auto &thread : threads)
        thread = std::thread([&] {
            for (int at; (at = next++) < argc;) run(argv[2], argv[at]);
        });
    for (auto &thread : threads) thread.join();
}
