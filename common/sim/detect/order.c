/** @file
 * Follows the memory consistency model of the PTX ISA.
 *
 * A block counts ticks, and an access is stamped with the count. Knowing tick T of a thread means
 * coming after all its accesses stamped below T. Knowing tick T of a block's barriers means that of
 * every thread that joined the barrier. A thread knows its own block's barriers without a clock, so
 * kernels with no fence and no `__syncwarp` never make one.
 *
 * Between blocks, order travels in three steps. A release fence notes what the thread knows
 * (`fenced`). An atomic write leaves that with the address, and an atomic read picks it up
 * (`pending`). An acquire fence makes it `known`. A `red` picks nothing up.
 *
 * An access that releases or acquires does both steps at once, but for its own address only. It
 * still serves the thread's later writes, or earlier reads, of that address: a Tie remembers those.
 */
#include "sim/detect/order.h"

#include <assert.h>
#include <stdlib.h>

#include "sim/detect/fence_order.h"

/** A thread remembers this many addresses of each kind; the oldest is the first to go. */
enum { MOST_TIES = 8 };

typedef struct {
    uint64_t address;
    Clock *clocks[REACH_COUNT];
} Tie;

typedef enum { TIE_RELEASED, TIE_HEARD, TIE_KIND_COUNT } TieKind;

struct Ties {
    Tie of[TIE_KIND_COUNT][MOST_TIES];
    uint32_t made[TIE_KIND_COUNT];
};

static Tie *find_tie(const Ordering *ordering, TieKind kind, uint64_t address) {
    for (uint32_t i = 0; ordering->ties && i < MOST_TIES; i++)
        if (ordering->ties->of[kind][i].address == address) return &ordering->ties->of[kind][i];
    return NULL;
}

static void tie_clear(Tie *tie) {
    for (uint32_t reach = 0; reach < REACH_COUNT; reach++) clock_assign(&tie->clocks[reach], NULL);
}

static void tie_up(Ordering *ordering, TieKind kind, uint64_t address,
                   Clock *const clocks[REACH_COUNT]) {
    if (!clocks[FOR_BLOCK] && !clocks[FOR_DEVICE] && !clocks[FOR_HOST]) return;
    Tie *tie = find_tie(ordering, kind, address);
    if (!tie) {
        if (!ordering->ties) ordering->ties = allocate(1, sizeof(Ties));
        tie = &ordering->ties->of[kind][ordering->ties->made[kind]++ % MOST_TIES];
        tie_clear(tie);
        tie->address = address;
    }
    for (uint32_t reach = 0; reach < REACH_COUNT; reach++)
        clock_merge(&tie->clocks[reach], clocks[reach]);
}

static bool has_dropped_ties(const Ordering *ordering, TieKind kind) {
    return ordering->ties && ordering->ties->made[kind] > MOST_TIES;
}

/** If a tie to `address` would push one out, lets that one serve every address, as a fence does. */
static void keep_oldest_release(Ordering *ordering, uint64_t address) {
    if (!ordering->ties || find_tie(ordering, TIE_RELEASED, address)) return;
    const Tie *oldest =
        &ordering->ties->of[TIE_RELEASED][ordering->ties->made[TIE_RELEASED] % MOST_TIES];
    for (uint32_t reach = 0; reach < REACH_COUNT; reach++)
        clock_merge(&ordering->fenced[reach], oldest->clocks[reach]);
}

bool passed_barrier(const Sim *sim, Record record, uint32_t tick) {
    const uint32_t *left_at = log_of(sim, record.block)->left_at;
    return record.tick < tick && (!left_at || record.tick < left_at[record.thread]);
}

bool clock_knows(const Sim *sim, const Clock *clock, Record record) {
    if (!clock) return false;
    const uint64_t row = clock_row(record.block, record.thread / SIM_WARP_SIZE);
    return record.tick < clock_tick(clock, row, record.thread % SIM_WARP_SIZE) ||
           passed_barrier(sim, record, clock_tick(clock, clock_row(record.block, BARRIER_ROW), 0));
}

bool is_ordered_indirectly(const Sim *sim, const Thread *thread, Record record) {
    const Block *block = thread->block;
    if (record.block == block->serial) {
        if (block->has_early_leavers && passed_barrier(sim, record, block->barrier_tick))
            return true;
    } else if (record.block < sim->detect.first_block) {
        const SimOptions *options = &sim->options;
        if (options->precedes(options->context, log_of(sim, record.block)->operation,
                              sim->operations.count - 1) ||
            clock_knows(sim, sim->host_thread.detect.ordering.known, record))
            return true;
    }
    return clock_knows(sim, thread->detect.ordering.known, record);
}

