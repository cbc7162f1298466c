/** @file
 * The one way in which the scheduler decides anything. Private.
 *
 * A schedule only proposes: the order of the blocks, each random draw, who takes the next turn and
 * for how many accesses. choose() numbers these decisions as they come. Where the path that is
 * being followed has a choice of that number it takes that one, and otherwise the proposal. So a
 * recorded path replays a run, and a path of two or three choices steers one somewhere new.
 * In a launch with a Route only the steps of its cast are numbered, so that the path is short.
 */
#ifndef SIM_SCHED_CHOICE_H
#define SIM_SCHED_CHOICE_H

#include "sim/machine.h"

uint64_t choose_on_path(Sim *sim, uint64_t count, uint64_t proposal);

/** One of the numbers below `count`. */
HOT uint64_t choose(Sim *sim, uint64_t count, uint64_t proposal) {
    return RARELY(sim->sched.is_on_path) ? choose_on_path(sim, count, proposal) : proposal;
}

/** Likewise, with a seeded random proposal. */
HOT uint32_t choose_any(Sim *sim, uint32_t count) {
    return (uint32_t)choose(sim, count, random_below(&sim->sched.random, count));
}

#endif
