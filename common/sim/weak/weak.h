/** @file
 * Weak memory: lets an access see an older value than the newest, where PTX allows that. Private.
 */
#ifndef SIM_WEAK_WEAK_H
#define SIM_WEAK_WEAK_H

#include "sim/detect/shadow.h"

/** Beyond these the oldest values are forgotten, which only makes every thread see newer ones. */
enum { MOST_VERSIONS = 16, MOST_READERS = 6, MOST_WEAK_CELLS = 1 << 15 };

/** One write to a cell. */
typedef struct {
    uint64_t value;
    uint64_t operand; ///< Of an atomic.
    uint64_t swap;    ///< What a CAS puts in place of its operand.
    uint64_t name;    ///< The same for this write in any run.
    Record writer;
    Record readers[MOST_READERS]; ///< Loads only: the first by each thread.
    uint8_t reader_count;
    bool is_undefined;
    Published published;
} Version;

/** The bytes of one access, with their writes in coherence order. */
struct WeakCell {
    WeakCell *next;   ///< In the hash table.
    uint64_t address; ///< For shared memory it names the block too.
    uint32_t size;
    uint32_t number; ///< Its place in `WeakMemory.cells`.
    /** Accesses of other sizes overlap it. It has no versions, and all see its newest value. */
    bool is_mixed;
    VECTOR(Version) versions;
};

/** An access that a thread stands before. */
typedef struct {
    Thread *thread;
    Site *site;
    Region *region;
    uint64_t offset;
    WeakCell *cell; ///< NULL if none is kept.
} Intent;

static inline bool has_versions(const Intent *intent) {
    return intent->cell && !intent->cell->is_mixed;
}

/** The one that an access follows if it goes before `lag` others. */
static inline Version *version_at(const WeakCell *cell, uint32_t lag) {
    return &cell->versions.items[cell->versions.count - 1 - lag];
}

static inline const Site *site_of_record(const Sim *sim, Record record) {
    return sim->exec.sites.items[record.site];
}

/** Whether the order of such atomics can make no difference to the launch's caller. */
static inline bool commutes_in(const Run *run, const Instruction *instruction) {
    return instruction_commutes(instruction) ||
           (run->launch.tolerates_rounding && instruction_is_blind(instruction) &&
            instruction->mode == ATOMIC_ADD);
}

// sight.c
/** Of a thread that stands before a step of a guided launch. */
Intent intent_of(Sim *sim, Thread *thread);
/** Whether the access would write if it found `before`, and what it would leave. */
bool preview_access(const Intent *intent, uint64_t before, uint64_t *after);

// cells.c
/** Fills in the intent's cell, and makes one if there is none and `is_wanted`. */
void find_weak_cell(Sim *sim, Intent *intent, bool is_wanted);
void forget_versions(WeakCell *cell, uint32_t count);
void weak_memory_clear(Sim *sim);

// placement.c
/** Bit `lag` is set if the access may go before that many writes. Bit 0 always is. */
uint32_t allowed_lags(const Sim *sim, const Intent *intent);
/** Notes an access that has been made at that lag, and passes on the order that it carries. */
void place_access(const Intent *intent, uint32_t lag, const Access *access);

/** Whether the reader's thread has seen that write, or a later one. */
bool has_seen_version(const WeakCell *cell, const Version *version, Record reader);

// fences.c
WeakBlock *weak_block(Sim *sim, uint32_t serial);
/** Takes the place of order_fence() for the fence that the thread is at. */
void weak_fence(Sim *sim, Thread *thread);
void note_acquire(Sim *sim, Thread *thread, Scope scope);
/** Whether the record's thread has since made an acquire that reaches the block `from`. */
bool has_acquired_since(const Sim *sim, Record record, uint32_t from);

// key.c
/** What `WeakMemory.key` will grow by. */
uint64_t access_key(const Sim *sim, const Intent *intent, uint32_t lag);
uint64_t fence_key(Sim *sim, const Thread *thread);
/** The name of the thread's next access or fence. */
uint64_t next_name(const Sim *sim, const Thread *thread);
/** Adds the access, which is about to be placed, to the key. Gives its thread's next history. */
uint64_t key_access(Sim *sim, const Intent *intent, uint32_t lag);

#endif
