/** @file
 * Runs a launch by whole warps, and proves on the way that no other order could differ.
 *
 * If no two accesses conflict, but for those that barriers order and for integer sums, then each
 * thread reads the same values under every schedule. One run then stands for them all, and it can
 * be the fastest: block after block, warp after warp, with each instruction done for 32 lanes at
 * once.
 *
 * This engine reports nothing. At a conflict, a bad access, the use of an undefined value or
 * anything that it does not know, it undoes its writes and gives up, and the interpreter runs the
 * launch thread by thread. So its checks may be too strict, but never too lax.
 */
#include "sim/lanes/run.h"

#include <stdlib.h>

#include "sim/count/count.h"
#include "sim/exec/memory.h"
#include "sim/exec/thread.h"
#include "sim/lanes/crew.h"

enum { FIRST_TAG = 64 };

static LaneStop run_interval(Lanes *engine, LaneWarp **warps, bool is_first) {
    uint32_t waiting = 0;
    const uint32_t count = engine->sim->run.warp_count;
    for (uint32_t i = 0; i < count; i++) {
        if (!lanes_review(engine) || !next_tags(engine)) return LANES_GIVE_UP;
        engine->warp_tag = engine->tag;
        if (!i) engine->interval_tag = engine->tag;
        if (!i && is_first) engine->block_tag = engine->tag;
        if (is_first) warps[i] = warp_begin(engine, i);
        if (!warps[i]) return LANES_GIVE_UP;
        note_lane_progress(engine);
        const LaneStop stop = run_warp(engine, warps[i]);
        if (stop > LANES_ENDED) return stop;
        waiting += stop == LANES_AT_BARRIER;
        if (stop == LANES_AT_BARRIER) continue;
        warp_end(engine, warps[i]);
        warps[i] = NULL;
    }
    // A barrier gives no order to threads that have ended, and that is worth a note.
    return !waiting          ? LANES_ENDED
           : waiting < count ? LANES_GIVE_UP
                             : lanes_open_barrier(engine, warps, count);
}

void set_block(Lanes *engine, uint64_t number) {
    const Dim3 grid = engine->sim->run.launch.grid;
    engine->block_number = number;
    engine->block_index[0] = (uint32_t)(number % grid.x);
    engine->block_index[1] = (uint32_t)(number / grid.x % grid.y);
    engine->block_index[2] = (uint32_t)(number / grid.x / grid.y);
}

void begin_block(Lanes *engine, uint64_t number) {
    const Run *run = &engine->sim->run;
    set_block(engine, number);
    renew_block_limit(engine);
    memset(engine->block_accesses, 0, sizeof engine->block_accesses);
    for (uint32_t i = 0; i < run->exec.shared_layout.count; i++) {
        Watch *watch = &engine->shared_watches[i];
        watch->cells_written = 0;
        if (watch->atomics) memset(watch->atomics, 0, round_up(watch->region->size, 4));
    }
}

LaneStop lanes_run_block(Lanes *engine, uint64_t number) {
    LaneWarp *warps[WARPS_PER_BLOCK] = {0};
    begin_block(engine, number);
    LaneStop stop = run_interval(engine, warps, true);
    while (stop == LANES_GO_ON) stop = run_interval(engine, warps, false);
    for (uint32_t i = 0; i < engine->sim->run.warp_count; i++)
        if (warps[i]) warp_end(engine, warps[i]);
    count_block_accesses(engine->sim, engine->block_accesses);
    return stop;
}

void lanes_set_up(Lanes *engine, Sim *sim) {
    *engine = (Lanes){.sim = sim, .tag = FIRST_TAG};
    const Run *run = &sim->run;
    const Dim3 size = run->launch.block;
    engine->thread_indices = allocate(run->warp_count, sizeof *engine->thread_indices);
    for (uint32_t i = 0; i < run->block_threads; i++) {
        const uint32_t index[] = {i % size.x, i / size.x % size.y, i / size.x / size.y};
        for (size_t axis = 0; axis < COUNT_OF(index); axis++)
            engine->thread_indices[i / SIM_WARP_SIZE][axis].of[i % SIM_WARP_SIZE] = index[axis];
    }
    make_shared_memory(engine);
}

