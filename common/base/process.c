#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/leftovers.h"
#include "base/memory.h"

enum { OUTPUT_LIMIT = 1 << 20 };

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

char *process_find(const char *name) {
    if (strchr(name, '/')) return access(name, X_OK) == 0 ? copy_string(name) : NULL;
    for (const char *rest = getenv("PATH"); rest && *rest;) {
        const size_t length = strcspn(rest, ":");
        char *path = format_string("%.*s/%s", (int)length, rest, name);
        if (length && is_file(path) && access(path, X_OK) == 0) return path;
        free(path);
        rest += length + (rest[length] == ':');
    }
    return NULL;
}

/** Returns only when the program could not be started. */
static void become(const Command *command, int output) {
    // A group of its own lets a timeout kill the grandchildren too.
    if (command->timeout_seconds) setpgid(0, 0);
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nothing >= 0) dup2(nothing, STDIN_FILENO);
    if (command->input && dup2(file_in_memory(command->input), STDIN_FILENO) < 0) return;
    dup2(output, STDOUT_FILENO);
    dup2(command->drops_errors ? nothing : output, STDERR_FILENO);
    if (command->folder && chdir(command->folder) != 0) return;
    for (const char *const *setting = command->environment; setting && *setting; setting++)
        putenv(copy_string(*setting));
    execvp(command->arguments[0], (char *const *)command->arguments);
}

/** Only a program that has a deadline has a group of its own, which Ctrl-C does not reach. */
static bool has_time(double deadline) {
    return isinf(deadline) || (monotonic_seconds() < deadline && !is_interrupted());
}

/** Reads until the end; false if the deadline came first. */
static bool collect(int descriptor, double deadline, size_t limit, Text *output) {
    size_t total = 0;
    while (has_time(deadline)) {
        struct pollfd waiting = {.fd = descriptor, .events = POLLIN};
        if (poll(&waiting, 1, 100) <= 0) continue;
        char chunk[4096];
        const ssize_t length = read(descriptor, chunk, sizeof chunk);
        if (length < 0 && errno == EINTR) continue;
        if (length <= 0) return true;
        if (total < limit) text_append_bytes(output, chunk, (size_t)length);
        total += (size_t)length;
    }
    return false;
}

/** A program may close its output and run on. This leaves it to be waited for. */
static bool ends_before(pid_t child, double deadline) {
    for (useconds_t pause = 100; has_time(deadline); pause = MIN(2 * pause, 100000)) {
        siginfo_t ended = {0};
        if (waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid)
            return true;
        usleep(pause);
    }
    return false;
}

static ProcessResult await(pid_t child, const Command *command, int from_child, int start_fault,
                           Text *output) {
    const uint32_t seconds = command->timeout_seconds;
    const double deadline = seconds ? monotonic_seconds() + seconds : HUGE_VAL;
    if (seconds) remember_group(child);
    int32_t cause = 0;
    const bool started = read(start_fault, &cause, sizeof cause) != sizeof cause;
    const size_t limit = command->output_limit ? command->output_limit : OUTPUT_LIMIT;
    const bool in_time =
        collect(from_child, deadline, limit, output) && ends_before(child, deadline);
    if (!in_time) kill(-child, SIGKILL);
    forget_group(child);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (!started) return (ProcessResult){PROCESS_NOT_STARTED, cause};
    if (!in_time) return (ProcessResult){PROCESS_TIMED_OUT, 0};
    if (WIFSIGNALED(status)) return (ProcessResult){PROCESS_SIGNALLED, WTERMSIG(status)};
    return (ProcessResult){PROCESS_EXITED, WEXITSTATUS(status)};
}

ProcessResult process_run(const Command *command, Text *output) {
    int stream[2] = {-1, -1};
    int start_fault[2] = {-1, -1};
    const bool piped = pipe2(stream, O_CLOEXEC) == 0 && pipe2(start_fault, O_CLOEXEC) == 0;
    const pid_t child = piped ? fork() : -1;
    if (child == 0) {
        become(command, stream[1]);
        const int32_t cause = errno;
        _exit(write(start_fault[1], &cause, sizeof cause) < 0 ? 126 : 127);
    }
    ProcessResult result = {PROCESS_NOT_STARTED, errno};
    close(stream[1]);
    close(start_fault[1]);
    if (child > 0) result = await(child, command, stream[0], start_fault[0], output);
    close(stream[0]);
    close(start_fault[0]);
    return result;
}
