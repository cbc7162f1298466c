/** @file
 * Costs are kept by site while a launch runs, and added up by source line when it ends.
 */
#include "sim/count/lines.h"

#include <stdlib.h>
#include <string.h>

#include "sim/timing/card.h"

/** The atomics of one line on each word of one variable. */
struct WordCounts {
    uint32_t *counts;
    uint64_t block; ///< A shared variable's are those of the latest block to use its place.
};

SiteCost *site_cost(Sim *sim, Site *site) {
    if (site->cost) return site->cost;
    site->cost = allocate(1, sizeof(SiteCost));
    site->cost->site = site;
    PUSH(sim->count.costly_sites, site);
    return site->cost;
}

InstructionCost *instruction_costs(Sim *sim, Context *context) {
    if (context->costs) return context->costs;
    PUSH(sim->count.costly_contexts, context);
    return context->costs = allocate(context->function->code.count, sizeof(InstructionCost));
}

static uint32_t *counts_of_words(Sim *sim, SiteCost *cost, const WarpAccess *access) {
    Counters *counters = &sim->count;
    if (!cost->line_number) {
        const SourceLine line = source_line_of(sim, cost->site->context, cost->site->instruction);
        uint32_t *number =
            map_place(&counters->places, hash_combine((uintptr_t)line.file, line.line));
        cost->line_number = *number = *number ? *number : counters->places.count;
    }
    const Region *region = access->region;
    const size_t words = region->size / sizeof(uint32_t) + 1;
    uint32_t *place =
        map_place(&counters->places, hash_combine((uintptr_t)region, cost->line_number));
    if (!*place) {
        PUSH(counters->word_counts, (WordCounts){allocate(words, sizeof(uint32_t)), access->block});
        *place = counters->word_counts.count;
    }
    WordCounts *found = &counters->word_counts.items[*place - 1];
    if (region->is_shared && found->block != access->block)
        memset(found->counts, 0, words * sizeof(uint32_t));
    found->block = access->block;
    return found->counts;
}

static void count_on_words(Sim *sim, SiteCost *cost, const WarpAccess *access,
                           const WarpRequest *request) {
    uint32_t *counts = counts_of_words(sim, cost, access), most = 0;
    FOR_EACH_LANE (lane, request->lanes) {
        const uint64_t offset = request->addresses[lane] - access->region->address;
        if (offset >= access->region->size) continue;
        const uint32_t count = ++counts[offset / sizeof(uint32_t)];
        most = MAX(most, count);
    }
    cost->line.busiest_address = MAX(cost->line.busiest_address, most);
}

static bool is_costlier(uint32_t pieces, uint32_t fewest, uint32_t lanes, const WarpSample *kept) {
    const uint32_t excess = pieces - fewest, kept_excess = kept->pieces - kept->fewest;
    return excess != kept_excess ? excess > kept_excess
                                 : __builtin_popcount(lanes) > __builtin_popcount(kept->lanes);
}

void profile_request(Sim *sim, SiteCost *cost, const WarpAccess *access,
                     const WarpRequest *request) {
    const MemorySpace space = access->region->is_shared ? SHARED_MEMORY : GLOBAL_MEMORY;
    add_request(cost->line.traffic[space], request);
    cost->line.failed_cas += request->loop_failures;
    // An atomic through a generic pointer asks shared memory first.
    if (space == GLOBAL_MEMORY && request->kind == ACCESS_ATOMIC &&
        request->instruction->space == SPACE_GENERIC)
        cost->line.traffic[SHARED_MEMORY][ACCESS_ATOMIC].pieces++;
    const bool may_merge = request->form == FORM_ONE_LANE || request->form == FORM_ONE_IF_WHOLE;
    if (!may_merge || request->lanes != access->lanes) cost->line.forms |= 1U << request->form;
    if (request->kind == ACCESS_ATOMIC) count_on_words(sim, cost, access, request);
    WarpSample *sample = &cost->costliest[space];
    if (!is_costlier(request->pieces, request->fewest, request->lanes, sample)) return;
    *sample = (WarpSample){access->region->name, request->lanes,  request->size,
                           request->pieces,      request->fewest, {0}};
    FOR_EACH_LANE (lane, request->lanes)
        sample->offsets[lane] = request->addresses[lane] - access->region->address;
}

void profile_restart(Sim *sim) {
    Counters *counters = &sim->count;
    while (counters->costly_sites.count) {
        Site *site = counters->costly_sites.items[--counters->costly_sites.count];
        free(site->cost);
        site->cost = NULL;
    }
    while (counters->costly_contexts.count) {
        Context *context = counters->costly_contexts.items[--counters->costly_contexts.count];
        free(context->costs);
        context->costs = NULL;
    }
    while (counters->word_counts.count)
        free(counters->word_counts.items[--counters->word_counts.count].counts);
    map_clear(&counters->places);
}

typedef struct {
    VECTOR(LineProfile) lines;
    Map places;
    Arena *arena;
} LineSums;

static const char *keep_string(Arena *arena, const char *string) {
    return string ? arena_string(arena, string, strlen(string)) : NULL;
}

static LineProfile *line_for(const Sim *sim, LineSums *sums, const Context *context,
                             const Instruction *instruction) {
    const SourceLine line = source_line_of(sim, context, instruction);
    uint32_t *place = map_place(&sums->places, hash_combine((uintptr_t)line.file, line.line));
    if (!*place) {
        PUSH(sums->lines, (LineProfile){keep_string(sums->arena, line.file), .line = line.line});
        *place = sums->lines.count;
    }
    return &sums->lines.items[*place - 1];
}