/** A new reference to all that is ordered before this point in the thread. */
static Clock *release(Sim *sim, Thread *thread, Scope scope) {
    Block *block = thread->block;
    BlockLog *log = log_of(sim, block->serial);
    const uint32_t tick = thread->detect.ordering.release_tick = ++block->tick;
    assert(tick > block->barrier_tick);
    *(scope == SCOPE_BLOCK ? &log->block_fence_tick : &log->device_fence_tick) = tick;
    Clock *own = NULL;
    clock_raise(&own, clock_row(block->serial, thread->index / SIM_WARP_SIZE), lane_bit(thread),
                tick);
    if (block->barrier_tick)
        clock_raise(&own, clock_row(block->serial, BARRIER_ROW), 1, block->barrier_tick);
    clock_merge(&own, thread->detect.ordering.known);
    return own;
}

static void move_into(Clock **into, Clock **from) {
    clock_merge(into, *from);
    clock_assign(from, NULL);
}

void order_release_into(Sim *sim, Thread *thread, Clock **clock) {
    Clock *now = release(sim, thread, SCOPE_BLOCK);
    move_into(clock, &now);
}

void order_fence(Sim *sim, Thread *thread, Scope scope, uint32_t order) {
    Ordering *ordering = &thread->detect.ordering;
    if (order & ORDER_ACQUIRE) {
        for (uint32_t reach = 0; reach < reaches_of(scope); reach++)
            move_into(&ordering->known, &ordering->pending[reach]);
        ordering->acquired_too_narrowly = ordering->pending[FOR_DEVICE] != NULL;
    }
    if (!(order & ORDER_RELEASE)) return;
    const bool takes_place = order & ORDER_SEQUENTIAL && follows_fence_order(sim);
    if (takes_place) fence_order_acquire(thread, scope);
    Clock *now = release(sim, thread, scope);
    if (takes_place) fence_order_release(sim, thread, scope, &now);
    for (uint32_t reach = 0; reach < reaches_of(scope); reach++) {
        clock_assign(&ordering->fenced[reach], now);
        if (order & ORDER_SEQUENTIAL) clock_assign(&ordering->sequential[reach], now);
    }
    clock_assign(&now, NULL);
    ordering->fence_scope = (uint8_t)MAX(ordering->fence_scope, scope);
    ordering->read_since_fence = 0;
}

static BlockClock *find_block_clock(const Published *published, uint32_t block) {
    for (uint32_t i = 0; i < published->to_blocks.count; i++)
        if (published->to_blocks.items[i].block == block) return &published->to_blocks.items[i];
    return NULL;
}

static void take_seen(const Sim *sim, Ordering *ordering, Clock *const seen[REACH_COUNT],
                      uint64_t address, uint32_t acquired_reaches) {
    const Tie *heard = acquired_reaches ? find_tie(ordering, TIE_HEARD, address) : NULL;
    // A tie that is forgotten must not let a thread see a value that PTX forbids.
    const bool may_lack_tie = sim->run.weak.values && has_dropped_ties(ordering, TIE_HEARD);
    for (uint32_t reach = 0; reach < REACH_COUNT; reach++) {
        const bool acquires = reach < acquired_reaches;
        clock_merge(acquires ? &ordering->known : &ordering->pending[reach], seen[reach]);
        if (acquires && heard) clock_merge(&ordering->known, heard->clocks[reach]);
        if (acquires && may_lack_tie) clock_merge(&ordering->known, ordering->pending[reach]);
    }
    if (acquired_reaches <= FOR_DEVICE && sim->run.uses & USES_ACQUIRING_ACCESS)
        tie_up(ordering, TIE_HEARD, address, seen);
}

static void subscribe(const Sim *sim, Thread *thread, const Published *published, uint64_t address,
                      uint32_t acquired_reaches) {
    Ordering *ordering = &thread->detect.ordering;
    const BlockClock *nearby =
        published ? find_block_clock(published, thread->block->serial) : NULL;
    Clock *const seen[REACH_COUNT] = {nearby ? nearby->clock : NULL,
                                      published ? published->to_device : NULL};
    take_seen(sim, ordering, seen, address, acquired_reaches);
    if (acquired_reaches == 1 && published) ordering->acquired_too_narrowly = true;
}

static uint32_t reaches_acquired(const Instruction *read) {
    return read->order & ORDER_ACQUIRE ? reaches_of(read->scope) : 0;
}

