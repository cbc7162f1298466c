/** @file
 * A whole program as a subject for the judge.
 */
#ifndef PROGRAM_PROGRAM_H
#define PROGRAM_PROGRAM_H

#include "judge/judge.h"

enum { DEFAULT_HOST_SECONDS = 60, DEFAULT_CALL_LIMIT = 1000000 };

typedef struct {
    Recipe recipe;
    Words arguments; ///< The program's own.
    uint64_t host_seconds;
    uint64_t call_limit;
} ProgramRequest;

/** Fills in `result` but for its replay command, and returns as judge() does. The program reads our
 * standard input, and has its effects once. */
bool judge_program(const ProgramRequest *request, const Settings *settings, Result *result,
                   Text *problem);

#endif
