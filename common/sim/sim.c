/** @file
 * Makes and destroys a simulator, numbers its operations, and hands over what it has found.
 */
#include <stdlib.h>
#include <string.h>

#include "sim/detect/host_order.h"
#include "sim/detect/race.h"
#include "sim/exec/footprint.h"
#include "sim/exec/memory.h"
#include "sim/exec/thread.h"
#include "sim/explain/story.h"
#include "sim/shortcuts/shortcuts.h"
#include "sim/timing/card.h"

Sim *sim_create_empty(const PtxModule *module, const SimOptions *options) {
    Sim *sim = allocate(1, sizeof *sim);
    sim->module = module;
    sim->options = *options;
    footprint_begin(sim);
    sim->sched.random.state = options->seed;
    sim->sched.follow = options->follow;
    sim->sched.record = options->record;
    sim->sched.is_on_path = options->follow || options->record;
    sim->detect.local_taints = arena_allocate(&sim->arena, module->unset.count, 1);
    sim->exec.next_address = SIM_HEAP_BEGIN;
    sim->exec.roots = allocate(module->functions.count, sizeof(Context *));
    sim->exec.entry_slots =
        arena_allocate(&sim->arena, module->functions.count, sizeof(uint64_t *));
    // A search makes thousands of simulators, so the ring is not cleared.
    sim->explain.trace = memset(reallocate(NULL, 1, sizeof(Trace)), 0, offsetof(Trace, ring));
    // Number 0 stands for no block and for no site.
    PUSH(sim->detect.blocks, (BlockLog){0});
    sim->detect.first_block = sim->detect.retired_below = sim->detect.blocks.count;
    add_site(sim, (Site){0});
    sim->exec.host_sites[false] = add_site(sim, (Site){0});
    sim->exec.host_sites[true] = add_site(sim, (Site){0});
    sim->host_thread.block = &sim->host_block;
    return sim;
}

Sim *sim_create(const PtxModule *module, const SimOptions *options) {
    Sim *sim = sim_create_empty(module, options);
    load_variables(sim);
    return sim;
}

void sim_destroy(Sim *sim) {
    if (!sim) return;
    finish_races(sim);
    repeats_free(sim);
    card_free(sim->count.card);
    for (uint32_t i = 0; i < sim->exec.regions.count; i++)
        region_release(sim, sim->exec.regions.items[i]);
    for (uint32_t i = 0; i < sim->detect.blocks.count; i++)
        free(sim->detect.blocks.items[i].left_at);
    free_spare_stacks(sim);
    host_order_free(sim);
    findings_free(&sim->explain.findings);
    refusal_free(&sim->explain.refusal);
    finding_free(&sim->explain.tale);
    text_free(&sim->exec.output);
    void *const owned[] = {
        sim->exec.regions.items,
        sim->count.tallied.items,
        sim->count.costly_sites.items,
        sim->count.costly_contexts.items,
        sim->count.word_counts.items,
        sim->count.places.entries,
        sim->count.pages.items,
        sim->exec.freed_by_kernel.items,
        sim->exec.sites.items,
        sim->exec.roots,
        sim->operations.items,
        sim->detect.blocks.items,
        sim->explain.races.items,
        sim->detect.origins.items,
        sim->detect.scratch_keys.items,
        sim->explain.trace->open.items,
        sim->explain.trace,
        sim->explain.scenes.items,
        sim->explain.changes,
        sim->detect.cached_loads.items,
    };
    for (size_t i = 0; i < COUNT_OF(owned); i++) free(owned[i]);
    arena_free(&sim->arena);
    footprint_end(sim);
    free(sim);
}

uint32_t sim_begin_operation(Sim *sim, const char *actor, HostLine origin) {
    if (!sim->options.precedes) sim_retire_operations(sim);
    if (sim->options.shortcuts & SHORTCUT_RANGES)
        sim->detect.retired_below = sim->detect.blocks.count;
    sim->detect.first_block = sim->detect.blocks.count;
    sim->detect.operation_is_open = true;
    sim->detect.operation_is_alone = false;
    PUSH(sim->operations,
         (Operation){.actor = actor ? arena_string(&sim->arena, actor, strlen(actor)) : NULL,
                     .origin = keep_host_line(sim, origin)});
    return sim->operations.count - 1;
}

void sim_advise(Sim *sim, const char *with_later, const char *with_earlier) {
    LAST(sim->operations).advice_with_later = with_later;
    LAST(sim->operations).advice_with_earlier = with_earlier;
}

void sim_retire_operations(Sim *sim) {
    sim->detect.retired_below = sim->detect.blocks.count;
    sim->detect.operation_is_alone = true;
    sim->shortcuts.retired_operations = sim->operations.count;
}

uint32_t sim_multiprocessors(const Sim *sim) {
    if (!sim->options.profile) return SIM_MULTIPROCESSORS;
    return sim->options.sample_scale ? 1 : PROFILED_MULTIPROCESSORS;
}

uint32_t sim_shared_launches(const Sim *sim) {
    return sim->shortcuts.shared_launches;
}

bool sim_is_order_free(const Sim *sim) {
    return !sim->shortcuts.has_unproven_launch;
}

const Refusal *sim_refusal(const Sim *sim) {
    return &sim->explain.refusal;
}

void sim_take_findings(Sim *sim, Findings *findings) {
    finish_races(sim);
    findings_merge(findings, &sim->explain.findings);
    for (uint32_t i = 0; i < sim->detect.origins.count; i++)
        sim->detect.origins.items[i].is_reported = false;
}

void sim_take_output(Sim *sim, Text *output) {
    text_append_bytes(output, sim->exec.output.data, sim->exec.output.length);
    text_clear(&sim->exec.output);
}
