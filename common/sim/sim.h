/** @file
 * The simulator: runs a PTX module's kernels under one schedule and reports what is wrong.
 *
 * A `Sim` is one device with its memory. It has no global state, so several can run side by side.
 * Each operation (a launch, a copy) runs to its end when it is asked for; races between operations
 * are found from the order that the caller declares, not by overlapping them.
 */
#ifndef SIM_SIM_H
#define SIM_SIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/text.h"
#include "finding/finding.h"
#include "ptx/kinds.h"
#include "sim/heat.h"
#include "sim/monitor.h"
#include "sim/profile.h"
#include "sim/tally.h"

typedef struct Sim Sim;
typedef struct SimLaunch SimLaunch;
struct PtxModule;
struct PtxFunction;

/** The order in which threads run. Each is one that a GPU may legally produce. */
typedef enum {
    SCHEDULE_SERIAL,     ///< Each thread runs until it blocks or ends.
    SCHEDULE_WARP,       ///< Lanes in lockstep; each warp runs until it blocks or ends.
    SCHEDULE_REVERSE,    ///< Like serial, from the last thread of the last block.
    SCHEDULE_INTERLEAVE, ///< All resident threads take turns, one memory access each.
    SCHEDULE_OVERTAKE,   ///< A thread stops just after an atomic, and later threads overtake it.
    SCHEDULE_RANDOM,     ///< Seeded bursts of random threads.
    SCHEDULE_SPLIT,      ///< Like warp, but seeded groups of lanes fall behind and catch up.
    SCHEDULE_STALE,      ///< Like random, and atomics may see older values.
    SCHEDULE_SEARCH,     ///< Like serial, but for launches that have a route. See search.h.
    SCHEDULE_COUNT
} Schedule;

const char *schedule_name(Schedule schedule);
bool schedule_from_name(const char *name, Schedule *schedule);

/** Whatever its architecture, the simulated card has as many multiprocessors as a Tesla T4. */
enum { SIM_WARP_SIZE = 32, SIM_MULTIPROCESSORS = 40, SIM_THREADS_PER_BLOCK = 1024 };

/** What the card has that depends on its architecture. */
typedef struct {
    uint32_t architecture; ///< 75 for sm_75.
    uint32_t threads_per_multiprocessor;
    uint32_t blocks_per_multiprocessor;
    uint32_t shared_per_multiprocessor;
    uint32_t shared_per_block; ///< The most that a kernel can opt in to.
    uint32_t shared_reserved;  ///< What the system takes for each block.
    uint64_t memory_bytes;
} SimCard;

/** The card for which the module was built. */
SimCard sim_card(const struct PtxModule *module);
/** How many such blocks one multiprocessor holds. `shared_bytes` is static plus dynamic. */
uint32_t sim_blocks_per_multiprocessor(const struct PtxModule *module, uint32_t block_threads,
                                       uint64_t shared_bytes);

typedef enum {
    LIMIT_SOURCE,       ///< Bytes in a source file.
    LIMIT_THREADS,      ///< Threads in a launch.
    LIMIT_MEMORY,       ///< Bytes of device memory.
    LIMIT_CALL_DEPTH,   ///< Nested device calls.
    LIMIT_OUTPUT,       ///< Bytes printed.
    LIMIT_INSTRUCTIONS, ///< Instructions in a launch.
    LIMIT_TOTAL_MEMORY, ///< Bytes that all the simulators of a run hold together.
    LIMIT_COUNT
} Limit;

typedef struct {
    uint64_t of[LIMIT_COUNT];
} Limits;

Limits limits_default(void);
/** One simulator's part of LIMIT_TOTAL_MEMORY. The rest is for those that run beside it. */
uint64_t limit_for_one_simulator(const Limits *limits);
/** The command-line flag that raises a limit: "--max-threads". */
const char *limit_flag(Limit limit);
/** A sentence that names the limit passed and its flag, to free(). */
char *limit_message(const Limits *limits, Limit limit);

/** One decision of the scheduler: the `number`th of its run, among `count` ways to go on. */
typedef struct {
    uint64_t number;
    uint64_t count;
    uint64_t taken;
} Choice;

/** Choices in rising order of number. Where a path has none, the schedule decides. */
typedef VECTOR(Choice) Path;

