/** @file
 * The model of the runtime has one host, so once a thread has waited for the device, all have. A
 * quick thread could then hide a race between its kernel and that of a slower one. So a thread that
 * is about to wait lets the others go first, until each is asleep or about to wait too. That is
 * only one of the orders in which they could run anyway.
 */
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "standin.h"

/** A thread that computes for long would never let the others go, so patience is counted: in
 * microseconds of the program's processor time, for one wait and for the whole run. */
enum { PATIENCE_EACH = 50000, PATIENCE_IN_ALL = 500000, NAP_NANOSECONDS = 200000 };

static int64_t patience_used;
static _Atomic uint32_t callers;     ///< They sleep until the reply comes, but are not idle.
static _Atomic uint64_t calls_begun; ///< To tell whether a look at the threads is out of date.

static int64_t processor_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static bool is_running(const char *thread) {
    char path[300], status[128] = {0};
    snprintf(path, sizeof path, "/proc/self/task/%s/stat", thread);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const bool is_read = file >= 0 && read(file, status, sizeof status - 1) > 0;
    if (file >= 0) close(file);
    // "12 (name) R ...", or D while the kernel fetches a page for it.
    const char *name_end = is_read ? strrchr(status, ')') : NULL;
    return name_end && (name_end[2] == 'R' || name_end[2] == 'D');
}

static bool others_are_idle(void) {
    const uint64_t calls = calls_begun;
    uint32_t running = callers;
    DIR *threads = opendir("/proc/self/task");
    for (const struct dirent *entry; threads && (entry = readdir(threads));)
        running += entry->d_name[0] != '.' && is_running(entry->d_name);
    if (threads) closedir(threads);
    return running <= 1 && calls == calls_begun;
}

/** The folder has a link for each thread, and two more. */
static bool has_other_threads(void) {
    struct stat folder;
    return stat("/proc/self/task", &folder) == 0 && folder.st_nlink > 3;
}

static bool may_wait(Call call) {
    return call == CALL_DEVICE_WAIT || call == CALL_STREAM_WAIT || call == CALL_EVENT_WAIT ||
           call == CALL_STREAM_QUERY || call == CALL_EVENT_QUERY || call == CALL_COPY ||
           call == CALL_FREE;
}

static void let_others_go_first(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock); // Those who queue here are asleep.
    const int64_t start = processor_time();
    while (patience_used < PATIENCE_IN_ALL && !others_are_idle() &&
           processor_time() - start < PATIENCE_EACH)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    patience_used += processor_time() - start;
    pthread_mutex_unlock(&lock);
}

void standin_begin_call(Call call, Role role) {
    if (role == ROLE_HOST && may_wait(call) && has_other_threads()) let_others_go_first();
    callers++;
    calls_begun++;
}

void standin_end_call(void) {
    callers--;
}
