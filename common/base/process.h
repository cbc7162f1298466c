/** @file
 * Runs another program, with no shell in between.
 */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

typedef struct {
    const char *const *arguments;   ///< Ends in NULL. The first is looked up on PATH.
    const char *folder;             ///< Where it runs; NULL for here.
    const char *const *environment; ///< `NAME=value` settings to add, ending in NULL; or NULL.
    uint32_t timeout_seconds;       ///< 0 for none.
    const char *input;              ///< Its standard input; NULL for none.
    bool drops_errors;              ///< Its standard error is no part of its output.
    size_t output_limit;            ///< 0 for 1 MiB.
} Command;

typedef enum {
    PROCESS_EXITED,      ///< `code` is its exit status.
    PROCESS_SIGNALLED,   ///< `code` is the signal.
    PROCESS_TIMED_OUT,   ///< It was killed, with its children. An interrupt does that too.
    PROCESS_NOT_STARTED, ///< `code` is the errno.
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    int32_t code;
} ProcessResult;

/** Runs `command`, and appends its output and errors to `output`, up to the limit. */
ProcessResult process_run(const Command *command, Text *output);

static inline bool process_succeeded(ProcessResult result) {
    return result.end == PROCESS_EXITED && result.code == 0;
}

/** The path of a program on PATH, to free(); NULL if there is none. */
char *process_find(const char *name);

/** Seconds on a clock that never steps back. */
double monotonic_seconds(void);

#endif
