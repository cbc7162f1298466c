/** @file
 * Two accesses that race: whether programmers accept that, and if not, why it is a race. Private.
 */
#ifndef SIM_EXPLAIN_PAIR_H
#define SIM_EXPLAIN_PAIR_H

#include "sim/detect/race.h"

/** The access that is being made, and an earlier one that nothing orders before it. */
typedef struct {
    const Access *access;
    Record record;
    const Site *earlier;
    bool earlier_wrote;
    bool same_block;
} RacingPair;

/** Whether only an acquire is missing: the later thread has been handed the order, and not taken
 * it.
 */
static inline bool lacks_only_acquire(const RacingPair *pair) {
    const Ordering *ordering = &pair->access->thread->detect.ordering;
    return clock_knows(pair->access->sim, ordering->pending[FOR_DEVICE], pair->record) ||
           clock_knows(pair->access->sim, ordering->pending[FOR_BLOCK], pair->record);
}

// idioms.c
/** What the two sites are, as far as one instance can tell. */
typedef enum {
    EXCUSE_NONE,
    EXCUSE_SAME_VALUE,
    EXCUSE_VOLATILE_DATA, ///< A volatile read stands in for the acquire.
    EXCUSE_FENCED_FLAG,   ///< A volatile flag, written after a fence.
    EXCUSE_BARE_FLAG,     ///< One with no fence. It is harmless only if it guards no data.
    EXCUSE_IN_PLACE,      ///< See toolkit.c.
    EXCUSE_CAS_GUESS,     ///< Known only once the launch is over.
} Excuse;

Excuse excuse_for(const RacingPair *pair, Earlier earlier);
/** Makes the finding a note of that idiom. */
void excuse_finding(Finding *finding, Excuse excuse);

// cause.c
/** The signal that the earlier thread sent after its access, at an address where the later thread
 * has listened; NULL if there is none. */
const Signal *signal_between(const RacingPair *pair);
/** Fills in the finding's `cause` and `blame`, and makes it a scope race if it is one. */
void name_cause(const RacingPair *pair, Finding *finding);

#endif
