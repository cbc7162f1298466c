#include "base/leftovers.h"

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

enum { MOST_REMEMBERED = 16, SECONDS_TO_REPORT = 10, ECHO_MILLISECONDS = 500 };

// The signal handler may take no lock, so what it reads is atomic, or is published by an atomic.
static _Atomic pid_t groups[MOST_REMEMBERED];
static struct {
    atomic_bool is_held;
    char path[PATH_MAX];
} folders[MOST_REMEMBERED];
static pthread_mutex_t folders_lock = PTHREAD_MUTEX_INITIALIZER;

static atomic_int interrupt;
static _Atomic int64_t interrupted_at; ///< In milliseconds.

void remember_folder(const char *path) {
    pthread_mutex_lock(&folders_lock);
    uint32_t place = 0;
    while (place < MOST_REMEMBERED && folders[place].is_held) place++;
    if (place < MOST_REMEMBERED && strlen(path) < PATH_MAX) {
        memcpy(folders[place].path, path, strlen(path) + 1);
        folders[place].is_held = true;
    }
    pthread_mutex_unlock(&folders_lock);
}

void forget_folder(const char *path) {
    pthread_mutex_lock(&folders_lock);
    for (uint32_t i = 0; i < MOST_REMEMBERED; i++)
        if (equals(folders[i].path, path)) folders[i].is_held = false;
    pthread_mutex_unlock(&folders_lock);
}

static void replace_group(pid_t old, pid_t group) {
    for (uint32_t i = 0; i < MOST_REMEMBERED; i++) {
        pid_t expected = old;
        if (atomic_compare_exchange_strong(&groups[i], &expected, group)) return;
    }
}

void remember_group(pid_t group) {
    replace_group(0, group);
}

void forget_group(pid_t group) {
    replace_group(group, 0);
}

/** Walking a folder allocates, which a signal handler may not do. */
static void remove_in_child(uint32_t place) {
    const pid_t child = fork();
    if (child > 0) waitpid(child, NULL, 0);
    if (child != 0) return;
    // In this copy of the memory no other thread can be changing the path.
    if (folders[place].is_held)
        execl("/bin/rm", "rm", "-rf", "--", folders[place].path, (char *)NULL);
    _exit(1);
}

static void clear_and_end(int number) {
    for (uint32_t i = 0; i < MOST_REMEMBERED; i++) {
        const pid_t group = groups[i];
        if (group && kill(-group, SIGKILL) == 0) waitpid(group, NULL, 0);
    }
    for (uint32_t i = 0; i < MOST_REMEMBERED; i++)
        if (folders[i].is_held) remove_in_child(i);
    signal(number, SIG_DFL);
    raise(number);
}

void handle_ending_signals(void (*handler)(int)) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction action;
        sigaction(endings[i], NULL, &action);
        if (action.sa_handler != SIG_IGN)
            sigaction(endings[i], &(struct sigaction){.sa_handler = handler}, NULL);
    }
}

void clear_leftovers_on_signal(void) {
    handle_ending_signals(clear_and_end);
}

static void end_overdue(int number) {
    (void)number;
    clear_and_end(interrupt);
}

static void note_interrupt(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const int64_t milliseconds = now.tv_sec * 1000 + now.tv_nsec / 1000000;
    int64_t first = 0;
    if (atomic_compare_exchange_strong(&interrupted_at, &first, milliseconds)) {
        interrupt = number;
        signal(SIGALRM, end_overdue);
        alarm(SECONDS_TO_REPORT);
    } else if (milliseconds - first > ECHO_MILLISECONDS) { // `timeout` sends each signal twice.
        clear_and_end(number);
    }
}

static void replace_interrupt_handler(void (*old)(int), void (*handler)(int)) {
    static const int interrupts[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction action;
        sigaction(interrupts[i], NULL, &action);
        if (action.sa_handler == old)
            sigaction(interrupts[i],
                      &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    }
}

void defer_interrupts(void) {
    replace_interrupt_handler(clear_and_end, note_interrupt);
}

bool is_interrupted(void) {
    return interrupt != 0;
}

void obey_interrupts(void) {
    replace_interrupt_handler(note_interrupt, clear_and_end);
    if (interrupt) clear_and_end(interrupt);
}
