/** @file
 * Makes and frees what a block needs for asynchronous copies.
 */
#include <stdlib.h>

#include "sim/async/async.h"
#include "sim/sched/launch.h"

BlockAsync *async_of(const Sim *sim, Block *block) {
    if (block->async) return block->async;
    block->async = allocate(1, sizeof(BlockAsync));
    block->async->groups = allocate(sim->run.block_threads, sizeof *block->async->groups);
    return block->async;
}

static uint32_t start_engine(Sim *sim, const Block *block, uint32_t *engine) {
    if (!*engine) *engine = log_block(sim, log_of(sim, block->serial)->number);
    return *engine;
}

Record engine_record(Sim *sim, Thread *thread, uint32_t *engine) {
    thread->block->tick++;
    Record record = new_record(thread, current_site(thread), SCOPE_NONE);
    record.block = start_engine(sim, thread->block, engine);
    return record;
}

void learn_copies(Clock **clock, uint32_t engine, uint32_t thread, uint32_t tick) {
    if (engine)
        clock_raise(clock, clock_row(engine, thread / SIM_WARP_SIZE), 1U << thread % SIM_WARP_SIZE,
                    tick);
}

/** PTX wants a proxy fence somewhere on the way by which order gets from a write to a bulk copy. So
 * all that the thread knows of its block it now knows of the proxy engine too, and hands on. */
void pass_proxy_fence(Sim *sim, Thread *thread) {
    Block *block = thread->block;
    const uint32_t proxy = start_engine(sim, block, &block->async->engines[ENGINE_PROXY]);
    Clock **known = &thread->detect.ordering.known;
    for (uint32_t warp = 0; warp < sim->run.warp_count; warp++)
        clock_copy_row(known, clock_row(block->serial, warp), clock_row(proxy, warp));
    clock_raise(known, clock_row(proxy, BARRIER_ROW), 1, block->barrier_tick);
    learn_copies(known, proxy, thread->index, ++block->tick);
}

bool is_behind_proxy_fence(const Sim *sim, const Thread *thread, Record record) {
    record.block = thread->block->async->engines[ENGINE_PROXY];
    return record.block && clock_knows(sim, thread->detect.ordering.known, record);
}

/** Only its block's fences can have released its copies to other blocks. */
static void end_engine(const Sim *sim, const Block *block, uint32_t engine) {
    if (!engine) return;
    log_of(sim, engine)->has_ended = true;
    log_of(sim, engine)->device_fence_tick = log_of(sim, block->serial)->device_fence_tick;
}

void retire_async(Sim *sim, Block *block) {
    BlockAsync *async = block->async;
    if (!async) return;
    for (EngineKind kind = 0; kind < ENGINE_KIND_COUNT; kind++)
        end_engine(sim, block, async->engines[kind]);
    for (uint32_t i = 0; i < async->mbarriers.count; i++) {
        Mbarrier *mbarrier = &async->mbarriers.items[i];
        end_engine(sim, block, mbarrier->engine);
        clock_assign(&mbarrier->gathering, NULL);
        clock_assign(&mbarrier->completed, NULL);
        free(mbarrier->flights.items);
    }
    for (uint32_t i = 0; i < sim->run.block_threads; i++)
        for (GroupsKind kind = 0; kind < GROUPS_KIND_COUNT; kind++)
            free(async->groups[i][kind].open.items);
    free(async->mbarriers.items);
    free(async->groups);
    free(async);
    block->async = NULL;
}
