/** @file
 * The whole-warp engine: its state, and what its parts share. See run.c. Private.
 */
#ifndef SIM_LANES_LANES_H
#define SIM_LANES_LANES_H

#include "sim/timing/card.h"

/** For loops over lanes. They are compiled twice, and the processor picks the wider if it can. */
#if defined(__x86_64__) && defined(__GLIBC__) && __has_attribute(target_clones)
#define WIDE __attribute__((target_clones("avx2", "default")))
#define WIDE_FUSED __attribute__((target_clones("fma", "default")))
#else
#define WIDE
#define WIDE_FUSED
#endif

// A result may take the place of an operand, but only lane by lane.
#ifdef __clang__
#define EVERY_LANE                                                                                 \
    _Pragma("clang loop vectorize(assume_safety)") for (uint32_t lane = 0; lane < SIM_WARP_SIZE;   \
                                                        lane++)
#else
#define EVERY_LANE _Pragma("GCC ivdep") for (uint32_t lane = 0; lane < SIM_WARP_SIZE; lane++)
#endif

#define ALL_LANES UINT32_MAX

/** One slot, in each lane. */
typedef struct {
    uint64_t of[SIM_WARP_SIZE];
} Row;

typedef struct {
    uint32_t of[SIM_WARP_SIZE];
} NarrowRow;

/** Lanes that are at one instruction. */
typedef struct {
    uint32_t pc;
    uint32_t lanes;
    bool is_parked;  ///< At a barrier or a warp operation, for lanes that are elsewhere.
    double wakes_at; ///< In a crowd it may also be parked until this time, for others to run; or 0.
} LaneGroup;

/** A warp's call of one function. It is kept for the next call, with its constants in place. */
typedef struct LaneFrame {
    Context *context;
    struct LaneFrame *caller; ///< NULL for the kernel's.
    uint32_t base;            ///< As `Thread.frame`.
    uint32_t lanes;           ///< Those that made the call.
    uint32_t call;            ///< Where it waits for a callee.
    bool is_active;
    uint32_t group_count;
    LaneGroup groups[SIM_WARP_SIZE];
    Row *rows;
    uint32_t *unset; ///< For each slot, the lanes in which it has no value.
    uint32_t *unset_on_entry;
    double *ready; ///< In a crowd, when each slot's value arrives.
} LaneFrame;

/** A warp's clock in a crowd, in nanoseconds. See pace.c. */
typedef struct {
    double now;
    double owed;         ///< When all that its arithmetic has used is there.
    double frame_ready;  ///< Like `LaneFrame.ready`, for what has last gone into its frame.
    double all_answered; ///< Stores too.
    double work[PIPE_COUNT];
    uint32_t multiprocessor;
    uint64_t seen, seen_before; ///< Hashes of what its atomics have read in this lap, and the last.
} Pace;

typedef struct Seat Seat;

typedef struct {
    uint32_t number; ///< In its block.
    uint32_t lanes;
    uint32_t live;
    uint32_t depth;
    LaneFrame *frame;
    LaneFrame **frames; ///< By function number.
    NarrowRow *words;   ///< The lanes' stacks, word by word.
    uint32_t *unset;    ///< For each byte of those, the lanes in which it has no value.
    uint32_t capacity;  ///< In bytes of one lane.
    uint32_t shared_accesses[MOST_COUNTERS]; ///< Those that all its lanes made.
    NarrowRow accesses[MOST_COUNTERS];       ///< And the others,
    uint32_t uneven;                         ///< for the counters that have a bit here.
    Seat *seat;                              ///< These two are for a crowd.
    Pace pace;
} LaneWarp;

/** Who last accessed each cell of a variable in one way. See watch.c. */
typedef struct {
    uint32_t *tags;  ///< One for each cell, in shared memory.
    uint32_t *lines; ///< In global memory, an entry for each 32 cells.
} Plane;

typedef enum { PLANE_WRITES, PLANE_READS, PLANE_SUMS, PLANE_COUNT } PlaneKind;

/** What the launch has done to one variable. */
struct Watch {
    Region *region;
    // These two outlast a fresh start.
    bool tracks_reads;
    uint8_t cell_bits; ///< NO_CELLS until the first access that is tracked.

    uint32_t read_in;       ///< The interval of the latest read that was not tracked; or 0.
    uint32_t written_in;    ///< Likewise of any write.
    bool is_cached;         ///< It has been read through the read-only cache.
    uint64_t cells_written; ///< Of shared memory, by this block.
    const Instruction *sum; ///< The first atomic that commutes. Those like it are sums too.
    uint64_t sum_operand;
    Plane planes[PLANE_COUNT];
    uint32_t *atomics; ///< For each word, how many it has had.
    uint8_t *is_saved; ///< For each page; see undo.c.
    const Site *writer;
};

enum { NO_CELLS = 255 };

typedef struct SavedPage SavedPage;
typedef struct Crew Crew;

