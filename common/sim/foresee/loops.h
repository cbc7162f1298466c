/** @file
 * Proves that a loop never ends, or cannot end within the limit on instructions. Private.
 */
#ifndef SIM_FORESEE_LOOPS_H
#define SIM_FORESEE_LOOPS_H

#include "sim/machine.h"

typedef enum { LOOP_MAY_END, LOOP_TOO_LONG, LOOP_ENDLESS } LoopFate;

typedef struct {
    LoopFate fate;
    const Context *context;  ///< These two are for a loop that may not end in time.
    const Instruction *back; ///< Its backward jump.
} LoopOutlook;

/** Of the loops that the thread is in, with `instructions` left. `budget` bounds the proof's steps.
 */
LoopOutlook foresee_loops(Sim *sim, const Thread *thread, uint64_t instructions, int64_t budget);
/** Likewise, for the thread with this number in the grid, from the start of the kernel, whatever
 * memory holds. It tries the kernel's loops that `model` is in, and never says LOOP_ENDLESS.
 * It takes its steps from `*budget`. */
LoopOutlook foresee_from_start(Sim *sim, const Thread *model, uint64_t number,
                               uint64_t instructions, int64_t *budget);

#endif