static void add_site_cost(LineProfile *line, const SiteCost *cost, Arena *arena) {
    const AccessKind kind = access_kind(cost->site->instruction);
    for (MemorySpace space = 0; space < MEMORY_SPACE_COUNT; space++) {
        add_traffic(line->traffic[space], cost->line.traffic[space]);
        const WarpSample *sample = &cost->costliest[space];
        if (!sample->lanes) continue;
        const WarpSample **kept = &line->costliest[space][kind];
        if (*kept && !is_costlier(sample->pieces, sample->fewest, sample->lanes, *kept)) continue;
        WarpSample *copy = arena_copy(arena, sample, 1, sizeof *sample);
        copy->variable = keep_string(arena, sample->variable);
        *kept = copy;
    }
    line->busiest_address = MAX(line->busiest_address, cost->line.busiest_address);
    line->failed_cas += cost->line.failed_cas;
    line->strays += cost->line.strays;
    line->forms |= cost->line.forms;
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        line->share[resource] += cost->busy[resource];
}

static void add_instruction_costs(const Sim *sim, LineSums *sums, const Context *context) {
    for (uint32_t i = 0; i < context->function->code.count; i++) {
        const InstructionCost *cost = &context->costs[i];
        if (!cost->runs) continue;
        LineProfile *line = line_for(sim, sums, context, &context->function->code.items[i]);
        line->instructions += cost->runs;
        line->lane_instructions += cost->lanes;
        line->share[RESOURCE_INSTRUCTIONS] += cost->busy;
    }
}

static void turn_into_shares(LineSums *sums) {
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        double total = 0;
        for (uint32_t i = 0; i < sums->lines.count; i++)
            total += sums->lines.items[i].share[resource];
        for (uint32_t i = 0; total > 0 && i < sums->lines.count; i++)
            sums->lines.items[i].share[resource] /= total;
    }
}

static int compare_lines(const void *left, const void *right) {
    const LineProfile *a = left, *b = right;
    const int files = strcmp(a->file ? a->file : "", b->file ? b->file : "");
    return files ? files : (a->line > b->line) - (a->line < b->line);
}

/** Buffers by name, and whole numbers of four bytes by value, which is what tells launches apart.
 */
static char *describe_arguments(const Sim *sim) {
    const SimLaunch *launch = &sim->run.launch;
    const PtxFunction *kernel = launch->kernel;
    Text text = {0};
    for (uint32_t i = 0; i < kernel->parameters.count; i++) {
        const uint32_t size = kernel->parameters.items[i].size;
        const uint64_t value = size == 4 || size == 8 ? load_bytes(launch->arguments[i], size) : 0;
        const char *name = kernel->arguments.count ? kernel->arguments.items[i].name : NULL;
        // Floats, pointers and pairs are all far larger than this, when read as integers.
        const bool is_count = (size == 4 || size == 8) && value < 1 << 28;
        text_printf(&text, "%s%s", i ? ", " : "", name ? name : is_count ? "" : "...");
        if (is_count) text_printf(&text, "%s%u", name ? " = " : "", (uint32_t)value);
    }
    return text_take(&text);
}

void profile_end_launch(Sim *sim) {
    Profile *profile = sim->options.profile;
    LineSums sums = {.arena = &profile->arena};
    for (uint32_t i = 0; i < sim->count.costly_sites.count; i++) {
        const Site *site = sim->count.costly_sites.items[i];
        add_site_cost(line_for(sim, &sums, site->context, site->instruction), site->cost,
                      sums.arena);
    }
    for (uint32_t i = 0; i < sim->count.costly_contexts.count; i++)
        add_instruction_costs(sim, &sums, sim->count.costly_contexts.items[i]);
    turn_into_shares(&sums);
    if (sums.lines.count)
        qsort(sums.lines.items, sums.lines.count, sizeof(LineProfile), compare_lines);

    const SimLaunch *launch = &sim->run.launch;
    LaunchProfile done = {
        .kernel = keep_string(sums.arena, launch->kernel->name),
        .arguments = arena_take(sums.arena, describe_arguments(sim)),
        .label = keep_string(sums.arena, launch->label),
        .grid = {launch->grid.x, launch->grid.y, launch->grid.z},
        .block = {launch->block.x, launch->block.y, launch->block.z},
        .lines = arena_copy(sums.arena, sums.lines.items, sums.lines.count, sizeof(LineProfile)),
        .line_count = sums.lines.count,
        .estimate = estimate_launch(sim)};
    for (uint32_t i = 0; i < sums.lines.count; i++)
        for (MemorySpace space = 0; space < MEMORY_SPACE_COUNT; space++)
            add_traffic(done.traffic[space], sums.lines.items[i].traffic[space]);
    PUSH(profile->launches, done);
    free(sums.lines.items);
    free(sums.places.entries);
    profile_restart(sim);
}

void profile_repeat_launch(Sim *sim, uint32_t earlier) {
    const LaunchProfile same = sim->options.profile->launches.items[earlier];
    PUSH(sim->options.profile->launches, same);
}

void profile_free(Profile *profile) {
    free(profile->launches.items);
    arena_free(&profile->arena);
    *profile = (Profile){0};
}