typedef enum {
    LANES_GO_ON,
    LANES_AT_BARRIER,
    LANES_ENDED,
    LANES_PAUSED,      ///< In a crowd, it is another warp's turn.
    LANES_START_AGAIN, ///< A variable must be watched more closely.
    LANES_GIVE_UP,     ///< There is a fault, or the order of threads may matter.
} LaneStop;

/** See patience.c. All but the last count steps. */
typedef struct {
    uint64_t block_began;
    uint64_t reviewed, next_review;
    uint64_t next_proof;
    uint64_t next_sample;
    BlockSample sample;
    uint64_t bytes_counted;
} Patience;

typedef struct {
    Sim *sim;
    uint64_t block_number;
    uint32_t block_index[3];
    Row (*thread_indices)[3]; ///< For each warp.
    Region *shared;
    Watch *shared_watches;
    VECTOR(Watch *) watches; ///< Of global memory.
    VECTOR(NarrowRow) spelled_lines;
    VECTOR(SavedPage) saved;
    uint32_t saved_counted;
    VECTOR(LaneWarp *) spare_warps;
    uint64_t block_accesses[MOST_COUNTERS];

    // Tags from these on belong to this block, to its interval between barriers, to the warp that
    // is running, and to that warp since its last __syncwarp().
    uint32_t block_tag, interval_tag, warp_tag, tag;

    uint64_t steps;       ///< Instructions, each counted once for its warp.
    uint64_t last_step;   ///< Past this a jump must ask lanes_may_jump().
    uint64_t quiet_limit; ///< Past this the block may be endless.
    uint64_t block_limit;
    uint32_t idle_looks; ///< Atomic or volatile reads since the warp last got somewhere.
    uint64_t stack_bytes, saved_bytes;
    Patience patience;
    Crew *crew;           ///< NULL unless it runs only a share of the blocks.
    uint32_t crowd_warps; ///< How many are resident in a crowd; otherwise 0.
    double next_warp_at;  ///< The clock of the one among them that goes next.
} Lanes;

/** The lanes that run an instruction, in the warp's innermost frame. */
typedef struct {
    Lanes *engine;
    LaneWarp *warp;
    LaneFrame *frame;
    uint32_t lanes;
    bool is_whole; ///< No other lane of the frame is live, so their slots may be overwritten.
    Row mask;      ///< Unless whole: all ones in each of the lanes.
} Team;

/** Puts a result into slot `d` of the team's lanes. */
HOT void put_row(const Team *team, uint32_t d, const Row *result, uint32_t unset) {
    Row *to = &team->frame->rows[d];
    if (team->is_whole) {
        if (to != result) EVERY_LANE to->of[lane] = result->of[lane];
    } else {
        EVERY_LANE to->of[lane] ^= (to->of[lane] ^ result->of[lane]) & team->mask.of[lane];
    }
    team->frame->unset[d] = (team->frame->unset[d] & ~team->lanes) | (unset & team->lanes);
}

/** Where to make a result for put_row(). */
HOT Row *row_for(const Team *team, uint32_t d, Row *scratch) {
    return team->is_whole ? &team->frame->rows[d] : scratch;
}

/** At its start, and when it reaches further into a buffer, which no endless loop does for long. */
static inline void renew_block_limit(Lanes *engine) {
    enum { MOST_BLOCK_STEPS = 1 << 27 };
    engine->block_limit = engine->steps + MOST_BLOCK_STEPS;
}

/** It has got somewhere, so it is not spinning. */
static inline void note_lane_progress(Lanes *engine) {
    enum { MOST_QUIET_STEPS = 1 << 22 };
    engine->idle_looks = 0;
    engine->quiet_limit =
        MIN(engine->steps + (uint64_t)MOST_QUIET_STEPS * MAX(engine->crowd_warps, 1),
            engine->block_limit);
    engine->last_step =
        MIN(engine->quiet_limit, MIN(engine->patience.next_review, engine->patience.next_proof));
}

// run.c
void lanes_set_up(Lanes *engine, Sim *sim);
/** Gives the engine a block's shared memory, and forgets the one that it had. */
void make_shared_memory(Lanes *engine);
void free_shared_memory(Lanes *engine);
void set_block(Lanes *engine, uint64_t number);
void begin_block(Lanes *engine, uint64_t number);
LaneStop lanes_run_block(Lanes *engine, uint64_t number);
void lanes_tear_down(Lanes *engine);

// crowd.c
LaneStop run_crowd(Lanes *engine);

// pace.c
/** Moves the warp's clock up to the instruction. False if other warps must go first. */
bool pace_instruction(const Team *team, const Instruction *instruction);
/** For an access that has just been made. */
void pace_answer(const Team *team, const Instruction *instruction, double answered);
/** When a group that is at this OP_SLEEP wakes. */
double end_of_sleep(const Team *team, const Instruction *sleep);
/** For a frame whose groups are all parked. False if none of them will wake. */
bool wake_groups(LaneWarp *warp);
/** Whether the lap that is ending has read just what the one before it did. Its lanes may then be
 * waiting for others of their own warp, and a card lets those run. */
