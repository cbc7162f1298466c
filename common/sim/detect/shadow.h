/** @file
 * Shadow memory: for each word, the accesses that a later one could still race with. Private.
 */
#ifndef SIM_DETECT_SHADOW_H
#define SIM_DETECT_SHADOW_H

#include "sim/detect/order.h"

/** A record, with its place among the atomic and volatile accesses of its address. */
typedef struct {
    Record record;
    uint32_t version; ///< Counts writes: the one that it made, or the one that it read.
    uint32_t chain;   ///< Equal for a write and the atomics that built on it; 0 for none.
} Stamped;

typedef VECTOR(Stamped) StampedList;

enum { MIXED_SIZES = 255 };
#define MANY_BLOCKS UINT32_MAX

/** The atomic writes that changed one byte. */
typedef struct {
    Stamped latest;
    Stamped overwritten; ///< The last of an earlier chain, if nothing orders it before the latest.
} Changers;

/** The part of a cell that few cells need. */
typedef struct {
    StampedList loads;  ///< Plain loads that the cell has no room for.
    StampedList twins;  ///< Earlier stores of the same value as the cell's, not ordered before it.
    StampedList writes; ///< Atomic writes since the cell's store.
    StampedList reads;  ///< Atomic and volatile reads since then.
    StampedList witnesses; ///< Atomic writes that now matter only for what they saw.
    Changers *changers;    ///< For each byte of the word; see narrow.h.
    Published published;
    Clock *fences; ///< The `fence.sc` that came before its writes; see fence_order.c.
    uint32_t newest_block;
    uint32_t version;
    uint32_t store_chain; ///< The chain that the cell's store began, if that was volatile.
    uint32_t scans;       ///< Of `loads` or `twins`, to know when thinning them again may pay.
    // A summary of the atomics in `writes` and `reads`, which spares most of them any search.
    uint32_t only_block; ///< 0 for none, or MANY_BLOCKS.
    uint8_t only_size;   ///< 0 for none, or MIXED_SIZES.
    bool has_block_scope;
    bool has_volatile_read;
    bool has_stale_access; ///< So the chains no longer tell who has seen which write.
    uint32_t atomics;      ///< Those of the current launch, for the tallies.
} History;

/** Atomics in a row from one site and block, each of which only takes the place of the one before.
 * They are kept in the cell, so that the history is not touched until the streak ends. */
typedef struct {
    Record latest;
    uint32_t atomics; ///< As in History.
} Streak;

typedef struct {
    Record store; ///< The latest write that was not atomic.
    union {
        Record loads[2];
        Streak streak; ///< No load matters while there is one.
    };
    bool has_streak;
    History *history;
} Cell;

enum { PAGE_BITS = 8, PAGE_BYTES = 1 << PAGE_BITS };

/** A cell covers a word, until a narrower access to the page splits it. */
struct ShadowPage {
    union {
        Cell *cells;   ///< NULL until the page is first accessed.
        Record *loads; ///< Of a light page.
    };
    uint8_t cell_bits;
    bool is_light; ///< Each cell has had one plain load at most, so it needs a quarter of the room.
};

/** One access, as the race detector sees it. HOT code hands it to other code by value: so long as
 * its address is not taken, it stays in registers. */
typedef struct {
    Sim *sim;
    Thread *thread;
    Site *site;
    Region *region;
    uint64_t offset;
    uint32_t size;
    uint32_t in_word; ///< Where in its word the cell lies that is being checked.
    uint32_t floor;   ///< Records of lower blocks no longer matter here.
    Record record;
    bool reads;
    bool writes;  ///< False for a CAS that fails.
    bool changes; ///< It leaves other bytes than it found.
    bool finds_undefined;
    bool has_versions; ///< Weak memory knows which write it sees, and hands on that one's order.
    bool is_stale;     ///< That is not the newest.
    uint64_t operand;  ///< Of an atomic.
    uint64_t before;
    uint64_t after;
} Access;

HOT bool precedes(Record record, const Access *access) {
    return is_ordered(access->sim, access->thread, &record, access->floor);
}

/** The page that the access is to, with cells no wider than it. It is light only if it may be. */
ShadowPage *shadow_prepare_page(const Access *access, bool may_be_light);
void shadow_free(Region *region);

/** The page that holds `offset`, as it is; NULL if the region has no shadow yet. */
HOT ShadowPage *shadow_page(const Region *region, uint64_t offset) {
    return region->shadow ? &region->shadow[offset >> PAGE_BITS] : NULL;
}

HOT uint32_t cell_index(const ShadowPage *page, uint64_t offset) {
    return (uint32_t)(offset % PAGE_BYTES) >> page->cell_bits;
}

/** Moves the cell's streak, if it has one, into its history. */
void end_streak(Cell *cell);
/** A copy that shares the cell's history, and has no streak. */
Cell shadow_cell(const ShadowPage *page, uint64_t offset);

/** The cell's history, made if need be, and marked as in use by this access. */
History *history_for(Cell *cell, const Access *access);
/** Forgets its reads and atomic writes, and what they published. */
void history_restart(History *history);

/** Appends an entry, first dropping others that have become redundant. */
void entries_add(StampedList *entries, Stamped entry, const Access *access);
/** Drops each entry for which another one is certain to show any race that it would. */
void entries_thin(StampedList *entries, const Access *access);

#endif
