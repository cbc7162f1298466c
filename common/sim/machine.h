/** @file
 * The state of the simulated device. Private to this folder.
 */
#ifndef SIM_MACHINE_H
#define SIM_MACHINE_H

#include "base/random.h"
#include "ptx/module.h"
#include "sim/clock.h"
#include "sim/sim.h"

typedef struct Context Context;
typedef struct Block Block;
typedef struct ShadowPage ShadowPage;
typedef struct Race Race;
typedef struct Trace Trace;
typedef struct HeatCount HeatCount;

enum {
    WARPS_PER_BLOCK = SIM_THREADS_PER_BLOCK / SIM_WARP_SIZE,
    SITE_BITS = 20,
    /** Threads count their accesses to all shared memory, all global memory, and each buffer. */
    COUNTER_SHARED = 0,
    COUNTER_GLOBAL = 1,
    MOST_COUNTERS = 16,
    NEVER_WRITTEN = 255, ///< In `Region.undefined`; other values but 0 number an Origin.
};

/** For what runs at every access. Inlined, it is compiled once for each kind of access. */
#define HOT static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name that is declared here.
#define FOR_EACH_LANE(lane, mask)                                                                  \
    for (uint32_t lanes_left = (mask), lane = 0;                                                   \
         lanes_left && (lane = (uint32_t)__builtin_ctz(lanes_left), true);                         \
         lanes_left &= lanes_left - 1)
// NOLINTEND(bugprone-macro-parentheses)

/** A buffer, a variable, or one block's copy of a shared variable. */
typedef struct {
    uint64_t address;
    uint64_t size;
    uint8_t *bytes;
    uint8_t *undefined; ///< For each byte, why it has no value, or 0. NULL if all have one.
    ShadowPage *shadow;
    const char *name;
    uint32_t element_size;
    uint32_t counter; ///< Its index in `Thread.accesses`; 0 until a launch touches it.
    Tally *tally;
    HostLine origin;
    bool is_shared;
    bool is_buffer;
    bool is_read_only;
    bool is_system_shared;
    bool needs_order; ///< Even atomics on it race unless they are ordered.
    bool is_borrowed; ///< `bytes` belongs to the host.
    bool is_freed;
} Region;

/** An instruction together with the calls that lead to it; or one kind of access by the host. */
typedef struct {
    uint32_t id;
    uint8_t strength; ///< A Strength, copied here for the race detector, like `scope` and `size`.
    uint8_t scope;
    uint8_t size;
    bool seeds_cas; ///< A value that it loaded was the one that the thread's next CAS expected.
    bool is_reread; ///< After it, the thread came back to the address with something else.
    bool is_unconfirmed; ///< A thread has gone on with what it loaded, and made no CAS there.
    const Instruction *instruction; ///< NULL for the host.
    Context *context;
    Region *region;   ///< Where its last global access went.
    Context *callees; ///< A list.
    Race *races;      ///< A list of those in which it is the later access.
} Site;

/** A function together with the calls that lead to it. Recursion goes back to the first entry. */
struct Context {
    const PtxFunction *function;
    Context *caller;
    const Instruction *call;
    Context *next_callee;
    Site *sites;
};

typedef struct {
    const Instruction *call;
    Context *context;
    uint32_t frame;
} Caller;

/** A thread's frames, one after another. A local address holds an offset into `bytes`. */
typedef struct Stack {
    uint8_t *bytes;
    uint8_t *taint; ///< Like `Region.undefined`; NULL until the thread holds an undefined value.
    uint32_t capacity;
    VECTOR(Caller) callers;
    struct Stack *next_spare;
} Stack;

/** An atomic or volatile write, which may have been meant to tell other threads something. */
typedef struct {
    uint32_t tick;
    uint32_t site;
} Signal;

/** Indexes clocks that come in two scopes. */
enum { FOR_BLOCK, FOR_DEVICE, REACH_COUNT };

/** The clocks that carry order to and from a thread. See order.c. */
typedef struct {
    Clock *known;               ///< All that is ordered before it, barriers of its own block aside.
    Clock *fenced[REACH_COUNT]; ///< What its flag writes hand to its own block, and to anyone.
    Clock *sequential[REACH_COUNT]; ///< The part of that which came from `fence.sc`.
    Clock *pending[REACH_COUNT];    ///< What its flag reads were handed, for a fence to acquire.
    uint8_t fence_scope;            ///< The widest Scope with which it has released.
    bool acquired_too_narrowly;
    Signal signal;             ///< Its latest.
    uint32_t heard_at;         ///< The site of its latest flag read, or 0.
    uint64_t read_since_fence; ///< The address of its latest volatile read after a fence.
} Ordering;

/** A read that a CAS may go on to confirm. */
typedef struct {
    Site *site;
    uint64_t address;
    uint64_t value;
} Guess;

enum { MOST_GUESSES = 6, REMEMBERED_POLLS = 4 };

/** What a thread needs only once it polls. */
typedef struct {
    uint32_t recent[REMEMBERED_POLLS]; ///< Hashes of reads that changed nothing.
    uint32_t count;
    uint32_t size;
    const uint8_t *bytes; ///< While it is parked: where it looked, and what it saw.
    uint64_t value;
    const Site *site;
    const Region *region;
} Polling;

