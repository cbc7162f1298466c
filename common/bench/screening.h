/** @file
 * Decides whether a student's file is safe to launch on a real card. A kernel that hangs there can
 * take the display, or other people's jobs, with it.
 */
#ifndef BENCH_SCREENING_H
#define BENCH_SCREENING_H

#include "check/result.h"

/** From best to worst. */
typedef enum {
    SCREEN_PASSED,
    SCREEN_UNFINISHED, ///< It fails some item, but only by its answers or costs.
    SCREEN_RACY,
    /** It passes no item, so its check may have stopped before a worse fault. Never launched. */
    SCREEN_NO_POINTS,
    SCREEN_UNSAFE,   ///< It hangs, strays outside its memory, or does not compile. Never launched.
    SCREEN_UNJUDGED, ///< The simulator could not judge all of it. Never launched.
} Screening;

/** For SCREEN_UNSAFE it appends the kind and message of the finding to `reason`. */
Screening screen_result(const Result *result, Text *reason);

#endif
