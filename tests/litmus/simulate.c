#include "simulate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEARCH_BUDGET = 2000000000 };

Specimen specimen_of(const Litmus *test) {
    Specimen specimen = {ptx_create(), "litmus", .layout = litmus_layout(test)};
    memcpy(specimen.start.slots, test->initial, test->cell_count * sizeof(uint32_t));
    Text ptx = {0};
    Text problem = {0};
    emit_single(test, &ptx);
    if (!ptx_add_unit(specimen.module, ptx.data, ptx.length, &problem)) {
        fprintf(stderr, "%s\n%s", text_string(&problem), ptx.data);
        _Exit(1);
    }
    ptx_link(specimen.module);
    text_free(&ptx);
    return specimen;
}

/** A simulator that is ready to launch. The launch points into it, so it must not move. */
typedef struct {
    Sim *sim;
    uint64_t slots;
    const void *arguments[4];
    SimLaunch launch;
} Rig;

static void rig_up(Rig *rig, const Specimen *specimen, Schedule schedule, uint64_t seed) {
    rig->sim =
        sim_create(specimen->module, &(SimOptions){schedule, seed, .limits = limits_default()});
    rig->slots = sim_allocate(rig->sim, &(SimAllocation){.name = "slots",
                                                         .size = sizeof(FinalState),
                                                         .element_size = sizeof(uint32_t)});
    sim_write(rig->sim, rig->slots, &specimen->start, sizeof(FinalState));
    rig->arguments[0] = &rig->slots;
    for (size_t i = 0; i < COUNT_OF(specimen->numbers); i++)
        rig->arguments[i + 1] = &specimen->numbers[i];
    rig->launch = (SimLaunch){.kernel = ptx_find_function(specimen->module, 0, specimen->kernel),
                              .grid = {specimen->layout.blocks, 1, 1},
                              .block = {specimen->layout.threads, 1, 1},
                              .arguments = rig->arguments};
}

static void run_and_destroy(Rig *rig, Seen *seen) {
    seen->has_other_fault |= sim_launch(rig->sim, &rig->launch) != LAUNCH_FINISHED;
    FinalState state;
    sim_read(rig->sim, rig->slots, &state, sizeof state);
    states_add(&seen->states, &state);
    Findings findings = {0};
    sim_take_findings(rig->sim, &findings);
    for (uint32_t i = 0; i < findings.count; i++) {
        seen->has_race_note |= findings.items[i].idiom == IDIOM_SAME_VALUE;
        if (findings.items[i].severity != SEVERITY_ERROR) continue;
        *(finding_is_race(findings.items[i].kind) ? &seen->has_race : &seen->has_other_fault) =
            true;
    }
    findings_free(&findings);
    sim_destroy(rig->sim);
}

Seen see_by_search(const Specimen *specimen) {
    Rig rig;
    rig_up(&rig, specimen, SCHEDULE_SERIAL, 1);
    Survey survey = sim_search(rig.sim, &rig.launch,
                               &(SearchOptions){.budget = SEARCH_BUDGET, .goes_past_faults = true});
    sim_destroy(rig.sim);
    Seen seen = {.coverage = survey.coverage};
    for (uint32_t i = 0; i < survey.endings.count; i++) {
        rig_up(&rig, specimen, SCHEDULE_SERIAL, 1);
        rig.launch.route = &survey.endings.items[i].route;
        run_and_destroy(&rig, &seen);
    }
    survey_free(&survey);
    return seen;
}

void see_by_schedule(const Specimen *specimen, Schedule schedule, uint64_t seed, Seen *seen) {
    Rig rig;
    rig_up(&rig, specimen, schedule, seed);
    run_and_destroy(&rig, seen);
}