void order_subscribe(const Sim *sim, Thread *thread, const Published *published, uint64_t address) {
    subscribe(sim, thread, published, address, reaches_acquired(thread->pc));
}

void order_subscribe_to_host(const Sim *sim, Thread *thread, Clock *known, uint64_t address) {
    Clock *const seen[REACH_COUNT] = {[FOR_HOST] = known};
    take_seen(sim, &thread->detect.ordering, seen, address, reaches_acquired(thread->pc));
}

void order_hear(const Sim *sim, Thread *thread, const Published *published, uint64_t address) {
    subscribe(sim, thread, published, address, 0);
}

Scope order_released_scope(const Thread *thread, uint64_t address) {
    const Ordering *ordering = &thread->detect.ordering;
    const Tie *tie = find_tie(ordering, TIE_RELEASED, address);
    if (ordering->fenced[FOR_DEVICE] || (tie && tie->clocks[FOR_DEVICE])) return SCOPE_DEVICE;
    return ordering->fenced[FOR_BLOCK] || tie ? SCOPE_BLOCK : SCOPE_NONE;
}

static Clock **block_clock(const Sim *sim, Published *published, uint32_t block) {
    BlockClock *found = find_block_clock(published, block);
    if (found) return &found->clock;
    for (uint32_t i = 0; i < published->to_blocks.count; i++) {
        BlockClock *stale = &published->to_blocks.items[i];
        if (!log_of(sim, stale->block)->has_ended) continue;
        clock_assign(&stale->clock, NULL);
        stale->block = block;
        return &stale->clock;
    }
    PUSH(published->to_blocks, (BlockClock){block, NULL});
    return &LAST(published->to_blocks).clock;
}

void order_publish(Sim *sim, Thread *thread, Published *published, uint64_t address) {
    const Instruction *write = thread->pc;
    Ordering *ordering = &thread->detect.ordering;
    if (write->order & ORDER_RELEASE) {
        Clock *now = release(sim, thread, write->scope);
        if (sim->run.weak.values) keep_oldest_release(ordering, address);
        Clock *clocks[REACH_COUNT] = {0};
        for (uint32_t reach = 0; reach < reaches_of(write->scope); reach++) clocks[reach] = now;
        tie_up(ordering, TIE_RELEASED, address, clocks);
        clock_assign(&now, NULL);
    }
    const Tie *released = find_tie(ordering, TIE_RELEASED, address);
    Clock *const *sources[] = {ordering->fenced, released ? released->clocks : NULL};
    for (size_t i = 0; i < COUNT_OF(sources) && sources[i]; i++) {
        // Where every fence has device scope, the block gets nothing that others do not.
        if (sources[i][FOR_BLOCK] && sim->run.uses & USES_BLOCK_FENCE)
            clock_merge(block_clock(sim, published, thread->block->serial), sources[i][FOR_BLOCK]);
        clock_merge(&published->to_device, sources[i][FOR_DEVICE]);
        clock_merge(&published->to_host, sources[i][FOR_HOST]);
    }
}

void published_merge(const Sim *sim, Published *published, const Published *other) {
    clock_merge(&published->to_device, other->to_device);
    clock_merge(&published->to_host, other->to_host);
    for (uint32_t i = 0; i < other->to_blocks.count; i++) {
        const BlockClock *one = &other->to_blocks.items[i];
        if (!log_of(sim, one->block)->has_ended)
            clock_merge(block_clock(sim, published, one->block), one->clock);
    }
}

void published_free(Published *published) {
    published_clear(published);
    free(published->to_blocks.items);
}

void published_clear(Published *published) {
    clock_assign(&published->to_device, NULL);
    clock_assign(&published->to_host, NULL);
    for (uint32_t i = 0; i < published->to_blocks.count; i++)
        clock_assign(&published->to_blocks.items[i].clock, NULL);
    published->to_blocks.count = 0;
}

void ordering_clear(Ordering *ordering) {
    clock_assign(&ordering->known, NULL);
    clock_assign(&ordering->overheard, NULL);
    for (uint32_t reach = 0; reach < REACH_COUNT; reach++) {
        clock_assign(&ordering->fenced[reach], NULL);
        clock_assign(&ordering->sequential[reach], NULL);
        clock_assign(&ordering->pending[reach], NULL);
    }
    for (TieKind kind = 0; ordering->ties && kind < TIE_KIND_COUNT; kind++)
        for (uint32_t i = 0; i < MOST_TIES; i++) tie_clear(&ordering->ties->of[kind][i]);
    free(ordering->ties);
    ordering->ties = NULL;
}

