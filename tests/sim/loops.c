/** @file
 * Endless and overlong loops are told early and at their own lines, and long ones are left alone.
 */
#include <stdlib.h>

#include "../unit/unit.h"
#include "base/file.h"
#include "harness.h"
#include "judge/trial.h"

enum { CELL_BYTES = 4000000, LIMIT = 400000000, EARLY = LIMIT / 20 };

static const char path[] = "tests/sim/loops.cu";

typedef struct {
    const char *kernel;
    uint32_t blocks;
    uint32_t threads;
    LaunchEnd end;
} LoopCase;

static const LoopCase cases[] = {
    {"narrow_counter", 1, 1, LAUNCH_HUNG},
    {"short_counter", 1, 1, LAUNCH_HUNG},
    {"steps_over", 1, 1, LAUNCH_HUNG},
    {"stands_still", 64, 64, LAUNCH_HUNG},
    {"inner_is_honest", 1, 1, LAUNCH_HUNG},
    {"with_barrier", 1, 64, LAUNCH_HUNG},
    {"unset_flag", 2, 32, LAUNCH_HUNG},
    {"wrong_way", 1, 1, LAUNCH_REFUSED},
    {"all_too_long", 64, 256, LAUNCH_REFUSED},
    {"each_short_but_many", 4096, 256, LAUNCH_REFUSED},
    {"runs_off", 1, 1, LAUNCH_BAD_ADDRESS},
    {"counts_up", 1, 1, LAUNCH_FINISHED},
    {"wraps_to_its_end", 1, 1, LAUNCH_FINISHED},
    {"breaks_out", 1, 1, LAUNCH_FINISHED},
    {"bound_moves", 1, 1, LAUNCH_FINISHED},
    {"late_flag", 3, 1, LAUNCH_FINISHED},
    {"ends_by_call", 1, 1, LAUNCH_FINISHED},
    {"ends_by_pointer", 1, 1, LAUNCH_FINISHED},
    {"ends_by_shared_flag", 1, 2, LAUNCH_FINISHED},
    {"only_few_are_long", 256, 256, LAUNCH_FINISHED},
};

static uint32_t marked_line(const char *source, const char *kernel) {
    char *mark = format_string("// %s\n", kernel);
    uint32_t line = 1;
    for (const char *end = strstr(source, mark); end && source < end; source++)
        line += *source == '\n';
    free(mark);
    return line;
}

static void try_case(const PtxModule *module, const LoopCase *one, bool is_plain, uint32_t line) {
    Trial trial = trial_for(&(Build){0}, 1, SCHEDULE_SERIAL);
    trial.is_plain = is_plain;
    Limits limits = limits_default();
    limits.of[LIMIT_INSTRUCTIONS] = LIMIT;
    const SimOptions options = trial_sim_options(&trial, &limits);
    Sim *sim = sim_create(module, &options);
    const uint64_t cells = sim_allocate(sim, &(SimAllocation){.name = "cells", .size = CELL_BYTES});
    sim_fill(sim, cells, 0, CELL_BYTES);
    const int32_t n = 300, bounds[] = {0, n, 0};
    const LaunchEnd end =
        sim_launch(sim, &(SimLaunch){.kernel = ptx_find_function(module, 0, one->kernel),
                                     .grid = {one->blocks, 1, 1},
                                     .block = {one->threads, 1, 1},
                                     .arguments = (const void *const[]){&cells, &n, bounds}});
    Findings findings = {0};
    sim_take_findings(sim, &findings);
    bool is_right = EXPECT_EQUAL(end, one->end) &&
                    EXPECT_EQUAL(findings.count, end != LAUNCH_FINISHED && end != LAUNCH_REFUSED);
    if (is_right && end != LAUNCH_FINISHED) {
        is_right &= EXPECT(sim_work(sim)->instructions < EARLY);
        const uint32_t told =
            findings.count ? findings.items->places.items->line : sim_refusal(sim)->line;
        // The optimiser leaves a loop that has no condition with some line of its body.
        is_right &= !is_plain || EXPECT_EQUAL(told, line);
    }
    if (!is_right) fprintf(stderr, "    in %s%s\n", one->kernel, is_plain ? ", with -G" : "");
    findings_free(&findings);
    sim_destroy(sim);
}

int main(void) {
    Text source = {0};
    EXPECT(file_read(path, SIZE_MAX, &source));
    for (uint32_t is_plain = 0; is_plain < 2; is_plain++) {
        PtxModule *module = compile_kernels(path, is_plain ? "-G" : "-lineinfo");
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            try_case(module, &cases[i], is_plain,
                     marked_line(text_string(&source), cases[i].kernel));
        ptx_destroy(module);
    }
    text_free(&source);
    return unit_finish();
}