enum { MOST_CAST = 4 };

/** A few threads of a launch, which are run step by step. See sched/guided.c. */
typedef struct {
    uint64_t cast[MOST_CAST]; ///< Numbered through the grid, in rising order.
    uint32_t cast_count;
    uint32_t watched; ///< The variables at whose accesses they may be switched, as hashed bits.
} Stage;

/** One execution of a launch. */
typedef struct {
    Stage stage;
    Path turns; ///< Where it leaves the usual order.
} Route;

/** Ways to save work that change no finding. The values are bits of a set. */
typedef enum {
    SHORTCUT_WARPS =
        1, ///< Try each launch by whole warps first. With `precedes`, it needs the next.
    SHORTCUT_RANGES = 2,  ///< Compare operations by the ranges that they touch. See `has_doubt`.
    SHORTCUT_REPEATS = 4, ///< Do not run a launch again on the same memory. It needs the last.
    ALL_SHORTCUTS = 7,
} Shortcut;

/** What the host has done while a launch let it run. */
typedef enum { HOST_HAS_NO_NEWS, HOST_HAS_WRITTEN, HOST_IS_GONE } HostNews;

typedef struct {
    Schedule schedule;
    uint64_t seed;      ///< Of the schedule's random proposals.
    const Path *follow; ///< May be NULL.
    Path *record;       ///< Gets every choice that is made; may be NULL.
    uint8_t unset_byte; ///< What local variables hold before they are set.
    uint32_t shortcuts;
    uint32_t jobs; ///< The cores that a launch by whole warps may use, once it has run this long:
    uint32_t steps_before_sharing;
    /** Set if ranges overlap that nothing orders. The run must then be made again without them. */
    bool *has_doubt;
    bool counts_traffic; ///< Count what warps do together. It needs the `warp` schedule.
    /** Where each launch adds its profile; or NULL. It needs `counts_traffic`. The card is then
     * PROFILED_CARD, and no race is looked for. */
    Profile *profile;
    /** For a profile of this small a part of some input, which gets one multiprocessor; or 0. An
     * access outside every variable is then counted and skipped, as it may well pass on a card. */
    uint32_t sample_scale;
    Limits limits;
    /** Whether operation `earlier` is certain to end before `later` begins (see
     * sim_begin_operation()). NULL means that each operation follows the one before. */
    bool (*precedes)(void *context, uint32_t earlier, uint32_t later);
    /** Called by a launch that may be waiting for the host; see host_signals.h. With `is_stuck`, no
     * news makes it a hang. May be NULL. */
    HostNews (*let_host_run)(void *context, bool is_stuck);
    void *context;
    /** Gives the route for a launch that is about to run, or NULL. May be NULL itself. */
    const Route *(*find_route)(void *guide, const Sim *sim, const SimLaunch *launch);
    void *guide;
    uint64_t *instructions; ///< Each launch adds its own; may be NULL.
    Heat *heat;             ///< Where each launch adds its heat map; NULL for nowhere.
    SimMonitor *monitor;    ///< May be NULL.
} SimOptions;

/** `module` must outlive the simulator. Its variables get their initial values. */
Sim *sim_create(const struct PtxModule *module, const SimOptions *options);
/** A simulator whose memory starts as `lender`'s is now, and which changes none of that. `module`
 * is the lender's or its twin. The lender must do nothing until this one is destroyed. */
Sim *sim_borrow(const Sim *lender, const struct PtxModule *module, const SimOptions *options);
void sim_destroy(Sim *sim);

uint32_t sim_multiprocessors(const Sim *sim);
/** The next launch's estimate of time starts with nothing in the card's caches. */
void sim_empty_cache(Sim *sim);

/** A line of the user's host code; zero if unknown. */
typedef struct {
    const char *file;
    uint32_t line;
} HostLine;

typedef struct {
    const char *name;      ///< For messages; NULL names it after `origin`.
    uint64_t size;         ///< In bytes.
    uint32_t element_size; ///< For messages such as `cells[3]`; 0 takes the size of the access.
    bool read_only;        ///< A store to it is a finding.
    bool system_shared;    ///< The host or another GPU updates it too: atomics need system scope.
    uint64_t address;      ///< Where it lies; 0 lets the simulator choose.
    void *bytes;           ///< Memory that the host shares; or NULL.
    bool has_values;       ///< Those bytes are initialised.
    HostLine origin;
} SimAllocation;

