/** @file
 * The state of the simulated device. Private to this folder and those in it.
 *
 * Sim, Run, Thread and Site hold what every part needs. Each part keeps the rest in a member named
 * after its folder, and declares that in its own state.h.
 */
#ifndef SIM_MACHINE_H
#define SIM_MACHINE_H

#include "sim/count/state.h"
#include "sim/detect/state.h"
#include "sim/exec/state.h"
#include "sim/explain/state.h"
#include "sim/sched/state.h"
#include "sim/shortcuts/state.h"
#include "sim/weak/state.h"

enum { WARPS_PER_BLOCK = SIM_THREADS_PER_BLOCK / SIM_WARP_SIZE, SITE_BITS = 20 };

/** For what runs at every access. Inlined, it is compiled once for each kind of access. */
#define HOT static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name that is declared here.
#define FOR_EACH_LANE(lane, mask)                                                                  \
    for (uint32_t lanes_left = (mask), lane = 0;                                                   \
         lanes_left && (lane = (uint32_t)__builtin_ctz(lanes_left), true);                         \
         lanes_left &= lanes_left - 1)
// NOLINTEND(bugprone-macro-parentheses)

/** An instruction together with the calls that lead to it; or one kind of access by the host. */
struct Site {
    uint32_t id;
    uint8_t strength; ///< A Strength, copied here for the race detector, like `scope` and `size`.
    uint8_t scope;
    uint8_t size;
    uint8_t
        grain; ///< The bytes that are atomic together: one element of a packed or vector access.
    bool is_toolkits; ///< No line of the user's device code leads there. See explain/toolkit.c.
    bool is_cached;   ///< It answers for a load through the read-only cache.
    const Instruction *instruction; ///< NULL for the host.
    Context *context;
    Region *region;   ///< Where its last global access went.
    Context *callees; ///< A list.
    /** A bit for each value that a thread has polled here through a long pause of another. */
    uint32_t outwaited_values;
    SiteCost *cost; ///< While a launch is profiled.
    SiteHabits detect;
    SiteRaces explain;
};

struct Thread {
    const Instruction *pc;
    Context *context;
    Stack *stack; ///< NULL before its first turn and after its last.
    Block *block;
    uint32_t frame;     ///< The offset of slot 0 in the stack.
    uint32_t index;     ///< In its block.
    uint32_t warp_mask; ///< Of the warp operation that it waits at.
    ThreadOrder detect;
    ThreadTurns sched;
    ThreadCounts count;
    ThreadSignals explain;
    ThreadHistory weak;
};

typedef struct BlockAsync BlockAsync;

/** A resident block. */
struct Block {
    uint32_t serial;       ///< Numbers all blocks of all operations from 1, in order of starting.
    uint32_t tick;         ///< Stamps its accesses; every synchronisation in the block advances it.
    uint32_t barrier_tick; ///< Accesses stamped lower came before its latest barrier.
    bool has_early_leavers;
    uint32_t live;
    uint32_t at_barrier;
    uint32_t index[3];
    uint32_t place; ///< Among the resident ones.
    Signals heard;  ///< In global memory, by any of its threads.
    uint64_t turn;  ///< How many of its launch started before it.
    uint64_t instructions;
    uint64_t accesses[MOST_COUNTERS];
    Warp warps[WARPS_PER_BLOCK];
    Thread *threads;
    Region *shared;
    Guess *guesses;
    BlockAsync *async; ///< NULL until it makes an asynchronous copy or an mbarrier.
};

/** A launch, a copy, or the host's own accesses. */
typedef struct {
    const char *actor;
    const char *advice_with_later; ///< See sim_advise().
    const char *advice_with_earlier;
    HostLine origin;
    const PtxFunction *kernel; ///< NULL for the host.
    Dim3 grid;
    Dim3 block;
} Operation;

/** The launch that is running. */
typedef struct {
    SimLaunch launch;
    Context *root;
    uint32_t uses; ///< The kernel's, at hand.
    uint32_t block_threads;
    uint32_t warp_count;
    uint64_t block_count;
    uint64_t instructions;
    bool is_over;
    bool is_unwatched; ///< Races are no longer looked for.
    bool has_stalled;  ///< Run all at once for a profile, its warps only waited.
    bool has_met_host; ///< The host has touched its memory while this launch was paused.
    LaunchEnd end;
    RunLayout exec;
    Residency sched;
    RunCounts count;
    WeakMemory weak;
} Run;

struct Sim {
    const PtxModule *module;
    SimOptions options;
    Arena arena;
    VECTOR(Operation) operations;
    Run run;
    Block host_block; ///< To the detectors, the host is one block of one thread.
    Thread host_thread;
    Interpreter exec;
    Chooser sched;
    Detector detect;
    Counters count;
    Explainer explain;
    Savings shortcuts;
};

/** Why a thread's turn ended. */
typedef enum {
    STOP_NONE,    ///< It has not.
    STOP_TURN_UP, ///< It has used the accesses of its turn.
    STOP_LAPS_UP, ///< It has used the backward jumps of its turn, or run long in calls.
    STOP_POLLING,
    STOP_WAITING,
    STOP_ENDED,   ///< It, or the whole launch, has.
    STOP_TAINTED, ///< Within a turn only: it has just come to hold an undefined value.
} Stop;

static inline uint64_t *frame_slots(const Thread *thread) {
    return (uint64_t *)(void *)(thread->stack->bytes + thread->frame);
}

/** The bytes from slot 0 to the end of a function's frame. */
static inline uint32_t frame_size_above(const PtxFunction *function) {
    return (function->slots.count + 1) / 2 * 16;
}

static inline Warp *warp_of(const Thread *thread) {
    return &thread->block->warps[thread->index / SIM_WARP_SIZE];
}

static inline uint32_t lane_bit(const Thread *thread) {
    return 1U << thread->index % SIM_WARP_SIZE;
}

/** The site of the instruction that the thread is at. */
static inline Site *current_site(const Thread *thread) {
    return &thread->context->sites[thread->pc->site];
}

/** Where in the frame a load's result goes, or a store's data comes from. */
static inline int64_t data_offset(const Instruction *instruction) {
    if (instruction->flags & FLAG_VECTOR) return instruction->vector;
    return 8 * (int64_t)(instruction->opcode == OP_STORE ? instruction->b : instruction->d);
}

static inline BlockLog *log_of(const Sim *sim, uint32_t serial) {
    return &sim->detect.blocks.items[serial];
}

/** Counted through the grid, as in a Stage. */
static inline uint64_t record_number(const Sim *sim, uint32_t serial, uint32_t index) {
    return (uint64_t)log_of(sim, serial)->number * sim->run.block_threads + index;
}

static inline uint64_t number_in_grid(const Sim *sim, const Thread *thread) {
    return record_number(sim, thread->block->serial, thread->index);
}

static inline uint64_t load_bytes(const uint8_t *bytes, uint32_t size) {
    uint64_t value = 0;
    if (size == 4)
        __builtin_memcpy(&value, bytes, 4);
    else if (size >= 8)
        __builtin_memcpy(&value, bytes, 8);
    else if (size == 2)
        __builtin_memcpy(&value, bytes, 2);
    else
        value = *bytes;
    return value;
}

static inline void store_bytes(uint8_t *bytes, uint64_t value, uint32_t size) {
    if (size == 4)
        __builtin_memcpy(bytes, &value, 4);
    else if (size == 8)
        __builtin_memcpy(bytes, &value, 8);
    else if (size == 2)
        __builtin_memcpy(bytes, &value, 2);
    else
        *bytes = (uint8_t)value;
}

#endif
