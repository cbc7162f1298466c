/** @file
 * Asynchronous copies and mbarriers. Private.
 *
 * A copy moves its bytes as soon as it is issued. What it lacks is order: the race detector records
 * its accesses under the serial of an *engine*, a shadow of the block whose threads join no
 * barrier. So they race with everything, even with the thread that issued them, until a wait or an
 * mbarrier puts them in that thread's clock. From there the order travels like any other.
 *
 * A thread's copies complete in the order of their groups or phases, so one tick for each thread of
 * an engine is enough. Copies that complete apart from each other have engines of their own.
 */
#ifndef SIM_ASYNC_ASYNC_H
#define SIM_ASYNC_ASYNC_H

#include "sim/detect/shadow.h"

typedef enum { GROUPS_SMALL, GROUPS_BULK, GROUPS_KIND_COUNT } GroupsKind;

/** A thread's copies of one kind. Each tick lies after the copies that it covers. */
typedef struct {
    VECTOR(uint32_t) open; ///< Groups that it has committed, and not waited for.
    uint32_t committed;
    uint32_t waited; ///< Of its latest wait, whatever that covered.
    uint32_t read;
    uint32_t complete;
    uint32_t tied; ///< To an mbarrier.
} CopyGroups;

/** A bulk copy that an mbarrier has yet to count. */
typedef struct {
    Record record;
    uint32_t bytes;
} Flight;

typedef struct {
    Region *region;
    uint64_t offset;
    const Site *init;
    uint32_t phase;
    uint32_t expected;
    uint32_t pending;
    int64_t bytes_due;
    VECTOR(Flight) flights;
    uint32_t engine;  ///< Of its bulk copies.
    Clock *gathering; ///< What all arrivals so far have released,
    Clock *completed; ///< and those up to the end of the latest phase.
} Mbarrier;

typedef enum {
    ENGINE_SMALL,
    ENGINE_BULK_READS,
    ENGINE_BULK_WRITES,
    ENGINE_PROXY, ///< It copies nothing: see pass_proxy_fence().
    ENGINE_KIND_COUNT
} EngineKind;

struct BlockAsync {
    uint32_t engines[ENGINE_KIND_COUNT];     ///< Serials; 0 until they are needed.
    CopyGroups (*groups)[GROUPS_KIND_COUNT]; ///< For each thread.
    VECTOR(Mbarrier) mbarriers;
};

/** Bytes that an instruction reads or writes. */
typedef struct {
    Region *region;
    uint64_t offset;
    uint32_t size;
} Stretch;

static inline bool is_async_site(const Site *site) {
    return site->instruction && opcode_is_async(site->instruction->opcode);
}

static inline uint64_t shared_address(uint64_t slot) {
    return WINDOW_SHARED + (uint32_t)slot;
}

// engines.c
BlockAsync *async_of(const Sim *sim, Block *block);
/** Stamps an access of the instruction that the thread is at. `*engine` is made if it is 0. */
Record engine_record(Sim *sim, Thread *thread, uint32_t *engine);
/** Makes the clock know the thread's copies on that engine that are stamped below `tick`. */
void learn_copies(Clock **clock, uint32_t engine, uint32_t thread, uint32_t tick);
void pass_proxy_fence(Sim *sim, Thread *thread);
/** Whether a proxy fence is ordered after an access of the thread's block, and before the thread.
 */
bool is_behind_proxy_fence(const Sim *sim, const Thread *thread, Record record);
void retire_async(Sim *sim, Block *block);

// stretch.c
/** False, with the launch ended, unless the bytes lie in one variable at a multiple of `grain`. */
bool find_stretch(Sim *sim, const Thread *thread, uint64_t address, uint32_t size, uint32_t grain,
                  Stretch *found);
/** The first of the aligned pieces that a stretch falls into, as a read. */
Access first_piece(Sim *sim, Thread *thread, Stretch stretch, Record record);
/** Counts the access, and checks it for races. */
void observe_piece(const Access *access);

// copy.c
/** Runs the OP_ASYNC or OP_MBARRIER that the thread is at, and moves on unless its turn is up. */
Stop run_async(Sim *sim, Thread *thread, uint32_t *turn);

// mbarrier.c
/** NULL, with the launch ended, unless an initialised one lies there. */
Mbarrier *use_mbarrier(Sim *sim, Thread *thread, uint64_t address);
void add_flight(Sim *sim, Mbarrier *mbarrier, Flight flight);
Stop run_mbarrier(Sim *sim, Thread *thread);

// explain/async_cause.c
/** For a race in one launch of which either side is an async site. To free(). */
char *async_race_cause(const Access *access, Record earlier, bool earlier_wrote);
/** Adds to a hang the mbarrier that a thread waits at. False if none does. */
bool tell_mbarrier_wait(const Sim *sim, Finding *hang, Text *cause);

#endif
