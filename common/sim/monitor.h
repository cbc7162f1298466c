/** @file
 * How a simulator's owner follows it while it runs, stops it, and shares memory out among several.
 */
#ifndef SIM_MONITOR_H
#define SIM_MONITOR_H

#include "finding/finding.h"

/** How far a launch has come. */
typedef struct {
    const char *kernel;
    uint64_t blocks_ended;
    uint64_t block_count;
    uint64_t work; ///< Since the last pulse, in instructions. It is the same on any machine.
    bool is_first; ///< Of its launch.
    const char *loop_file; ///< Where a thread goes round, if none has ended for long; else NULL.
    uint32_t loop_line;
} Pulse;

/** Put it first in a larger structure to keep more with it. */
typedef struct SimMonitor SimMonitor;
struct SimMonitor {
    /** As a launch starts, every million instructions or so, and as it ends. False ends it as
     * LAUNCH_STOPPED. */
    bool (*take_pulse)(SimMonitor *monitor, const Pulse *pulse);
    /** Before a pulse, for errors that nothing later can excuse. It may see one many times. */
    void (*see_error)(SimMonitor *monitor, const Finding *finding);
    /** The simulator is about to hold up to this much memory in all, or 0 when it is destroyed.
     * This may wait until there is room. */
    void (*claim_memory)(SimMonitor *monitor, uint64_t bytes);
    /** It will stop the run after a certain amount of work, so that must be told exactly. */
    bool has_deadline;
};

#endif
