/** @file
 * Makes and destroys a simulator, numbers its operations, and hands over what it has found.
 */
#include <stdlib.h>
#include <string.h>

#include "sim/memory.h"
#include "sim/race.h"
#include "sim/story.h"
#include "sim/thread.h"

Sim *sim_create(const PtxModule *module, const SimOptions *options) {
    Sim *sim = allocate(1, sizeof *sim);
    sim->module = module;
    sim->options = *options;
    sim->random.state = options->seed;
    sim->next_address = SIM_HEAP_BEGIN;
    sim->roots = allocate(module->functions.count, sizeof(Context *));
    sim->entry_slots = arena_allocate(&sim->arena, module->functions.count, sizeof(uint64_t *));
    sim->trace = allocate(1, sizeof(Trace));
    // Number 0 stands for no block and for no site.
    PUSH(sim->blocks, (BlockLog){0});
    sim->first_block = sim->retired_below = sim->blocks.count;
    add_site(sim, (Site){0});
    sim->host_sites[false] = add_site(sim, (Site){0});
    sim->host_sites[true] = add_site(sim, (Site){0});
    sim->host_thread.block = &sim->host_block;
    load_variables(sim);
    return sim;
}

void sim_destroy(Sim *sim) {
    if (!sim) return;
    finish_races(sim);
    for (uint32_t i = 0; i < sim->regions.count; i++) region_release(sim, sim->regions.items[i]);
    for (uint32_t i = 0; i < sim->blocks.count; i++) free(sim->blocks.items[i].left_at);
    free_spare_stacks(sim);
    findings_free(&sim->findings);
    text_free(&sim->output);
    void *const owned[] = {
        sim->regions.items,   sim->tallied.items,      sim->freed_by_kernel.items, sim->sites.items,
        sim->roots,           sim->operations.items,   sim->blocks.items,          sim->races.items,
        sim->origins.items,   sim->scratch_keys.items, sim->trace->open.items,     sim->trace,
        sim->refusal.message, sim->refusal.file,
    };
    for (size_t i = 0; i < COUNT_OF(owned); i++) free(owned[i]);
    arena_free(&sim->arena);
    free(sim);
}

uint32_t sim_begin_operation(Sim *sim, const char *actor, HostLine origin) {
    if (!sim->options.precedes) sim_retire_operations(sim);
    sim->first_block = sim->blocks.count;
    sim->operation_is_open = true;
    sim->operation_is_alone = false;
    PUSH(sim->operations,
         (Operation){.actor = actor ? arena_string(&sim->arena, actor, strlen(actor)) : NULL,
                     .origin = keep_host_line(sim, origin)});
    return sim->operations.count - 1;
}

void sim_retire_operations(Sim *sim) {
    sim->retired_below = sim->blocks.count;
    sim->operation_is_alone = true;
}

const Refusal *sim_refusal(const Sim *sim) {
    return &sim->refusal;
}

void sim_take_findings(Sim *sim, Findings *findings) {
    finish_races(sim);
    findings_merge(findings, &sim->findings);
    for (uint32_t i = 0; i < sim->origins.count; i++) sim->origins.items[i].is_reported = false;
}

void sim_take_output(Sim *sim, Text *output) {
    text_append_bytes(output, sim->output.data, sim->output.length);
    text_clear(&sim->output);
}