bool is_idle_lap(Pace *pace);
/** Queues the arithmetic that it has done since the last call. */
void settle_work(Lanes *engine, LaneWarp *warp);

// patience.c: each gives false if the engine is to give up, or the launch is over.
/** Between warps. */
bool lanes_review(Lanes *engine);
bool lanes_may_jump(const Team *team, const Instruction *jump);
/** The number of the block to run once `turn` have ended. */
uint64_t lanes_next_block(Lanes *engine, uint64_t turn);
bool lanes_may_go_on(Lanes *engine, uint64_t blocks_ended);
/** Once every block has ended. */
bool lanes_may_finish(Lanes *engine);
uint64_t lanes_most_steps(const Lanes *engine);
void patience_clear(Lanes *engine);

// warps.c
LaneWarp *warp_begin(Lanes *engine, uint32_t number);
/** Counts what it has done, and keeps it for another. */
void warp_end(Lanes *engine, LaneWarp *warp);
void warps_free(Lanes *engine);
/** These act on the team's group, which is the frame's last. */
LaneStop lanes_call(const Team *team, const Instruction *instruction);
/** For a frame whose lanes have all returned or ended. */
void lanes_return(LaneWarp *warp);

// step.c
/** Runs the warp until it has ended, or is all at a barrier. */
LaneStop run_warp(Lanes *engine, LaneWarp *warp);
/** Likewise in a crowd, or until it is another's turn. */
LaneStop run_timed_warp(Lanes *engine, LaneWarp *warp);

// compute.c
/** For OP_INTEGER, OP_FLOAT, OP_COMPARE_FLOAT and OP_CONVERT. `result` is none of the operands. */
void compute_rarely(const Team *team, const Instruction *instruction, Row *result);
void fuse_floats(const Row *a, const Row *b, const Row *c, Row *result);

// meet.c
/** False if it must wait for other lanes. Sets `*stop` only to give up. */
bool lanes_meet(const Team *team, const Instruction *instruction, LaneStop *stop);
/** For warps that have all stopped at a barrier. */
LaneStop lanes_open_barrier(Lanes *engine, LaneWarp *const *warps, uint32_t count);
/** False if the tags have run out. */
bool next_tags(Lanes *engine);

// locals.c
/** Bytes of the stack, at an offset from its start, that all lanes of the team access alike. */
uint32_t get_local(const LaneWarp *warp, uint32_t at, uint32_t size, Row *value);
void put_local(const Team *team, uint32_t at, uint32_t size, const Row *value, uint32_t unset);
/** For a load or a store at these addresses. */
LaneStop access_locals(const Team *team, const Instruction *instruction, const Row *addresses);

// access.c
LaneStop lanes_access(const Team *team, const Instruction *instruction);

// watch.c
/** Some lanes' access to one variable. The other lanes have the offset of the first. */
typedef struct {
    Watch *watch;
    uint32_t lanes;
    uint32_t size;
    bool is_run; ///< All lanes, each just after the one before.
    NarrowRow offsets;
} Sweep;

Watch *watch_for(Lanes *engine, Region *region);
void watch_clear(Watch *watch);
/** Forgets all accesses, or with `for_good` the watches too. */
void watches_clear(Lanes *engine, bool for_good);
LaneStop watch_access(Lanes *engine, const Sweep *sweep, PlaneKind kind);
/** The lanes that read shared memory which this block has not written. */
uint32_t unwritten_lanes(const Lanes *engine, const Sweep *sweep);
/** Of global memory: how many lines of 32 cells there are, and the cells of one that have a tag. */
uint64_t line_count(const Watch *watch);
uint32_t tagged_cells(const Lanes *engine, const Plane *plane, uint64_t line);

/** Whether the atomic commutes with the variable's sums. */
HOT bool sums_are_alike(const Watch *watch, const Instruction *sum, uint64_t operand) {
    return watch->sum->mode == sum->mode && watch->sum->type == sum->type &&
           watch->sum->scope == sum->scope &&
           ((sum->mode != ATOMIC_INC && sum->mode != ATOMIC_DEC) || operand == watch->sum_operand);
}

// undo.c
enum { UNDO_PAGE_BITS = 12 };
HOT uint8_t *saved_flags(Watch *watch) {
    if (RARELY(!watch->is_saved))
        watch->is_saved = allocate((watch->region->size >> UNDO_PAGE_BITS) + 1, 1);
    return watch->is_saved;
}

void save_page(Lanes *engine, Watch *watch, uint32_t page);
/** Adds the pages that have been saved since it was last called to the memory in use. */
void count_saved_pages(Lanes *engine);
/** Forgets the saved pages, and first puts them back if asked. */
void saved_pages_clear(Lanes *engine, bool restores);

#endif
