/** @file
 * Writes a litmus test as a PTX kernel named `litmus`.
 */
#ifndef TESTS_LITMUS_EMIT_H
#define TESTS_LITMUS_EMIT_H

#include "litmus.h"

typedef struct {
    uint32_t blocks;
    uint32_t threads; ///< In the fullest block. Spare ones only join the barriers.
} Layout;

Layout litmus_layout(const Litmus *test);

/** The kernel runs the test once. Its parameter points to a `FinalState`, with the initial values
 * in its cells. */
void emit_single(const Litmus *test, Text *ptx);

enum {
    CROWD_WIDTH = 128,   ///< Tries that a block takes part in.
    CROWD_TRIES = 16384, ///< In one launch.
    STRESS_WORDS = 4096,
};

/** The kernel makes CROWD_TRIES tries at once, with each thread of a try in a warp of its own. A
 * block has CROWD_WIDTH threads for each in the layout, and blocks beyond those needed make
 * traffic. Its parameters are:
 * - an array of zeros: CROWD_TRIES words for each slot in use, then STRESS_WORDS more;
 * - an odd 32-bit number, which scatters the tries and varies their timing. */
void emit_crowd(const Litmus *test, Text *ptx);

#endif