/** Threads that meet pool what they know. They pool half-finished handovers too: sequentially
 * consistent fences are totally ordered, so it does not matter which thread writes the flag after
 * one, or reads the flag before the other. */
static void pool(Ordering *all, const Ordering *one) {
    clock_merge(&all->known, one->known);
    clock_merge(&all->overheard, one->overheard);
    for (uint32_t reach = 0; reach < REACH_COUNT; reach++)
        clock_merge(&all->pending[reach], one->pending[reach]);
    clock_merge(&all->sequential[FOR_HOST], one->sequential[FOR_HOST]);
    // These two clocks are mostly one and the same, and then one merge serves both.
    const bool are_same = all->sequential[FOR_BLOCK] == all->sequential[FOR_DEVICE] &&
                          one->sequential[FOR_BLOCK] == one->sequential[FOR_DEVICE];
    clock_merge(&all->sequential[FOR_DEVICE], one->sequential[FOR_DEVICE]);
    if (are_same)
        clock_assign(&all->sequential[FOR_BLOCK], all->sequential[FOR_DEVICE]);
    else
        clock_merge(&all->sequential[FOR_BLOCK], one->sequential[FOR_BLOCK]);
}

/** With stale values those fences are put in order as they run, so a read stays its own thread's.
 */
static void share(const Ordering *all, Ordering *one, bool is_weak) {
    clock_assign(&one->known, all->known);
    clock_assign(&one->overheard, all->overheard);
    for (uint32_t reach = 0; reach < REACH_COUNT; reach++) {
        if (is_weak)
            clock_merge(&one->overheard, all->pending[reach]);
        else
            clock_assign(&one->pending[reach], all->pending[reach]);
        if (!all->sequential[reach]) continue;
        if (one->fenced[reach] == one->sequential[reach])
            clock_assign(&one->fenced[reach], all->sequential[reach]);
        else
            clock_merge(&one->fenced[reach], all->sequential[reach]);
        clock_assign(&one->sequential[reach], all->sequential[reach]);
        one->fence_scope = (uint8_t)MAX(one->fence_scope, SCOPE_BLOCK + reach);
    }
}

/** Threads that have ended get no order from this barrier or any later one. */
static void note_early_leavers(Sim *sim, Block *block) {
    BlockLog *log = log_of(sim, block->serial);
    const uint32_t count = sim->run.block_threads;
    if (!log->left_at) log->left_at = allocate(count, sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        const Thread *thread = &block->threads[i];
        if (warp_of(thread)->live & lane_bit(thread))
            log->left_at[i] = UINT32_MAX;
        else if (!block->has_early_leavers || log->left_at[i] == UINT32_MAX)
            log->left_at[i] = block->barrier_tick;
    }
    block->has_early_leavers = true;
}

void order_barrier(Sim *sim, Block *block) {
    BlockLog *log = log_of(sim, block->serial);
    assert(block->at_barrier == block->live);
    if (block->live < sim->run.block_threads) note_early_leavers(sim, block);
    block->barrier_tick = ++block->tick;
    if (!log->block_fence_tick && !log->device_fence_tick)
        log->unfenced_barrier_tick = block->barrier_tick;
    if (!(sim->run.uses & (USES_FENCE | USES_SYNCWARP))) return;

    Ordering all = {0};
    for (uint32_t warp = 0; warp < sim->run.warp_count; warp++)
        FOR_EACH_LANE (lane, block->warps[warp].live)
            pool(&all, &block->threads[warp * SIM_WARP_SIZE + lane].detect.ordering);
    for (uint32_t warp = 0; warp < sim->run.warp_count; warp++)
        FOR_EACH_LANE (lane, block->warps[warp].live)
            share(&all, &block->threads[warp * SIM_WARP_SIZE + lane].detect.ordering,
                  sim->run.weak.values);
    ordering_clear(&all);
}

void order_syncwarp(Block *block, uint32_t warp, uint32_t lanes) {
    Thread *threads = &block->threads[(size_t)warp * SIM_WARP_SIZE];
    Ordering all = {0};
    FOR_EACH_LANE (lane, lanes) pool(&all, &threads[lane].detect.ordering);
    clock_raise(&all.known, clock_row(block->serial, warp), lanes, ++block->tick);
    FOR_EACH_LANE (lane, lanes) share(&all, &threads[lane].detect.ordering, false);
    ordering_clear(&all);
}
