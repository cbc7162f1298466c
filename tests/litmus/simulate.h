/** @file
 * The states in which the simulator ends a kernel, by its search or under one schedule.
 */
#ifndef TESTS_LITMUS_SIMULATE_H
#define TESTS_LITMUS_SIMULATE_H

#include "emit.h"
#include "litmus.h"
#include "ptx/module.h"
#include "sim/search.h"

/** A kernel whose first parameter points to a `FinalState`. */
typedef struct {
    PtxModule *module;
    const char *kernel;
    Layout layout;
    FinalState start;
    uint32_t numbers[3]; ///< Its other parameters, if it has them.
} Specimen;

/** The caller destroys the module. */
Specimen specimen_of(const Litmus *test);

/** Zero is the empty one; free `states.items` when done. */
typedef struct {
    FinalStates states;
    bool has_race;        ///< Some run got a race error.
    bool has_race_note;   ///< Some run got a note of two stores of the same value.
    bool has_other_fault; ///< Some run got another error, or did not finish.
    Coverage coverage;    ///< Of the search.
} Seen;

/** Searches, and replays each ending on a fresh simulator. */
Seen see_by_search(const Specimen *specimen);
/** Adds one run to `seen`. */
void see_by_schedule(const Specimen *specimen, Schedule schedule, uint64_t seed, Seen *seen);

#endif
