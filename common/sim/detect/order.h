/** @file
 * Causality order: which earlier accesses a thread is certain to come after. Private.
 */
#ifndef SIM_DETECT_ORDER_H
#define SIM_DETECT_ORDER_H

#include "sim/machine.h"

/** Who made an access, when and where. All zero is no access. */
typedef struct {
    uint32_t block;
    uint32_t tick;
    union {
        struct {
            uint32_t site : SITE_BITS;
            uint32_t thread : 10;
            uint32_t fence_scope : 2; ///< The Scope with which the thread had released before it.
        };
        uint32_t fields; ///< All three. Written one by one, they stall the processor.
    };
} Record;

HOT Record new_record(const Thread *thread, const Site *site, uint32_t fence_scope) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bit fields start at the low end");
    return (Record){.block = thread->block->serial,
                    .tick = thread->block->tick,
                    .fields =
                        site->id | thread->index << SITE_BITS | fence_scope << (SITE_BITS + 10)};
}

typedef struct {
    uint32_t block;
    Clock *clock;
} BlockClock;

/** What the writes to a flag hand over to those who read it. */
typedef struct {
    Clock *to_device;
    Clock *to_host; ///< The part of that which was released at system scope.
    VECTOR(BlockClock) to_blocks;
} Published;

bool clock_knows(const Sim *sim, const Clock *clock, Record record);
/** Whether the access came before a barrier, stamped `tick`, that its thread joined. */
bool passed_barrier(const Sim *sim, Record record, uint32_t tick);
bool is_ordered_indirectly(const Sim *sim, const Thread *thread, Record record);

/** Whether the access is ordered before the thread's next one. Blocks below `floor` all are. */
HOT bool is_ordered(const Sim *sim, const Thread *thread, const Record *record, uint32_t floor) {
    if (record->block < floor) return true;
    const Block *block = thread->block;
    if (record->block == block->serial) {
        if (record->tick < block->barrier_tick && !block->has_early_leavers) return true;
        if (record->thread == thread->index) return true;
    }
    return is_ordered_indirectly(sim, thread, *record);
}

void order_fence(Sim *sim, Thread *thread, Scope scope, uint32_t order);
/** The thread releases to its own block, through `clock`. */
void order_release_into(Sim *sim, Thread *thread, Clock **clock);
/** The atomic or volatile read that the thread is at has seen what `published` goes with. That is
 * NULL if the read cannot pair with the write that it sees. */
void order_subscribe(const Sim *sim, Thread *thread, const Published *published, uint64_t address);
/** Likewise for a write of the host's, which hands `known` over. */
void order_subscribe_to_host(const Sim *sim, Thread *thread, Clock *known, uint64_t address);
/** The atomic or volatile write that the thread is at adds to `published`. */
void order_publish(Sim *sim, Thread *thread, Published *published, uint64_t address);
/** As if a relaxed read that the thread made earlier had seen that. */
void order_hear(const Sim *sim, Thread *thread, const Published *published, uint64_t address);
/** How far a relaxed write by the thread to that address would release anything. */
Scope order_released_scope(const Thread *thread, uint64_t address);
void published_merge(const Sim *sim, Published *published, const Published *other);
void published_clear(Published *published);
void published_free(Published *published);
/** All live threads of the block pass a barrier. */
void order_barrier(Sim *sim, Block *block);
/** The `lanes` of a warp pass `__syncwarp`. */
void order_syncwarp(Block *block, uint32_t warp, uint32_t lanes);
void ordering_clear(Ordering *ordering);

#endif
