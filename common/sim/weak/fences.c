/** @file
 * Fences, as far as they decide which values a thread may see.
 *
 * PTX puts all `fence.sc` that are in each other's scope in one order, and each synchronises with
 * the later ones. Here that is the order in which they run. The fixed schedules take only what
 * reads prove of it (detect/fence_order.c), since a race must not pass because one fence happened
 * to run first.
 */
#include "sim/weak/weak.h"

/** The host is never shown a stale value, so only the block and the device matter here. */
enum { WEAK_REACHES = FOR_DEVICE + 1 };

WeakBlock *weak_block(Sim *sim, uint32_t serial) {
    WeakMemory *weak = &sim->run.weak;
    while (weak->blocks.count <= serial - sim->detect.first_block)
        PUSH(weak->blocks, (WeakBlock){0});
    return &weak->blocks.items[serial - sim->detect.first_block];
}

void note_acquire(Sim *sim, Thread *thread, Scope scope) {
    WeakBlock *block = weak_block(sim, thread->block->serial);
    if (!block->acquired_at)
        block->acquired_at = allocate(sim->run.block_threads, WEAK_REACHES * sizeof(uint32_t));
    uint32_t *ticks = &block->acquired_at[(size_t)thread->index * WEAK_REACHES];
    ticks[FOR_BLOCK] = ++thread->block->tick;
    if (scope != SCOPE_BLOCK) ticks[FOR_DEVICE] = ticks[FOR_BLOCK];
}

bool has_acquired_since(const Sim *sim, Record record, uint32_t from) {
    const WeakMemory *weak = &sim->run.weak;
    const uint32_t index = record.block - sim->detect.first_block;
    const uint32_t *ticks =
        index < weak->blocks.count ? weak->blocks.items[index].acquired_at : NULL;
    const uint32_t reach = record.block == from ? FOR_BLOCK : FOR_DEVICE;
    return ticks && record.tick < ticks[record.thread * WEAK_REACHES + reach];
}

void weak_fence(Sim *sim, Thread *thread) {
    const Instruction *fence = thread->pc;
    Ordering *ordering = &thread->detect.ordering;
    if (fence->order & ORDER_ACQUIRE) note_acquire(sim, thread, fence->scope);
    FenceOrder *orders[WEAK_REACHES] = {&weak_block(sim, thread->block->serial)->fences,
                                        &sim->run.weak.fences};
    const uint32_t reaches = !(fence->order & ORDER_SEQUENTIAL) ? 0
                             : fence->scope == SCOPE_BLOCK      ? 1
                                                                : WEAK_REACHES;
    for (uint32_t i = 0; i < reaches; i++) clock_merge(&ordering->known, orders[i]->clock);
    order_fence(sim, thread, fence->scope, fence->order);
    if (!reaches) return;

    const uint64_t name = next_name(sim, thread);
    sim->run.weak.key += fence_key(sim, thread);
    thread->weak.history = name;
    for (uint32_t i = 0; i < reaches; i++) {
        clock_assign(&orders[i]->clock, ordering->fenced[i]);
        orders[i]->latest = name;
    }
}
