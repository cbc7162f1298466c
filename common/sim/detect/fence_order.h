/** @file
 * The order among `fence.sc` that a run's atomics leave no doubt of. Private.
 */
#ifndef SIM_DETECT_FENCE_ORDER_H
#define SIM_DETECT_FENCE_ORDER_H

#include "sim/machine.h"

/** Only a kernel with a way to break a chain of releases and acquires can need it. With stale
 * values the fences are in order already: see weak/fences.c. */
HOT bool follows_fence_order(const Sim *sim) {
    const uint32_t both = USES_SEQUENTIAL_FENCE | USES_ONE_WAY_ORDER;
    return (sim->run.uses & both) == both && !sim->run.weak.values;
}

/** A `fence.sc` comes after those that its thread has heard of. */
void fence_order_acquire(Thread *thread, Scope scope);
/** A `fence.sc` that releases `*now` becomes one to be heard of. */
void fence_order_release(const Sim *sim, Thread *thread, Scope scope, Clock **now);
/** The thread makes an atomic or volatile write to a cell, whose list of fences that is. */
void fence_order_write(const Thread *thread, Clock **fences);
bool has_heard_of_fence(const Thread *thread);
/** The thread's read pairs with the latest write to such a cell. */
void fence_order_read(Thread *thread, Clock *fences);

#endif
