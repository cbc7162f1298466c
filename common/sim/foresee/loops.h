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
 * With `is_alone`, no other thread is taken to write anything. */
LoopOutlook foresee_loops(Sim *sim, const Thread *thread, bool is_alone, uint64_t instructions,
                          int64_t budget);
/** Whether all the grid's threads together run more than `instructions`, whatever memory holds, in
 * the kernel's loops that `model` is in, or in any of them if that is NULL. It never says
 * LOOP_ENDLESS. */
LoopOutlook foresee_grid(Sim *sim, const Thread *model, uint64_t instructions, int64_t budget);

#endif
