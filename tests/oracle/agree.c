/** @file
 * The simulator's detector and the oracle must find races on exactly the same variables.
 *
 * Usage: `oracle COUNT [FIRST_SEED]`. Each seed gives one kernel and one schedule.
 */
#include <stdlib.h>

#include "../unit/unit.h"
#include "generate.h"
#include "oracle.h"
#include "sim/explain/story.h"

static uint32_t variable_at(const PtxModule *module, uint64_t address) {
    uint32_t index = 0;
    while (address - module->variables.items[index].address >= 8) index++;
    return index;
}

static Deed deed_for(const Sim *sim, const Generated *kernel, const Event *event) {
    const Site *site = sim->exec.sites.items[event->site];
    const Instruction *instruction = site->instruction;
    const uint32_t block = log_of(sim, event->block)->number;
    Deed deed = {
        .kind = DEED_MEETING, .thread = block * kernel->threads + event->thread, .block = block};
    if (instruction->opcode == OP_BARRIER || instruction->opcode == OP_WARP) {
        const uint32_t warp = instruction->opcode == OP_WARP ? event->thread / 32U : 0;
        deed.meeting = site->id << 8 | block << 4 | warp;
        return deed;
    }
    deed.kind = instruction->opcode == OP_FENCE ? DEED_FENCE : DEED_ACCESS;
    deed.scope = instruction->scope;
    deed.order = instruction->order;
    if (deed.kind == DEED_FENCE) return deed;
    deed.variable = variable_at(sim->module, event->address);
    deed.copy = space_of(event->address) == SPACE_SHARED ? block : 0;
    deed.offset = event->address % 8;
    deed.size = site->size;
    deed.reads = instruction->opcode != OP_STORE;
    deed.writes = event->wrote;
    deed.strength = site->strength;
    deed.is_reduction = instruction->opcode == OP_ATOMIC && instruction->flags & FLAG_REDUCTION;
    deed.is_word_loop = site->strength == STRENGTH_ATOMIC && instruction->flags & FLAG_GUESSES;
    deed.changed = event->wrote ? event->before ^ event->after : 0;
    return deed;
}

static uint32_t racing_variables(Sim *sim) {
    Findings findings = {0};
    sim_take_findings(sim, &findings);
    uint32_t variables = 0;
    for (uint32_t i = 0; i < findings.count; i++)
        if (finding_is_race(findings.items[i].kind))
            variables |= 1U << (findings.items[i].variable[1] - '0');
    findings_free(&findings);
    return variables;
}

static void show_trace(const Deed *deeds, uint32_t count, uint32_t variables) {
    for (const Deed *deed = deeds; deed < deeds + count; deed++) {
        if (deed->kind == DEED_MEETING)
            fprintf(stderr, "  thread %u meets at %x\n", deed->thread, deed->meeting);
        else if (deed->kind == DEED_FENCE)
            fprintf(stderr, "  thread %u fences, scope %u order %u\n", deed->thread, deed->scope,
                    deed->order);
        else
            fprintf(stderr,
                    "%c thread %u (block %u) %s%s v%u+%u, size %u strength %u scope %u order %u, "
                    "changes %" PRIx64 "\n",
                    variables >> deed->variable & 1 ? '*' : ' ', deed->thread, deed->block,
                    deed->reads ? "R" : "", deed->writes ? "W" : "", deed->variable, deed->offset,
                    deed->size, deed->strength, deed->scope, deed->order, deed->changed);
    }
}

static Judgement compare_on(const Generated *kernel, const PtxModule *module, uint64_t seed,
                            bool is_verbose) {
    // The oracle has each read see the latest write. tests/litmus holds stale values to the axioms.
    const Schedule schedule = seed % 2 ? SCHEDULE_RANDOM : (Schedule)(seed / 2 % SCHEDULE_STALE);
    Sim *sim = sim_create(
        module, &(SimOptions){.schedule = schedule, .seed = seed, .limits = limits_default()});
    const LaunchEnd end = sim_launch(sim, &(SimLaunch){.kernel = ptx_find_function(module, 0, "k"),
                                                       .grid = {kernel->blocks, 1, 1},
                                                       .block = {kernel->threads, 1, 1}});
    EXPECT_EQUAL(end, LAUNCH_FINISHED);
    EXPECT(sim->explain.trace->count <= TRACE_LENGTH);
    const uint32_t count = (uint32_t)MIN(sim->explain.trace->count, TRACE_LENGTH);
    Deed *deeds = allocate(count, sizeof *deeds);
    for (uint32_t i = 0; i < count; i++)
        deeds[i] = deed_for(sim, kernel, &sim->explain.trace->ring[i]);
    const Judgement expected = judge_trace(deeds, count);
    const uint32_t found = racing_variables(sim);
    if (!EXPECT_EQUAL(found, expected.racing)) {
        fprintf(stderr, "    %u events; see them with: oracle 1 %" PRIu64 "\n", count, seed);
        if (is_verbose) show_trace(deeds, count, found ^ expected.racing);
    }
    free(deeds);
    sim_destroy(sim);
    return expected;
}

int main(int count, char **words) {
    uint64_t traces = 0;
    uint64_t first = 1;
    if (count < 2 || !parse_unsigned(words[1], &traces) ||
        (count > 2 && !parse_unsigned(words[2], &first))) {
        fputs("usage: oracle COUNT [FIRST_SEED]\n", stderr);
        return 2;
    }
    uint64_t racing = 0;
    uint64_t ordered = 0;
    for (uint64_t seed = first; seed < first + traces; seed++) {
        Generated kernel = generate_kernel(&(Random){seed});
        PtxModule *module = ptx_create();
        Text error = {0};
        if (EXPECT(ptx_add_unit(module, kernel.ptx.data, kernel.ptx.length, &error))) {
            ptx_link(module);
            const Judgement judgement = compare_on(&kernel, module, seed, traces == 1);
            racing += (uint64_t)__builtin_popcount(judgement.racing);
            ordered += (uint64_t)__builtin_popcount(judgement.ordered);
        }
        ptx_destroy(module);
        text_free(&error);
        text_free(&kernel.ptx);
    }
    printf("%" PRIu64 " traces; %" PRIu64 " variables race, and on %" PRIu64
           " threads conflict but are ordered\n",
           traces, racing, ordered);
    // Agreement means little unless both answers are common.
    if (traces >= 1000) EXPECT(racing > traces / 10 && ordered > traces / 10);
    return unit_finish();
}