/** Addresses that the simulator chooses lie in this range, far apart, and are never used twice. */
#define SIM_HEAP_BEGIN UINT64_C(0x200000000000)
#define SIM_HEAP_END UINT64_C(0x400000000000)

enum { SIM_MARKED_BYTES = 4096 };

/** The new buffer's address, or 0 past LIMIT_MEMORY or what this machine can reserve. It starts
 * uninitialised. If the host shares it, its first SIM_MARKED_BYTES get the pattern that says so,
 * and the caller repeats those through the rest before that is used. */
uint64_t sim_allocate(Sim *sim, const SimAllocation *allocation);
/** Says which bytes of a shared buffer still lack that pattern. The host must not write them. */
void sim_defer_marks(Sim *sim, uint64_t address, uint64_t size);
/** Gives the pattern to those of the buffer's deferred bytes that no kernel has written. */
void sim_mark_deferred(Sim *sim, uint64_t address);
/** False unless `address` is the start of a live buffer. */
bool sim_free(Sim *sim, uint64_t address);
/** Makes any two accesses to the buffer race, atomics too, unless they are ordered or both read. */
void sim_require_order(Sim *sim, uint64_t address);
/** Moves the buffer or variable that starts at `address` into `bytes`, which the host shares. */
bool sim_share(Sim *sim, uint64_t address, void *bytes);

typedef struct {
    const char *name; ///< May be NULL.
    uint64_t address;
    uint64_t size;
    bool freed;
} SimExtent;

/** Finds the buffer or module variable, live or freed, that holds `address`. */
bool sim_locate(const Sim *sim, uint64_t address, SimExtent *extent);

/** Starts an operation and returns its number, counted from 0. The launch or the host accesses that
 * follow belong to it. `actor` names it in findings: "cudaMemcpyAsync in stream 2", "the host",
 * or for a launch "stream 2" or NULL. */
uint32_t sim_begin_operation(Sim *sim, const char *actor, HostLine origin);
/** Gives the cause to name if the current operation races with a later one, or with an earlier one.
 * Each is a static string, or NULL for the usual cause. */
void sim_advise(Sim *sim, const char *with_later, const char *with_earlier);
/** Declares that every operation so far ends before any later one begins, which saves time.
 * Host accesses of the current operation that come after this call are not checked for races. */
void sim_retire_operations(Sim *sim);

/** Host accesses. Each returns false, and does nothing, unless the range lies in one live buffer.
 */
bool sim_write(Sim *sim, uint64_t address, const void *bytes, uint64_t size);
bool sim_read(Sim *sim, uint64_t address, void *bytes, uint64_t size);
bool sim_fill(Sim *sim, uint64_t address, uint8_t byte, uint64_t size);
/** Only checks the access for races, and notes it. */
bool sim_touch(Sim *sim, uint64_t address, uint64_t size, bool writes);
/** Bytes that were uninitialised stay so in the copy. */
bool sim_copy(Sim *sim, uint64_t to, uint64_t from, uint64_t size);
/** Whether such a host access would race, in the current operation. Nothing is noted of it. */
bool sim_would_race(const Sim *sim, uint64_t address, uint64_t size, bool writes);
/** The line of the latest kernel write to a byte; false if none is known. */
bool sim_last_writer(const Sim *sim, uint64_t address, HostLine *line);

/** A hash of these bytes, in which undefined values all count alike. */
uint64_t sim_digest_range(const Sim *sim, uint64_t address, uint64_t size);
/** Likewise, of the whole buffer or variable that holds `address`. */
uint64_t sim_digest(const Sim *sim, uint64_t address);

typedef enum {
    DELIVERY_COPY,      ///< The host may ignore part of it.
    DELIVERY_READ,      ///< Its own code reads just this.
    DELIVERY_WITH_GAPS, ///< It expects that some bytes were never written.
} Delivery;

