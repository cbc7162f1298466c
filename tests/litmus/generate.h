/** @file
 * Makes litmus tests at random.
 */
#ifndef TESTS_LITMUS_GENERATE_H
#define TESTS_LITMUS_GENERATE_H

#include "litmus.h"

/** Two to four threads, on two or three cells that start at 0. */
Litmus generate_litmus(uint64_t seed);

#endif
