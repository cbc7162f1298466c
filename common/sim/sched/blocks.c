/** @file
 * Starts and retires resident blocks.
 */
#include <stdlib.h>
#include <string.h>

#include "sim/async/async.h"
#include "sim/count/count.h"
#include "sim/detect/taint.h"
#include "sim/exec/footprint.h"
#include "sim/exec/memory.h"
#include "sim/exec/thread.h"
#include "sim/sched/launch.h"

/** In a hard case, further blocks would only show the same races, and slowly: in shared memory
 * after the first and last few, and where fences make clocks, after the first thousands. */
enum { WATCHED_BLOCKS = 64, MOST_WATCHED_BLOCKS = 5000 };

uint32_t log_block(Sim *sim, uint64_t number) {
    PUSH(sim->detect.blocks,
         (BlockLog){.operation = sim->operations.count - 1, .number = (uint32_t)number});
    return sim->detect.blocks.count - 1;
}

static Block *new_block(const Run *run) {
    Block *block = allocate(1, sizeof *block);
    block->threads = reallocate(NULL, run->block_threads, sizeof(Thread));
    block->shared = allocate(run->exec.shared_layout.count, sizeof(Region));
    for (uint32_t i = 0; i < run->exec.shared_layout.count; i++) {
        Region *region = &block->shared[i];
        *region = run->exec.shared_layout.items[i];
        region->bytes = allocate_padded(region->size);
        region->undefined = allocate_padded(region->size);
    }
    if (run->uses & USES_CAS)
        block->guesses = allocate(run->block_threads, MOST_GUESSES * sizeof(Guess));
    return block;
}

void block_start(Sim *sim, uint64_t number) {
    Run *run = &sim->run;
    const Dim3 grid = run->launch.grid;
    Block *block = run->sched.spare_blocks.count
                       ? run->sched.spare_blocks.items[--run->sched.spare_blocks.count]
                       : new_block(run);
    // Shadow memory is kept as it is: the new serial makes its old records void.
    *block = (Block){
        .serial = log_block(sim, number),
        .tick = 1,
        .turn = run->sched.blocks_ended + run->sched.resident.count,
        .place = run->sched.resident.count,
        .live = run->block_threads,
        .index = {(uint32_t)(number % grid.x), (uint32_t)(number / grid.x % grid.y),
                  (uint32_t)(number / grid.x / grid.y)},
        .threads = block->threads,
        .shared = block->shared,
        .guesses = block->guesses,
    };
    for (uint32_t i = 0; i < run->exec.shared_layout.count; i++) {
        block->shared[i].is_unwatched = run->launch.hardship && number >= WATCHED_BLOCKS &&
                                        number + WATCHED_BLOCKS < run->block_count;
        memset(block->shared[i].bytes, SLOT_POISON & 0xFF, block->shared[i].size);
        memset(block->shared[i].undefined, NEVER_WRITTEN, block->shared[i].size);
    }
    if (block->guesses)
        memset(block->guesses, 0, (size_t)run->block_threads * MOST_GUESSES * sizeof(Guess));
    memset(block->threads, 0, run->block_threads * sizeof(Thread));
    for (uint32_t i = 0; i < run->block_threads; i++) {
        Thread *thread = &block->threads[i];
        thread->pc = run->launch.kernel->code.items;
        thread->context = run->root;
        thread->block = block;
        thread->frame = run->launch.kernel->bytes_below;
        thread->index = i;
        if (block->guesses) thread->detect.guesses = &block->guesses[(size_t)i * MOST_GUESSES];
        warp_of(thread)->runnable = warp_of(thread)->live |= lane_bit(thread);
    }
    if (run->launch.route) cast_block(run, block, number);
    run->is_unwatched |= run->launch.hardship && run->uses & USES_FENCE &&
                         ++run->sched.started > MOST_WATCHED_BLOCKS;
    run->sched.progress++;
    PUSH(run->sched.resident, block);
}

void blocks_retire(Sim *sim, bool all) {
    Run *run = &sim->run;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < run->sched.resident.count; i++) {
        Block *block = run->sched.resident.items[i];
        if (block->live && !all) {
            block->place = kept;
            run->sched.resident.items[kept++] = block;
            continue;
        }
        for (uint32_t k = 0; block->live && k < run->block_threads; k++) {
            if (block->threads[k].stack) count_thread(sim, &block->threads[k]);
            thread_release(sim, &block->threads[k]);
        }
        log_of(sim, block->serial)->has_ended = true;
        retire_async(sim, block);
        run->sched.blocks_ended += !block->live;
        sample_add(&run->sched.sample, block->turn, block->instructions);
        count_block_accesses(sim, block->accesses);
        dismiss_block(run, block);
        PUSH(run->sched.spare_blocks, block);
    }
    run->sched.resident.count = kept;
}

void blocks_free_spare(Sim *sim) {
    Run *run = &sim->run;
    while (run->sched.spare_blocks.count) {
        Block *block = run->sched.spare_blocks.items[--run->sched.spare_blocks.count];
        for (uint32_t i = 0; i < run->exec.shared_layout.count; i++) {
            shadow_free(&block->shared[i]);
            footprint_release(sim, &block->shared[i]);
            free(block->shared[i].bytes);
            free(block->shared[i].undefined);
        }
        free(block->shared);
        free(block->threads);
        free(block->guesses);
        free(block);
    }
}
