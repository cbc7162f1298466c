/** @file
 * What a litmus test can do with no stale values. Any other state that it ends in is weak.
 */
#ifndef TESTS_LITMUS_INTERLEAVE_H
#define TESTS_LITMUS_INTERLEAVE_H

#include "litmus.h"

FinalStates interleaved_states(const Litmus *test);

#endif