void make_shared_memory(Lanes *engine) {
    Sim *sim = engine->sim;
    const Run *run = &sim->run;
    const uint32_t count = run->exec.shared_layout.count;
    engine->shared = allocate(count, sizeof(Region));
    engine->shared_watches = allocate(count, sizeof(Watch));
    for (uint32_t i = 0; i < count; i++) {
        Region *region = &engine->shared[i];
        *region = run->exec.shared_layout.items[i];
        region->bytes = allocate_padded(region->size);
        region->tally = &sim->count.work.shared;
        region->watch = &engine->shared_watches[i];
        *region->watch = (Watch){.region = region, .cell_bits = NO_CELLS};
    }
}

void free_shared_memory(Lanes *engine) {
    for (uint32_t i = 0; i < engine->sim->run.exec.shared_layout.count; i++) {
        watch_clear(&engine->shared_watches[i]);
        free(engine->shared[i].bytes);
    }
    free(engine->shared);
    free(engine->shared_watches);
}

void lanes_tear_down(Lanes *engine) {
    patience_clear(engine);
    watches_clear(engine, true);
    warps_free(engine);
    free_shared_memory(engine);
    void *const owned[] = {engine->thread_indices, engine->watches.items,
                           engine->spelled_lines.items, engine->saved.items};
    for (size_t i = 0; i < COUNT_OF(owned); i++) free(owned[i]);
}

static void go_back_to_start(Lanes *engine) {
    Run *run = &engine->sim->run;
    patience_clear(engine);
    saved_pages_clear(engine, true);
    watches_clear(engine, false);
    engine->tag = FIRST_TAG;
    engine->steps = run->instructions = 0;
    if (!run->is_over) run->sched.blocks_ended = run->sched.work_told = 0;
    counts_begin(engine->sim);
}

/** A crew is considered once, when the first blocks have shown what the launch is like. */
static LaneStop run_grid(Lanes *engine, bool *may_share) {
    const Sim *sim = engine->sim;
    for (uint64_t turn = 0; turn < sim->run.block_count; turn++) {
        const LaneStop stop = lanes_run_block(engine, lanes_next_block(engine, turn));
        if (stop != LANES_ENDED) return stop;
        if (!lanes_may_go_on(engine, turn + 1)) return LANES_GIVE_UP;
        if (!*may_share || engine->steps < sim->options.steps_before_sharing) continue;
        *may_share = false;
        if (!crew_is_worthwhile(engine, turn + 1)) continue;
        go_back_to_start(engine);
        if (run_by_crew(engine)) break;
        return sim->run.is_over ? LANES_GIVE_UP : LANES_START_AGAIN;
    }
    engine->sim->run.sched.blocks_ended = sim->run.block_count;
    return lanes_may_finish(engine) ? LANES_ENDED : LANES_GIVE_UP;
}

bool run_by_warps(Sim *sim) {
    Lanes engine;
    lanes_set_up(&engine, sim);
    bool may_share = sim->options.jobs > 1 && !sim->run.launch.instruction_budget;
    LaneStop stop = LANES_START_AGAIN;
    while (stop == LANES_START_AGAIN) {
        stop = sim->options.profile ? run_crowd(&engine) : run_grid(&engine, &may_share);
        if (stop != LANES_ENDED) go_back_to_start(&engine);
    }
    saved_pages_clear(&engine, false);
    for (uint32_t i = 0; i < engine.watches.count; i++) {
        const Watch *watch = engine.watches.items[i];
        if (!watch->writer) continue;
        watch->region->writer = watch->writer;
        watch->region->writer_operation = sim->operations.count - 1;
    }
    lanes_tear_down(&engine);
    return stop == LANES_ENDED;
}
