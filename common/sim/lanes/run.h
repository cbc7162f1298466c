/** @file
 * The way into the whole-warp engine. Private.
 */
#ifndef SIM_LANES_RUN_H
#define SIM_LANES_RUN_H

#include "sim/machine.h"

/** Runs the launch that has been set up. False, with nothing changed, unless it has shown that the
 * launch has no fault and the same result in any order. */
bool run_by_warps(Sim *sim);

#endif
