#include "sim/count/count.h"

#include <assert.h>

#include "sim/count/lines.h"
#include "sim/exec/memory.h"

void counts_begin(Sim *sim) {
    for (uint32_t i = 0; i < sim->count.tallied.count; i++)
        sim->count.tallied.items[i]->counter = 0;
    sim->count.tallied.count = 0;
    sim->count.work = (Work){0};
    sim->count.counted[COUNTER_SHARED] = &sim->count.work.shared;
    sim->count.counted[COUNTER_GLOBAL] = &sim->count.work.global;
    sim->count.counter_count = COUNTER_GLOBAL + 1;
    if (sim->options.profile) profile_restart(sim);
}

/** Variables, and buffers past the first few, count toward the threads' global total only. */
void begin_tally(Sim *sim, Region *region) {
    if (!region->tally) region->tally = arena_allocate(&sim->arena, 1, sizeof(Tally));
    *region->tally = (Tally){0};
    region->reach[false] = region->reach[true] = (Reach){UINT64_MAX, 0};
    PUSH(sim->count.tallied, region);
    region->counter = COUNTER_GLOBAL;
    if (!region->is_buffer || sim->count.counter_count == MOST_COUNTERS) return;
    region->counter = sim->count.counter_count++;
    sim->count.counted[region->counter] = region->tally;
}

void count_failed_cas(Sim *sim, Site *site, const Region *region, uint32_t count) {
    region->tally->failed_cas += count;
    if (sim->options.profile) site_cost(sim, site)->line.failed_cas += count;
}

static void add_one_kind(Traffic *sum, Traffic more) {
    *sum =
        (Traffic){sum->requests + more.requests, sum->lanes + more.lanes, sum->pieces + more.pieces,
                  sum->fewest + more.fewest, sum->bytes_used + more.bytes_used};
}

void add_traffic(Traffic *sums, const Traffic *more) {
    for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++)
        add_one_kind(&sums[kind], more[kind]);
}

void add_request(Traffic *sums, const WarpRequest *request) {
    const uint32_t lanes = (uint32_t)__builtin_popcount(request->lanes);
    add_one_kind(&sums[request->kind],
                 (Traffic){1, lanes, request->pieces, request->fewest, request->bytes_used});
    if (request->loop_laps)
        add_one_kind(&sums[ACCESS_LOAD],
                     (Traffic){request->loop_laps, lanes + request->loop_failures,
                               request->loop_loads, request->loop_load_fewest,
                               request->bytes_used});
}

void count_thread(Sim *sim, const Thread *thread) {
    for (uint32_t i = 0; i < sim->count.counter_count; i++) {
        Tally *tally = sim->count.counted[i];
        tally->threads += thread->count.accesses[i] != 0;
        tally->busiest_thread = MAX(tally->busiest_thread, thread->count.accesses[i]);
        thread->block->accesses[i] += thread->count.accesses[i];
    }
}

void count_block_accesses(Sim *sim, const uint64_t *accesses) {
    for (uint32_t i = 0; i < sim->count.counter_count; i++) {
        Tally *tally = sim->count.counted[i];
        tally->blocks += accesses[i] != 0;
        tally->busiest_block = MAX(tally->busiest_block, accesses[i]);
    }
}

static void add_counts(uint64_t *sums, uint32_t *lines, const uint64_t *counts,
                       const uint32_t *count_lines, uint32_t length) {
    for (uint32_t i = 0; i < length; i++) {
        if (!sums[i]) lines[i] = count_lines[i];
        sums[i] += counts[i];
    }
}

static void add_accesses(Tally *all, const Tally *one) {
    add_counts(&all->loads, &all->load_line, &one->loads, &one->load_line, 1);
    add_counts(&all->stores, &all->store_line, &one->stores, &one->store_line, 1);
    add_counts(all->atomics_by_operation, all->line_by_operation, one->atomics_by_operation,
               one->line_by_operation, ATOMIC_OPERATION_COUNT);
    add_counts(all->atomics_by_scope, all->line_by_scope, one->atomics_by_scope, one->line_by_scope,
               SCOPE_COUNT);
    all->bytes_loaded += one->bytes_loaded;
    all->bytes_stored += one->bytes_stored;
    all->atomics += one->atomics;
    all->float_atomics += one->float_atomics;
    all->failed_cas += one->failed_cas;
    add_traffic(all->traffic, one->traffic);
    all->bank_conflicts += one->bank_conflicts;
    all->lane_collisions += one->lane_collisions;
    all->hottest_address = MAX(all->hottest_address, one->hottest_address);
}

static void add_other_blocks(Tally *all, const Tally *one) {
    add_accesses(all, one);
    all->threads += one->threads;
    all->blocks += one->blocks;
    all->busiest_thread = MAX(all->busiest_thread, one->busiest_thread);
    all->busiest_block = MAX(all->busiest_block, one->busiest_block);
}

void counts_add(Sim *sim, const Sim *other) {
    for (uint32_t i = 0; i < other->count.tallied.count; i++) {
        const Region *copy = other->count.tallied.items[i];
        Region *region = nearest_region(sim, copy->address);
        if (!region->counter) begin_tally(sim, region);
        add_other_blocks(region->tally, copy->tally);
        extend_reach(region, OP_LOAD, copy->reach[false].begin, copy->reach[false].end);
        extend_reach(region, OP_STORE, copy->reach[true].begin, copy->reach[true].end);
    }
    Work *work = &sim->count.work;
    add_other_blocks(&work->global, &other->count.work.global);
    add_other_blocks(&work->shared, &other->count.work.shared);
    work->barriers += other->count.work.barriers;
    work->fences += other->count.work.fences;
    add_orders(&work->orders, &other->count.work.orders);
    work->warp_operations += other->count.work.warp_operations;
}

void counts_end(Sim *sim) {
    if (sim->options.heat) heat_end_launch(sim);
    sim->count.work.instructions = sim->run.instructions;
    if (sim->options.instructions) *sim->options.instructions += sim->run.instructions;
    for (uint32_t i = 0; i < sim->count.tallied.count; i++)
        add_accesses(&sim->count.work.global, sim->count.tallied.items[i]->tally);
}

const Work *sim_work(const Sim *sim) {
    return &sim->count.work;
}

Tally sim_tally(const Sim *sim, uint64_t address) {
    const Region *region = nearest_region(sim, address);
    if (!region || !region->counter) return (Tally){0};
    assert(region->counter > COUNTER_GLOBAL && "the launch used too many buffers to count each");
    return *region->tally;
}

bool sim_touched(const Sim *sim, uint32_t index, SimTouch *touch) {
    if (index >= sim->count.tallied.count) return false;
    const Region *region = sim->count.tallied.items[index];
    *touch =
        (SimTouch){{region->name, region->address, region->size, region->is_freed}, region->tally};
    return true;
}