typedef struct {
    const Instruction *pc;
    Context *context;
    Stack *stack; ///< NULL before its first turn and after its last.
    Block *block;
    uint32_t frame;       ///< The offset of slot 0 in the stack.
    uint32_t index;       ///< In its block.
    uint32_t warp_mask;   ///< Of the warp operation that it waits at.
    bool is_before_event; ///< It stopped just before an access or a backward jump.
    Ordering ordering;
    Polling polling;
    uint32_t accesses[MOST_COUNTERS];
    uint64_t last_piece; ///< The aligned 16 bytes of global memory that it loaded from last.
    Guess *guesses;      ///< MOST_GUESSES of them, in kernels with a CAS.
} Thread;

/** Sets of lanes. */
typedef struct {
    uint32_t live;
    uint32_t runnable;
    uint32_t parked;  ///< Runnable, but not worth running until the memory that they poll changes.
    uint32_t waiting; ///< At a warp operation.
} Warp;

/** A resident block. */
struct Block {
    uint32_t serial;       ///< Numbers all blocks of all operations from 1, in order of starting.
    uint32_t tick;         ///< Stamps its accesses; every synchronisation in the block advances it.
    uint32_t barrier_tick; ///< Accesses stamped lower came before its latest barrier.
    bool has_early_leavers;
    uint32_t live;
    uint32_t at_barrier;
    uint32_t index[3];
    uint32_t heard_at; ///< Like `Ordering.heard_at`, for a flag in global memory and any thread.
    uint64_t accesses[MOST_COUNTERS];
    Warp warps[WARPS_PER_BLOCK];
    Thread *threads;
    Region *shared;
    Guess *guesses;
};

/** What must still be known of a block after it has ended. */
typedef struct {
    uint32_t operation;
    uint32_t number;   ///< Its place in the grid.
    uint32_t *left_at; ///< For each thread, the tick of the last barrier that it joined; or NULL.
    uint32_t unfenced_barrier_tick; ///< Its latest barrier before any fence.
    uint32_t block_fence_tick;      ///< Its latest release of each scope.
    uint32_t device_fence_tick;
    Signal signal; ///< Its latest.
    bool has_ended;
} BlockLog;

typedef struct {
    const char *actor;
    HostLine origin;
    const PtxFunction *kernel; ///< NULL for the host.
    Dim3 grid;
    Dim3 block;
} Operation;

/** Where an undefined value came from. */
typedef struct {
    const Site *site;
    const char *variable; ///< NULL for a shuffle from an absent lane.
    const char *what;     ///< "`bins[3]`", or "lane 20".
    const char *thread;
    HostLine allocated_at;
    bool is_shared;
    bool may_be_padding; ///< Bytes beside it have values: copying it is no fault.
    bool is_reported;
} Origin;

/** The launch that is running. */
typedef struct {
    SimLaunch launch;
    Context *root;
    uint32_t uses; ///< The kernel's, at hand.
    uint32_t block_threads;
    uint32_t warp_count;
    uint64_t block_count;
    uint8_t *first_frame; ///< A thread's first frame, with the arguments in place.
    uint32_t first_frame_size;
    uint16_t *shared_index; ///< From a shared variable's number to its place in `Block.shared` + 1.
    VECTOR(Region) shared_layout;
    VECTOR(Block *) resident;
    VECTOR(Block *) spare_blocks;
    uint64_t instructions;
    uint64_t progress; ///< Counts changes to memory, and threads that start or end.
    uint64_t exits;
    uint64_t polls;
    uint32_t lockstep_lanes; ///< The lanes that are taking one step together, or 0.
    uint64_t last_atomic;    ///< The address of the latest atomic, and its tally.
    Tally *last_atomic_tally;
    HeatCount *heat_counts; ///< A hash table; see heat.c.
    uint64_t heat_capacity;
    uint64_t heat_used;
    bool is_over;
    LaunchEnd end;
} Run;

struct Sim {
    const PtxModule *module;
    SimOptions options;
    Arena arena;
    Random random;
    Run run;

    VECTOR(Region *) regions; ///< Global memory, by address. Freed ones stay, to be named.
    VECTOR(Region *) tallied; ///< Those that the latest launch touched.
    VECTOR(Region *) freed_by_kernel;
    uint64_t next_address;
    uint64_t bytes_allocated;
    bool variables_exceed_memory;
    uint32_t counter_count;
    Tally *counted[MOST_COUNTERS];
    Work work;

    VECTOR(Site *) sites;
    Context **roots;        ///< By function number.
    uint64_t **entry_slots; ///< Likewise; see fill_frame().
    Site *host_sites[2];    ///< A read and a write.
    Block host_block;
    Thread host_thread;
    Stack *spare_stacks;
    uint64_t clock_reads;

    VECTOR(Operation) operations;
    VECTOR(BlockLog) blocks; ///< By serial.
    uint32_t first_block;    ///< Of the current operation.
    uint32_t retired_below;  ///< Blocks with a lower serial come before everything from now on.
    bool operation_is_open;  ///< The caller has begun one, and it has not been a launch yet.
    bool operation_is_alone; ///< It has been retired, so its accesses need no records.
    VECTOR(uint64_t) scratch_keys;

    VECTOR(Race *) races;
    VECTOR(Origin) origins;
    Trace *trace;
    Findings findings;
    Refusal refusal;
    Text output;
    uint64_t bytes_printed;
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

static inline BlockLog *log_of(const Sim *sim, uint32_t serial) {
    return &sim->blocks.items[serial];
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
