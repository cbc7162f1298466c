/** @file
 * An access in a launch that keeps older values: before it is made, and after. Private.
 */
#ifndef SIM_WEAK_SIGHT_H
#define SIM_WEAK_SIGHT_H

#include "sim/weak/weak.h"

typedef struct {
    Intent intent;
    uint32_t lag;
    bool is_watched;
    bool is_step;                        ///< Of a route's cast.
    uint8_t older[2 * sizeof(uint64_t)]; ///< With a lag, it works on these in place of memory.
} Sight;

/** Decides what the access sees. False if it must wait for its thread's next turn. */
bool sight_begin(Sim *sim, Sight *sight, uint32_t *turn);
void sight_end(const Sight *sight, Access access);
/** For the fence that the thread is at; false as for sight_begin(). */
bool pass_weak_fence(Sim *sim, Thread *thread, uint32_t *turn);

#endif
