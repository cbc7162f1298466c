/** @file
 * Two ways to spare a whole program's operations work that could show nothing. Private.
 */
#ifndef SIM_SHORTCUTS_SHORTCUTS_H
#define SIM_SHORTCUTS_SHORTCUTS_H

#include "sim/machine.h"

// claims.c
/** Whether a pending operation's claim overlaps the range, and one of the two writes. */
bool meets_claim(const Sim *sim, const Region *region, Reach reach, bool writes);
/** Checks the current operation's access against the claims, and adds its own if ranges are on. */
void claim_range(Sim *sim, Region *region, Reach reach, bool writes);
/** For the launch that has just run. */
void claim_launch(Sim *sim);

// repeats.c
/** The launch, as it last ran; NULL if it is not to be remembered. */
Repeat *repeat_for(Sim *sim, const SimLaunch *launch);
/** True if that is sure to happen again, and has been made to. */
bool repeat_launch(Sim *sim, Repeat *repeat);
void remember_launch(Sim *sim, Repeat *repeat, bool is_proven);
/** For one whose run cannot stand for another. */
void forget_launch(Repeat *repeat);
void repeats_free(Sim *sim);

#endif
