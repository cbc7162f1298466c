/** @file
 * Gathers a launch's profile. Call these only if `SimOptions.profile` is set. Private.
 */
#ifndef SIM_COUNT_LINES_H
#define SIM_COUNT_LINES_H

#include "sim/count/count.h"

/** What the warps have spent on one instruction, in one context. */
struct InstructionCost {
    uint64_t runs, lanes;
    double busy;
};

/** What one site has cost in this launch. */
struct SiteCost {
    const Site *site;
    LineProfile line; ///< But for its place, and for `share` and `costliest`.
    double busy[RESOURCE_COUNT];
    WarpSample costliest[MEMORY_SPACE_COUNT];
    uint32_t line_number; ///< Among the launch's lines that have atomics, from 1.
};

SiteCost *site_cost(Sim *sim, Site *site);
/** One for each instruction of the context's function. */
InstructionCost *instruction_costs(Sim *sim, Context *context);
void profile_request(Sim *sim, SiteCost *cost, const WarpAccess *access,
                     const WarpRequest *request);
/** Forgets what has been gathered since the launch began. */
void profile_restart(Sim *sim);
/** Adds the launch to the profile. */
void profile_end_launch(Sim *sim);
/** Likewise, for one that is the same as that earlier one. */
void profile_repeat_launch(Sim *sim, uint32_t earlier);

#endif
