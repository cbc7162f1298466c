#include "cli/activity.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/map.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/random.h"
#include "report/screen.h"

enum { FRAME_NANOSECONDS = 125000000, NANOSECONDS_A_SECOND = 1000000000, FRAMES_UNSEEN = 2 };
/** A run that ends sooner than this after its first error needs no notice of it. */
enum { SECONDS_BEFORE_NOTICE = 2, SECONDS_BETWEEN_LINES = 5, MOST_NOTICES = 5 };

static const char erase_line[] = "\r\033[K";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_ended = PTHREAD_COND_INITIALIZER;
static pthread_t painter;
static struct {
    bool is_on;
    const char *subject;
    const char *stage;
    uint32_t done;
    uint32_t total;
    Text position;
    double trials_began; ///< 0 until they do.
    Text notices;        ///< The lines that are yet to be printed.
    Map noticed;
} activity;

static bool can_erase_errors(void) {
    const char *kind = getenv("TERM");
    return isatty(STDERR_FILENO) && !(kind && equals(kind, "dumb")) &&
           tcgetpgrp(STDERR_FILENO) == getpgrp();
}

bool terminal_is_ours(void) {
    return isatty(STDOUT_FILENO) && can_erase_errors();
}

/** What reads a pipe may be writing to the same terminal, and its line must not be erased. */
static bool may_draw(void) {
    struct stat output;
    return can_erase_errors() && !(fstat(STDOUT_FILENO, &output) == 0 && S_ISFIFO(output.st_mode));
}

static bool is_in_background(void) {
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

/** The subject is left out where the rest needs its room. */
static void append_state(Text *line, double seconds, size_t width) {
    Text state = {0};
    if (activity.stage && !activity.position.length) text_append(&state, activity.stage);
    text_append(&state, text_string(&activity.position));
    if (activity.total) text_printf(&state, "; %u of %u done", activity.done, activity.total);
    if (seconds >= 2) text_printf(&state, " (%.0f s)", seconds);
    if (!activity.position.length ||
        line->length + strlen(activity.subject) + state.length + 2 <= width)
        text_printf(line, "%s%s", activity.subject, state.length ? ": " : "");
    text_append(line, text_string(&state));
    text_free(&state);
}

static void draw(uint32_t frame, double seconds) {
    // A line that wraps could not be erased.
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    const int width = window.ws_col ? window.ws_col - 1 : 79;
    Text line = {0};
    text_printf(&line, "%c ", "|/-\\"[frame % 4]);
    append_state(&line, seconds, (size_t)width);
    const Screen screen = screen_for(stderr);
    fputs(erase_line, stderr);
    say(&screen, DIM, "%.*s", width, text_string(&line));
    text_free(&line);
}

static void print_state(double seconds) {
    Text line = {0};
    append_state(&line, seconds, SIZE_MAX);
    const Screen screen = screen_for(stderr);
    say(&screen, PLAIN, "lab: %s\n", text_string(&line));
    text_free(&line);
}

static void print_notices(bool has_drawn) {
    if (!activity.notices.length ||
        monotonic_seconds() < activity.trials_began + SECONDS_BEFORE_NOTICE)
        return;
    if (has_drawn) fputs(erase_line, stderr);
    const Screen screen = screen_for(stderr);
    say(&screen, PLAIN, "%s", text_string(&activity.notices));
    text_clear(&activity.notices);
}

static void *paint(void *unused) {
    const double start = monotonic_seconds();
    double next_line = SECONDS_BETWEEN_LINES;
    bool has_drawn = false;
    pthread_mutex_lock(&lock);
    for (uint32_t frame = 0; activity.is_on; frame++) {
        const double seconds = monotonic_seconds() - start;
        print_notices(has_drawn);
        if (frame >= FRAMES_UNSEEN && may_draw()) {
            draw(frame, seconds);
            has_drawn = true;
        } else if (seconds >= next_line && !is_in_background()) {
            print_state(seconds);
            next_line = seconds + SECONDS_BETWEEN_LINES;
        }
        struct timespec due;
        clock_gettime(CLOCK_REALTIME, &due);
        due.tv_sec += (due.tv_nsec + FRAME_NANOSECONDS) / NANOSECONDS_A_SECOND;
        due.tv_nsec = (due.tv_nsec + FRAME_NANOSECONDS) % NANOSECONDS_A_SECOND;
        pthread_cond_timedwait(&has_ended, &lock, &due);
    }
    pthread_mutex_unlock(&lock);
    if (has_drawn) fputs(erase_line, stderr);
    return unused;
}

static void take_stage(const char *stage, uint32_t done, uint32_t total) {
    pthread_mutex_lock(&lock);
    if (total && activity.trials_began == 0) activity.trials_began = monotonic_seconds();
    if (!total) text_clear(&activity.position);
    activity.stage = stage;
    activity.done = done;
    activity.total = total;
    pthread_mutex_unlock(&lock);
}

static void take_position(const char *position) {
    pthread_mutex_lock(&lock);
    text_clear(&activity.position);
    text_append(&activity.position, position);
    pthread_mutex_unlock(&lock);
}

static void take_error(const Finding *finding) {
    const Place *place = finding_headline(finding);
    pthread_mutex_lock(&lock);
    if (activity.is_on && activity.noticed.count < MOST_NOTICES &&
        !(*map_place(&activity.noticed, hash_string(0, finding->message)))++) {
        text_printf(&activity.notices, "lab: found so far: %s:",
                    place && place->file ? place->file : activity.subject);
        if (place && place->line) text_printf(&activity.notices, "%u:", place->line);
        text_printf(&activity.notices, " %s\n", finding->message);
    }
    pthread_mutex_unlock(&lock);
}

void activity_follow(Settings *settings) {
    settings->tell_stage = take_stage;
    settings->tell_position = take_position;
    settings->tell_error = take_error;
}

void activity_begin(const char *subject) {
    const char *quiet = getenv("LAB_QUIET");
    if (quiet && *quiet) return;
    fflush(stdout);
    activity.subject = subject;
    activity.trials_began = 0;
    take_stage(NULL, 0, 0);
    activity.is_on = true;
    if (pthread_create(&painter, NULL, paint, NULL) != 0) activity.is_on = false;
}

void activity_end(void) {
    pthread_mutex_lock(&lock);
    const bool was_on = activity.is_on;
    activity.is_on = false;
    text_free(&activity.notices);
    text_free(&activity.position);
    map_clear(&activity.noticed);
    pthread_cond_signal(&has_ended);
    pthread_mutex_unlock(&lock);
    if (was_on) pthread_join(painter, NULL);
}
