/** @file
 * The detectors' share of the machine: order between threads, and undefined values. Private.
 */
#ifndef SIM_DETECT_STATE_H
#define SIM_DETECT_STATE_H

#include "sim/detect/clock.h"
#include "sim/explain/state.h"

/** Indexes clocks that come in several scopes. The last is for order to and from the host. */
enum { FOR_BLOCK, FOR_DEVICE, FOR_HOST, REACH_COUNT };

/** How many of those a fence or an atomic of that scope serves. */
static inline uint32_t reaches_of(Scope scope) {
    return scope == SCOPE_BLOCK ? FOR_DEVICE : scope == SCOPE_SYSTEM ? REACH_COUNT : FOR_HOST;
}

typedef struct HostOrder HostOrder;
typedef struct Ties Ties;

/** The clocks that carry order to and from a thread. See order.c. */
typedef struct {
    Clock *known;               ///< All that is ordered before it, barriers of its own block aside.
    Clock *fenced[REACH_COUNT]; ///< What its flag writes hand to each sort of reader.
    Clock *sequential[REACH_COUNT]; ///< The part of that which came from `fence.sc`.
    Clock *pending[REACH_COUNT];    ///< What its flag reads were handed, for a fence to acquire.
    Clock *overheard;               ///< With stale values: what those it has met had `pending`.
    Ties *ties;                     ///< What it has released to, or heard from, single addresses.
    uint32_t release_tick;          ///< Of its latest release.
    uint8_t fence_scope;            ///< The widest Scope with which it has released.
    bool acquired_too_narrowly;
    uint64_t read_since_fence; ///< The address of its latest volatile read after a fence.
} Ordering;

/** A read that a CAS may go on to confirm. */
typedef struct {
    Site *site;
    uint64_t address;
    uint64_t value;
    uint64_t state; ///< A hash of the thread's, once it has made the read twice.
} Guess;

enum { MOST_GUESSES = 6 };

typedef struct {
    Ordering ordering;
    Guess *guesses; ///< MOST_GUESSES of them, in kernels with a CAS.
} ThreadOrder;

/** What threads have been seen to do at a site. It tells idioms from faults. */
typedef struct {
    bool seeds_cas; ///< A value that it loaded was the one that the thread's next CAS expected.
    bool is_reread; ///< After it, the thread came back to the address with something else.
    bool is_unconfirmed; ///< A thread has gone on with what it loaded, and made no CAS there.
    bool is_spun_on;     ///< A thread has waited, by this plain read, for the value to change.
    bool is_polled;      ///< A thread has read the same value here twice.
    bool lacks_acquire;  ///< A volatile read here has been excused its missing fence.
    bool modifies;       ///< An atomic here has changed memory.
} SiteHabits;

/** What must still be known of a block after it has ended. */
typedef struct {
    uint32_t operation;
    uint32_t number;   ///< Its place in the grid.
    uint32_t *left_at; ///< For each thread, the tick of the last barrier that it joined; or NULL.
    uint32_t unfenced_barrier_tick; ///< Its latest barrier before any fence.
    uint32_t block_fence_tick;      ///< Its latest release of each scope.
    uint32_t device_fence_tick;
    bool has_ended;
    bool toolkit_changed_data; ///< In global memory, by a plain store.
    Signals sent;              ///< By any of its threads.
} BlockLog;

typedef enum {
    ORIGIN_SHARED,
    ORIGIN_GLOBAL,
    ORIGIN_HOST, ///< Pinned or managed memory.
    ORIGIN_LOCAL,
    ORIGIN_LANE, ///< A shuffle from an absent lane.
} OriginKind;

/** Where an undefined value came from. */
typedef struct {
    const void *source;   ///< The site that read it, or the local's declaration.
    const char *variable; ///< NULL for a lane, and for a local whose name is not known.
    uint8_t bits;         ///< Those of a byte that have no value.
    bool may_be_padding;  ///< Bytes beside it have values: copying it is no fault.
    bool is_reported;
    OriginKind kind;
    SourceLine line;
    const char *what; ///< "bins[3]", or "lane 20".
    const char *thread;
    uint32_t first_block; ///< Of the launch that `what` and `thread` are from.
    HostLine allocated_at;
} Origin;

typedef struct {
    VECTOR(BlockLog) blocks; ///< By serial.
    uint32_t first_block;    ///< Of the current operation.
    uint32_t retired_below;  ///< Blocks with a lower serial come before everything from now on.
    bool operation_is_open;  ///< The caller has begun one, and it has not been a launch yet.
    bool operation_is_alone; ///< It has been retired, so its accesses need no records.
    VECTOR(uint64_t) scratch_keys;
    VECTOR(const Site *) cached_loads; ///< Those of this launch that use the read-only cache.
    VECTOR(Origin) origins;
    uint8_t *local_taints; ///< For each of the module's `unset`; 0 until it is first needed.
    HostOrder *host;       ///< NULL until it is needed.
    uint32_t host_poller;  ///< The first block of the latest launch to poll the host's memory.
} Detector;

#endif
