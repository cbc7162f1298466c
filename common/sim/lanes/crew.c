/** @file
 * Shares one long launch among the cores.
 *
 * Each hand gets a stretch of the blocks, and a simulator and an engine of its own, over the same
 * bytes. It proves its own blocks free of conflicts, and overlap.c then does so between the hands.
 * Their counts are added up in the order of the blocks. If anything is amiss, all is undone and one
 * engine runs the launch, so the number of cores never shows in a report.
 */
#include "sim/lanes/crew.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "sim/count/count.h"
#include "sim/exec/footprint.h"
#include "sim/exec/memory.h"
#include "sim/exec/thread.h"
#include "sim/sched/pulse.h"

enum {
    LEAST_STEPS_PER_ATOMIC = 2, ///< Hands take turns at global atomics, so those must be few.
    MEMORY_FACTOR = 8,          ///< Tags and saved pages come to less than this many copies.
};

bool crew_is_worthwhile(const Lanes *engine, uint64_t blocks_ended) {
    const Sim *sim = engine->sim;
    const double steps =
        (double)engine->steps / (double)blocks_ended * (double)sim->run.block_count;
    uint64_t atomics = 0;
    for (uint32_t i = 0; i < sim->count.tallied.count; i++)
        atomics += sim->count.tallied.items[i]->tally->atomics;
    const uint64_t room = limit_for_one_simulator(&sim->options.limits);
    if (sim->options.monitor && sim->options.monitor->has_deadline) return false;
    return sim->run.block_count >= 4 * blocks_ended &&
           steps < (double)lanes_most_steps(engine) / 2 &&
           atomics * LEAST_STEPS_PER_ATOMIC < engine->steps &&
           sim->exec.footprint.bytes + MEMORY_FACTOR * sim->exec.bytes_allocated +
                   sim->options.jobs * engine->stack_bytes <
               room;
}

Watch *crew_watch(Crew *crew, const Region *copy) {
    Region *region = nearest_region(crew->leader->sim, copy->address);
    return region->watch ? region->watch : watch_for(crew->leader, region);
}

void crew_save_page(Crew *crew, const Region *copy, uint32_t page) {
    pthread_mutex_lock(&crew->lock);
    Watch *watch = crew_watch(crew, copy);
    if (!saved_flags(watch)[page]) save_page(crew->leader, watch, page);
    pthread_mutex_unlock(&crew->lock);
}

static void take_hints(Watch *watch, const Watch *from) {
    watch->tracks_reads = from->tracks_reads;
    watch->cell_bits = from->cell_bits;
}

static void hire(Crew *crew, Lanes *hand) {
    const Sim *leader = crew->leader->sim;
    Sim *sim = sim_borrow(leader, leader->module,
                          &(SimOptions){.limits = leader->options.limits,
                                        .counts_traffic = leader->options.counts_traffic});
    PUSH(sim->operations, LAST(leader->operations));
    sim->run = leader->run;
    sim->run.root = root_context(sim, sim->run.launch.kernel);
    counts_begin(sim);
    lanes_set_up(hand, sim);
    hand->crew = crew;
    for (uint32_t i = 0; i < sim->run.exec.shared_layout.count; i++)
        take_hints(&hand->shared_watches[i], &crew->leader->shared_watches[i]);
    for (uint32_t i = 0; i < crew->leader->watches.count; i++) {
        const Watch *known = crew->leader->watches.items[i];
        take_hints(watch_for(hand, nearest_region(sim, known->region->address)), known);
    }
}

static void work(void *context, uint32_t index) {
    Crew *crew = context;
    Lanes *hand = &crew->hands[index];
    Sim *leader = crew->leader->sim;
    const uint64_t blocks = hand->sim->run.block_count, most = lanes_most_steps(hand);
    footprint_begin(hand->sim);
    uint64_t told = 0;
    for (uint64_t block = blocks * index / crew->count;
         block < blocks * (index + 1) / crew->count && !crew->has_failed; block++) {
        lanes_next_block(hand, block);
        if (lanes_run_block(hand, block) != LANES_ENDED || hand->steps > most / crew->count)
            crew->has_failed = true;
        crew->blocks_ended++;
        if (told == hand->patience.reviewed || !pthread_equal(pthread_self(), crew->own_thread))
            continue;
        told = hand->patience.reviewed;
        leader->run.sched.blocks_ended = crew->blocks_ended;
        if (!pulse_tentatively(leader, 0, 0)) crew->has_failed = true;
    }
}

/** The context of `sim` that is reached by the same calls. */
static Context *same_context(Sim *sim, const Context *other) {
    if (!other->caller) return sim->run.root;
    Context *caller = same_context(sim, other->caller);
    return caller ? callee_context(sim, caller, other->call, other->function) : NULL;
}

static void take_watch(Crew *crew, const Watch *from) {
    Sim *sim = crew->leader->sim;
    Watch *watch = crew_watch(crew, from->region);
    Context *context = from->writer ? same_context(sim, from->writer->context) : NULL;
    if (context) watch->writer = &context->sites[from->writer->instruction->site];
    if (!from->atomics) return;
    const uint64_t words = round_up(from->region->size, 4) / 4;
    if (!watch->atomics) watch->atomics = allocate(words, sizeof(uint32_t));
    uint32_t hottest = 0;
    for (uint64_t i = 0; i < words; i++) {
        if (from->atomics[i]) watch->atomics[i] += from->atomics[i];
        hottest = MAX(hottest, watch->atomics[i]);
    }
    watch->region->tally->hottest_address = hottest;
}

static void take_results(Crew *crew, const Lanes *hand) {
    Sim *sim = crew->leader->sim;
    counts_add(sim, hand->sim);
    for (uint32_t i = 0; i < hand->watches.count; i++) take_watch(crew, hand->watches.items[i]);
    sim->run.instructions += hand->sim->run.instructions;
    crew->leader->steps += hand->steps;
}

bool run_by_crew(Lanes *leader) {
    Sim *sim = leader->sim;
    Crew crew = {leader, .count = (uint32_t)MIN(sim->options.jobs, sim->run.block_count),
                 .lock = PTHREAD_MUTEX_INITIALIZER, .own_thread = pthread_self()};
    crew.hands = allocate(crew.count, sizeof *crew.hands);
    for (uint32_t i = 0; i < crew.count; i++) hire(&crew, &crew.hands[i]);
    run_in_parallel(crew.count, crew.count, work, &crew);
    const bool is_sound = !crew.has_failed && !hands_overlap(&crew);
    for (Lanes *hand = crew.hands; hand < crew.hands + crew.count; hand++) {
        if (is_sound) take_results(&crew, hand);
        lanes_tear_down(hand);
        hand->sim->run = (Run){0};
        sim_destroy(hand->sim);
    }
    free(crew.hands);
    if (is_sound) count_saved_pages(leader);
    sim->shortcuts.shared_launches += is_sound;
    return is_sound;
}
