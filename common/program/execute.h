/** @file
 * Runs a built program once, in a process of its own, and serves its runtime calls.
 */
#ifndef PROGRAM_EXECUTE_H
#define PROGRAM_EXECUTE_H

#include "program/input.h"
#include "program/runtime.h"

typedef enum {
    /** It may compute, read files and print. At anything more it is stopped, and the evidence has
     * an `effect`. So has that of a machine that cannot confine it, where it is not started. */
    RUN_REHEARSAL,
    RUN_REAL,
} RunKind;

typedef struct {
    RunKind kind;
    Words arguments;
    Input *input;
    uint64_t host_seconds; ///< How long it may spend in its own code.
    bool drops_errors;     ///< Its standard error is no part of its output.
    RuntimeOptions runtime;
} Execution;

/** Fills in `evidence`, which must be empty, and returns what to give input_close(). */
uint64_t execute(const Execution *execution, Evidence *evidence);

/** Whether this machine can run a rehearsal. */
bool can_confine(void);

#endif
