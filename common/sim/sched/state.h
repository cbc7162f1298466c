/** @file
 * The scheduler's share of the machine: who is resident, who can run, and who only polls. Private.
 */
#ifndef SIM_SCHED_STATE_H
#define SIM_SCHED_STATE_H

#include "base/random.h"
#include "sim/exec/state.h"
#include "sim/foresee/sample.h"

typedef struct Block Block;
typedef struct Director Director;
typedef struct Thread Thread;

enum { REMEMBERED_POLLS = 4 };

/** What a thread needs only once it polls. */
typedef struct {
    uint32_t recent[REMEMBERED_POLLS]; ///< Hashes of reads that changed nothing.
    uint32_t count;
    uint32_t size;
    const uint8_t *bytes; ///< While it is parked: where it looked, and what it saw.
    uint64_t value;
    uint32_t operand; ///< The phase that it waits for, at an mbarrier.
    bool has_written; ///< What was there already, as a CAS that succeeds may.
    const Site *site;
    const Region *region;
    uint64_t progress; ///< The launch's count then.
} Polling;

/** A sleep just before a compare-and-swap. See naps.c. */
typedef struct {
    uint8_t swaps_left; ///< By other threads, until it wakes anyway. 0 while it is awake.
    bool has_word_left; ///< The value that it expects.
} Nap;

typedef struct {
    bool is_before_event; ///< It stopped just before an access or a backward jump.
    bool is_before_access;
    bool is_member; ///< Of a route's cast.
    Nap nap;
    Polling polling;
} ThreadTurns;

/** Sets of lanes. */
typedef struct {
    uint32_t live;
    uint32_t runnable;
    uint32_t parked;  ///< Runnable, but not worth running until the memory that they poll changes.
    uint32_t waiting; ///< At a warp operation.
} Warp;

/** How far a launch has come along its route. See guided.c. */
typedef struct {
    Thread *members[MOST_CAST]; ///< NULL before its block starts, and once that has gone.
    Thread *current;            ///< The one that took the latest step.
    uint32_t started;           ///< A bit for each.
    bool is_open;
    bool is_over;
    bool is_partial; ///< Some order of the cast was beyond a route's reach.
    uint64_t extra_turns;
    uint64_t interludes; ///< Times that no member could go.
} Guidance;

typedef struct {
    Schedule schedule;
    Guidance guidance;
    Director *director; ///< NULL outside a search.
    VECTOR(Block *) resident;
    VECTOR(Block *) spare_blocks;
    uint64_t progress; ///< Counts changes to memory, and threads that start or end.
    uint64_t started;  ///< Blocks of a hard case.
    uint64_t exits;
    uint64_t polls;
    uint64_t blocks_ended;
    uint64_t idle_polling; ///< Instructions that were spent on what may turn out to be a hang.
    uint64_t work_told;    ///< To the monitor.
    BlockSample sample;
    uint32_t lockstep_lanes; ///< The lanes that are taking one step together, or 0.
    bool atomic_ends_turn;
    bool has_signalled_host; ///< In the current turn.
} Residency;

/** How far the simulator has come along its path of choices. See choice.h. */
typedef struct {
    Random random;
    const Path *follow;
    Path *record;
    bool is_on_path; ///< Every turn and every draw of the schedule is a choice on those.
    uint64_t choices_made;
    uint32_t followed;
    uint32_t long_waits;     ///< See hardship.c.
    uint32_t repeated_waits; ///< Likewise, at a loop that has had one with other values.
} Chooser;

#endif
