/** @file
 * Puts the machine's state into the user's terms: lines, threads and variables. Private.
 */
#ifndef SIM_EXPLAIN_DESCRIBE_H
#define SIM_EXPLAIN_DESCRIBE_H

#include "sim/machine.h"

/** The innermost line of the user's own that leads to the instruction. If all of the kernel is a
 * library's, or `instruction` is NULL, that is the host's line that started the operation. */
SourceLine source_line_in(const Sim *sim, const Operation *operation, const Context *context,
                          const Instruction *instruction);

/** Likewise, in the current operation. */
static inline SourceLine source_line_of(const Sim *sim, const Context *context,
                                        const Instruction *instruction) {
    return source_line_in(sim, &LAST(sim->operations), context, instruction);
}

static inline uint32_t site_line(const Sim *sim, const Site *site) {
    return site->instruction ? source_line_of(sim, site->context, site->instruction).line : 0;
}

/** "thread 3 of block 1", or "thread 3" without `with_block`. To free(). */
char *describe_thread(const Sim *sim, uint32_t block, uint32_t thread, bool with_block);
/** Likewise, by the block's place in the grid. */
char *describe_numbered_thread(const Operation *operation, uint32_t block, uint32_t thread,
                               bool with_block);
/** "bins[3]", "queues[0].length", or "count" for a variable of one element. To free(). */
char *describe_cell(const Region *region, int64_t offset, uint32_t size);
/** "reads", "adds atomically". */
const char *describe_action(const Site *site, bool wrote);

void add_place(Finding *finding, SourceLine line, const char *thread, const char *action);
/** Adds the place where the thread is now. */
void add_thread_place(const Sim *sim, Finding *finding, const Thread *thread, const char *action);
/** Adds nothing if the line is not known. */
void add_allocation_place(Finding *finding, HostLine line);
/** Takes over the finding. */
void report_finding(Sim *sim, Finding finding);

/** Ends the launch, unless it has ended already. */
Stop end_launch(Sim *sim, LaunchEnd end);
/** Ends the launch as refused, at the thread's line if there is a thread. Frees `message`. */
Stop refuse_launch(Sim *sim, const Thread *thread, char *message);
/** Likewise, for passing a limit. */
Stop refuse_at_limit(Sim *sim, const Thread *thread, Limit limit);

#endif
