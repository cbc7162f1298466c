#include "program/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cudart/protocol.h"

enum { CHUNK_BYTES = 1 << 16, MOST_INHERITED = 16, HIGHEST_DESCRIPTOR = 1023 };

static InputKind kind_of_input(void) {
    struct stat status;
    // Output is held back until the end, so nobody at a terminal could see a prompt to answer.
    if (fstat(STDIN_FILENO, &status) != 0 || isatty(STDIN_FILENO)) return INPUT_EMPTY;
    return S_ISREG(status.st_mode)    ? INPUT_FILE
           : S_ISFIFO(status.st_mode) ? INPUT_PIPE
           : S_ISSOCK(status.st_mode) ? INPUT_SOCKET
                                      : INPUT_DEVICE;
}

void input_open(Input *input) {
    *input = (Input){.kind = kind_of_input(), .lock = PTHREAD_MUTEX_INITIALIZER};
    if (input->kind == INPUT_FILE) input->start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    for (int32_t number = FIRST_FREE_DESCRIPTOR; number <= HIGHEST_DESCRIPTOR; number++)
        if (input->inherited.count < MOST_INHERITED && fcntl(number, F_GETFD) == 0)
            PUSH(input->inherited, number);
}

/** Removes bytes that have been seen from the stream, up to `end`. */
static void take(Input *input, size_t end) {
    char chunk[CHUNK_BYTES];
    while (input->taken < end) {
        const ssize_t size = read(STDIN_FILENO, chunk, MIN(end - input->taken, sizeof chunk));
        if (size < 0 && errno == EINTR) continue;
        input->taken = size > 0 ? input->taken + (size_t)size : end;
    }
}

/** Copies what is waiting in a pipe, and leaves it there. */
static ssize_t peek_pipe(char *chunk) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return -1;
    ssize_t size = tee(STDIN_FILENO, ends[1], CHUNK_BYTES, SPLICE_F_NONBLOCK);
    const int cause = errno;
    if (size > 0) size = read(ends[0], chunk, (size_t)size);
    close(ends[0]);
    close(ends[1]);
    errno = cause;
    return size;
}

static void look_further(Input *input) {
    take(input, input->seen.length);
    char chunk[CHUNK_BYTES];
    const ssize_t size = input->kind == INPUT_PIPE
                             ? peek_pipe(chunk)
                             : recv(STDIN_FILENO, chunk, sizeof chunk, MSG_PEEK | MSG_DONTWAIT);
    if (size > 0) text_append_bytes(&input->seen, chunk, (size_t)size);
    input->has_ended = size == 0 || (size < 0 && errno != EINTR && errno != EAGAIN);
}

void input_close(Input *input, uint64_t used) {
    if (input->kind == INPUT_FILE) lseek(STDIN_FILENO, (off_t)used, SEEK_SET);
    if (input->kind >= INPUT_PIPE) take(input, used);
    text_free(&input->seen);
    free(input->inherited.items);
}

Feed feed_open(Input *input) {
    Feed feed = {input, -1, -1, 0};
    int ends[2];
    if (input->text) {
        feed.theirs = file_in_memory(input->text);
    } else if (input->kind == INPUT_EMPTY) {
        feed.theirs = open("/dev/null", O_RDONLY | O_CLOEXEC);
    } else if (input->kind == INPUT_DEVICE) {
        feed.theirs = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    } else if (input->kind == INPUT_FILE) {
        feed.theirs = open("/proc/self/fd/0", O_RDONLY | O_CLOEXEC);
        if (feed.theirs >= 0) lseek(feed.theirs, input->start, SEEK_SET);
    } else if (pipe2(ends, O_CLOEXEC) == 0) {
        feed = (Feed){input, ends[0], ends[1], 0};
        fcntl(feed.ours, F_SETFL, O_NONBLOCK);
    }
    return feed;
}

static size_t unread_bytes(const Feed *feed) {
    int count = 0;
    return ioctl(feed->theirs, FIONREAD, &count) == 0 ? (size_t)count : 0;
}

bool feed_more(Feed *feed) {
    if (feed->ours < 0) return false;
    Input *input = feed->input;
    const size_t used = feed->sent - unread_bytes(feed);
    pthread_mutex_lock(&input->lock);
    // Looking further takes what lies before, so it waits until the program has read all of that.
    if (used == input->seen.length && !input->has_ended) look_further(input);
    if (feed->sent < input->seen.length) {
        const ssize_t sent =
            write(feed->ours, input->seen.data + feed->sent, input->seen.length - feed->sent);
        feed->sent += sent > 0 ? (size_t)sent : 0;
    } else if (input->has_ended) {
        close(feed->ours);
        feed->ours = -1;
    }
    pthread_mutex_unlock(&input->lock);
    return feed->sent > 0;
}

uint64_t feed_close(Feed *feed) {
    const uint64_t used = feed->input->kind == INPUT_FILE
                              ? (uint64_t)lseek(feed->theirs, 0, SEEK_CUR)
                          : feed->sent ? feed->sent - unread_bytes(feed)
                                       : 0;
    if (feed->ours >= 0) close(feed->ours);
    if (feed->theirs >= 0) close(feed->theirs);
    return used;
}