/** The host gets these bytes. True, with a finding, if they hold an undefined value. */
bool sim_deliver(Sim *sim, uint64_t address, uint64_t size, Delivery delivery);
/** Narrows a range to run from its first undefined byte to its last. False if it has none. */
bool sim_find_undefined(Sim *sim, uint64_t *address, uint64_t *size);
/** The host writes this buffer, and so may replace any undefined result that kernels left in it. */
void sim_forget_results(Sim *sim, uint64_t address);
/** Adds a note for each undefined result that is still in memory. sim_free() does so too. */
void sim_note_unread_results(Sim *sim);

typedef struct {
    uint32_t x, y, z;
} Dim3;

struct SimLaunch {
    const struct PtxFunction *kernel;
    Dim3 grid; ///< The caller has checked that the sizes are legal.
    Dim3 block;
    uint32_t dynamic_shared_bytes;
    const void *const *arguments; ///< A pointer to each parameter's value.
    uint32_t resident_blocks;     ///< Fewer than the card holds; 0 for no such bound.
    uint64_t instruction_budget;  ///< Past this many the launch is a hang; 0 for no such bound.
    uint64_t grid_workspace;      ///< A cooperative launch's barrier words (`%envreg1`, `2`), or 0.
    bool is_cooperative;     ///< For a GPU: it runs all the blocks at once, or refuses the launch.
    bool may_stall;          ///< If every thread ends up waiting, the launch counts as finished.
    bool tolerates_rounding; ///< So the order of float sums that nobody reads does not matter.
    Hardship hardship;
    uint32_t pause_step;  ///< For HARDSHIP_PAUSES: the accesses that the thread makes first.
    bool wakes_on_return; ///< A pause at a CAS ends if the word changes and changes back.
    const Route *route;   ///< Takes the place of the schedule; may be NULL.
    const char *label;    ///< Names its heat map; NULL names that after the grid and block.
};

typedef enum {
    LAUNCH_FINISHED, ///< Every thread ended. There may be findings all the same.
    LAUNCH_BAD_ADDRESS,
    LAUNCH_MISALIGNED,
    LAUNCH_ASSERTED,
    LAUNCH_TRAPPED,
    LAUNCH_HUNG,    ///< It spins or waits for ever; on a GPU it may too.
    LAUNCH_REFUSED, ///< The simulator cannot judge it: see sim_refusal().
    LAUNCH_STOPPED, ///< Its monitor had seen enough.
} LaunchEnd;

LaunchEnd sim_launch(Sim *sim, const SimLaunch *launch);

/** Whether sim_launch() would know its result without running it. */
bool sim_would_repeat(const Sim *sim, const SimLaunch *launch);
/** Whether every launch so far has been shown to give the same under every schedule. */
bool sim_is_order_free(const Sim *sim);
/** How many launches have been shared among cores. */
uint32_t sim_shared_launches(const Sim *sim);
/** Turns the shortcuts off from the next operation on. Earlier ones may still raise a doubt. */
void sim_stop_shortcuts(Sim *sim);

const Refusal *sim_refusal(const Sim *sim);
/** Whether it has passed LIMIT_TOTAL_MEMORY, as a host access may too. Then it has a refusal, and
 * checks nothing more. */
bool sim_is_out_of_memory(const Sim *sim);
/** Moves the findings made since the last call into `findings`. */
void sim_take_findings(Sim *sim, Findings *findings);
/** Moves what device `printf` has printed since the last call to the end of `output`. */
void sim_take_output(Sim *sim, Text *output);

/** Moves the story of the latest launch, if it has one, into `tale`, unless that has a better one.
 * It is for a failure that only the caller can see, such as a wrong answer. */
void sim_take_tale(Sim *sim, Finding *tale);
/** Likewise, a story of threads that write one cell from that line in the latest launch. */
void sim_tell_line(Sim *sim, uint32_t line, Finding *tale);

/** The counts of the latest launch. */
const Work *sim_work(const Sim *sim);
/** Its accesses to the buffer that holds `address`. */
Tally sim_tally(const Sim *sim, uint64_t address);

/** A buffer or variable that the latest launch touched. */
typedef struct {
    SimExtent extent;
    const Tally *tally; ///< The counts by thread and by block may be missing.
} SimTouch;

/** Gives them one by one, for `index` from 0; false after the last. */
bool sim_touched(const Sim *sim, uint32_t index, SimTouch *touch);

#endif
