/** @file
 * The parts of a launch: blocks, the schedule, and telling a hang from a long run. Private.
 */
#ifndef SIM_SCHED_LAUNCH_H
#define SIM_SCHED_LAUNCH_H

#include "sim/machine.h"

// blocks.c
/** Adds the block with this place in the grid to those resident. */
void block_start(Sim *sim, uint64_t number);
/** Takes those that have ended, or `all`, from the resident ones. */
void blocks_retire(Sim *sim, bool all);
void blocks_free_spare(Sim *sim);
/** Gives the current operation another block, and returns its serial. */
uint32_t log_block(Sim *sim, uint64_t number);

// guided.c: for a launch with a route, as a block starts and as it is retired.
void cast_block(Run *run, Block *block, uint64_t number);
void dismiss_block(Run *run, const Block *block);

// schedule.c
/** Runs the launch until it is over. */
void run_schedule(Sim *sim);

// hang.c
/** Runs all resident threads a little. True if each is then waiting, or is back in a state that it
 * was in before, with no memory changed: nothing can ever happen again. */
bool prove_hang(Sim *sim);

/** A wait whose loop keeps a count never repeats a state. After this much, it is a hang. */
enum { POLLING_INSTRUCTIONS = 50000000 };

typedef enum { HANG_PROVEN, HANG_POLLING, HANG_OVER_BUDGET } HangEvidence;

/** Where the condition is written of the loop with this backward jump. */
SourceLine line_of_loop(const Sim *sim, const Context *context, const Instruction *back);
/** Likewise, of the tightest loop that the thread is in; or else where the thread is. */
SourceLine line_of_thread_loop(const Sim *sim, const Thread *thread);
void report_hang(Sim *sim, HangEvidence evidence, uint64_t blocks_not_started);
/** For when every live thread waits at a barrier or a warp operation. */
void report_deadlock(Sim *sim);

#endif
