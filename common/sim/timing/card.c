/** @file
 * Estimates a launch's time.
 *
 * Each thing that has a rate is a queue: the memory, the L2 cache, each of its parts, and on each
 * multiprocessor the wavefronts and the arithmetic. Each warp has a clock (lanes/pace.c). A request
 * joins the queues that it needs, and its answer comes one latency after the last of them. The
 * launch ends with its last warp. Its bottleneck is the queue that was busy for most of that time,
 * and if none was, the latency.
 *
 * A few multiprocessors can stand for all, if what the whole card shares is slowed down to match.
 */
#include "sim/timing/card.h"

#include <stdlib.h>
#include <string.h>

/** A grid that fills the card this often, and whose blocks do not signal, is run on a few. */
enum { MANY_WAVES = 4, FEW_MULTIPROCESSORS = 4 };

/** A queue that is busy for this much of the time is the bottleneck. One address need only be busy
 * for half, since its crowd often comes all at once, at the end. */
#define BUSY_SHARE 0.75
#define HOT_SHARE 0.5

uint32_t resident_blocks_each(const Sim *sim) {
    const SimLaunch *launch = &sim->run.launch;
    const uint64_t shared = (uint64_t)launch->kernel->shared_bytes + launch->dynamic_shared_bytes;
    return MAX(sim_blocks_per_multiprocessor(sim->module, sim->run.block_threads, shared), 1);
}

CardModel *card_begin_launch(Sim *sim, bool is_rough) {
    const uint32_t sample = MAX(sim->options.sample_scale, 1);
    if (!sim->count.card) {
        sim->count.card = allocate(1, sizeof(CardModel));
        cache_reset(&sim->count.card->cache, L2_BYTES / sample);
    }
    CardModel *card = sim->count.card;
    const LineCache cache = card->cache;
    for (uint32_t i = 0; i < card->multiprocessor_count; i++)
        free(card->multiprocessors[i].cache.lines);
    const Run *run = &sim->run;
    const uint32_t all = sim_multiprocessors(sim), each = resident_blocks_each(sim);
    const bool is_thinned = all > FEW_MULTIPROCESSORS && !(run->uses & USES_SIGNALS) &&
                            run->block_count >= (uint64_t)MANY_WAVES * all * each;
    memset(card, 0, sizeof *card);
    card->cache = cache;
    card->is_rough = is_rough;
    card->multiprocessor_count =
        (uint32_t)MIN(is_thinned ? FEW_MULTIPROCESSORS : all, run->block_count);
    card->speedup = is_thinned ? (double)all / FEW_MULTIPROCESSORS : 1;
    card->slowdown = card->speedup * sample;
    card->warps = MIN((double)run->block_count / all, each) * run->warp_count;
    for (uint32_t i = 0; i < card->multiprocessor_count; i++)
        cache_reset(&card->multiprocessors[i].cache, L1_BYTES);
    return card;
}

void sim_empty_cache(Sim *sim) {
    card_free(sim->count.card);
    sim->count.card = NULL;
}

void card_free(CardModel *card) {
    if (!card) return;
    for (uint32_t i = 0; i < card->multiprocessor_count; i++)
        free(card->multiprocessors[i].cache.lines);
    free(card->cache.lines);
    free(card);
}

static void note_queue(Estimate *estimate, Resource resource, const WorkQueue *queue) {
    estimate->busy[resource] = MAX(estimate->busy[resource], queue->busy);
    estimate->nanoseconds = MAX(estimate->nanoseconds, queue->busy);
}

Estimate estimate_launch(const Sim *sim) {
    const CardModel *card = sim->count.card;
    Estimate estimate = {card->end, .warps = card->warps, .is_rough = card->is_rough,
                         .has_stalled = sim->run.has_stalled};
    note_queue(&estimate, RESOURCE_MEMORY, &card->memory);
    note_queue(&estimate, RESOURCE_CACHE, &card->cache_traffic);
    note_queue(&estimate, RESOURCE_BLOCKS, &card->block_starts);
    double all_parts = 0;
    for (uint32_t i = 0; i < L2_PARTS; i++) {
        note_queue(&estimate, RESOURCE_ADDRESS, &card->parts[i]);
        all_parts += card->parts[i].busy;
    }
    // If the parts are about equally busy, no address is to blame.
    if (estimate.busy[RESOURCE_ADDRESS] < 2 * all_parts / L2_PARTS) {
        estimate.busy[RESOURCE_CACHE] =
            MAX(estimate.busy[RESOURCE_CACHE], estimate.busy[RESOURCE_ADDRESS]);
        estimate.busy[RESOURCE_ADDRESS] = 0;
    }
    for (const Multiprocessor *one = card->multiprocessors;
         one < card->multiprocessors + card->multiprocessor_count; one++) {
        note_queue(&estimate, RESOURCE_WAVEFRONTS, &one->wavefronts);
        for (ArithmeticPipe pipe = 0; pipe < PIPE_COUNT; pipe++)
            note_queue(&estimate, RESOURCE_INSTRUCTIONS, &one->pipes[pipe]);
    }
    if (card->is_rough) {
        const double warp_instructions = (double)sim->run.instructions / SIM_WARP_SIZE;
        note_queue(&estimate, RESOURCE_INSTRUCTIONS,
                   &(WorkQueue){0, warp_instructions * ISSUE_TIME / card->multiprocessor_count});
    }
    estimate.bottleneck = RESOURCE_LATENCY;
    double most = 0;
    for (Resource resource = 0; resource < RESOURCE_LATENCY && estimate.nanoseconds > 0;
         resource++) {
        estimate.busy[resource] /= estimate.nanoseconds;
        const double least = resource == RESOURCE_ADDRESS ? HOT_SHARE : BUSY_SHARE;
        if (estimate.busy[resource] <= MAX(most, least)) continue;
        most = estimate.busy[resource];
        estimate.bottleneck = resource;
    }
    estimate.nanoseconds /= card->speedup;
    if (estimate.nanoseconds < LAUNCH_TIME) estimate.bottleneck = RESOURCE_LAUNCH;
    return estimate;
}

double estimate_between_events(double nanoseconds, uint32_t launches, uint32_t fills,
                               double filled_bytes) {
    return nanoseconds + LAUNCH_TIME + FURTHER_LAUNCH_TIME * (MAX(launches, 1) - 1) +
           FILL_TIME * fills + filled_bytes / SECTOR_BYTES * SECTOR_WRITE_TIME;
}
