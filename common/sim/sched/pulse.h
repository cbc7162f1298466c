/** @file
 * Tells the monitor how a launch is doing, and ends the launch early if that is wanted. Private.
 */
#ifndef SIM_SCHED_PULSE_H
#define SIM_SCHED_PULSE_H

#include "sim/machine.h"

/** Once `sim->run` is set up. False if the launch has been ended, as for pulse_launch(). */
bool pulse_first(Sim *sim);
/** Call it between turns or blocks, about every million instructions. It reads `run.instructions`
 * and `run.sched.blocks_ended`. False if the launch is over: the user has interrupted, memory has
 * run out, or the monitor has seen enough. `long_loop` is zero unless no thread has ended for long.
 */
bool pulse_launch(Sim *sim, SourceLine long_loop);
/** Likewise, for an engine that counts in steps, and may yet give the launch up. */
bool pulse_tentatively(Sim *sim, uint64_t steps, uint64_t steps_before);
/** Once the launch is over. */
void pulse_last(Sim *sim);

#endif
