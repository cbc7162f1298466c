#include "profile/run.h"

#include <stdlib.h>
#include <string.h>

#include "check/lab.h"
#include "profile/sample.h"

static Settings settings_for(const Settings *asked, ProfiledRun *run) {
    Settings settings = *asked;
    settings.profile = &run->profile;
    settings.schedules = 1U << SCHEDULE_WARP;
    settings.keeps_going = true;
    settings.tell_error = NULL;
    return settings;
}

static Recipe recipe_for(const Recipe *asked) {
    static uint32_t usual = PROFILED_ARCHITECTURE;
    Recipe recipe = *asked;
    recipe.architectures = recipe.architectures.count
                               ? (Architectures){&LAST(recipe.architectures), 1, 0}
                               : (Architectures){&usual, 1, 0};
    return recipe;
}

/** One schedule with no race detector is no ground for a verdict, so the rest is dropped. */
static void keep_what_stopped(Result *result, bool is_lab) {
    Findings *findings = &result->findings;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        if (finding->severity == SEVERITY_NOTE || finding_is_race(finding->kind) ||
            finding->kind == FINDING_UNINITIALIZED ||
            (is_lab && finding->kind == FINDING_WRONG_ANSWER))
            finding_free(finding);
        else
            findings->items[kept++] = *finding;
    }
    findings->count = kept;
    while (result->items.count) free(result->items.items[--result->items.count].message);
}

static void add_work(ProfiledRun *run, const char *input, uint32_t first, uint32_t count) {
    double nanoseconds = 0;
    for (uint32_t i = first; i < first + count; i++)
        nanoseconds += run->profile.launches.items[i].estimate.nanoseconds;
    if (count)
        PUSH(run->works, (ProfiledWork){input, NULL, first, count,
                                        estimate_between_events(nanoseconds, count, 0, 0), false});
}

bool profile_program(const ProgramRequest *request, const Settings *settings, ProfiledRun *run,
                     Text *problem) {
    *run = (ProfiledRun){0};
    ProgramRequest own = *request;
    own.recipe = recipe_for(&request->recipe);
    const Settings profiling = settings_for(settings, run);
    const bool has_run = judge_program(&own, &profiling, &run->result, problem);
    keep_what_stopped(&run->result, false);
    add_work(run, NULL, 0, run->profile.launches.count);
    return has_run;
}

static uint64_t threads_of(const LaunchProfile *launch) {
    uint64_t threads = 1;
    for (size_t axis = 0; axis < COUNT_OF(launch->grid); axis++)
        threads *= (uint64_t)launch->grid[axis] * launch->block[axis];
    return threads;
}

/** The checker chooses the launches, so every answer has the same largest case. */
static void add_largest_case(ProfiledRun *run) {
    const LaunchProfile *launches = run->profile.launches.items;
    const uint32_t count = run->profile.launches.count;
    uint32_t first = 0, end = count;
    for (uint32_t i = 0; i < count; i++)
        if (threads_of(&launches[i]) > threads_of(&launches[first])) first = i;
    const char *label = count ? launches[first].label : NULL;
    if (label) {
        for (end = first; end < count && equals(launches[end].label, label);) end++;
        while (first && equals(launches[first - 1].label, label)) first--;
    }
    add_work(run, label, label ? first : 0, end - (label ? first : 0));
}

bool profile_lab(const CatalogEntry *entry, const Recipe *recipe, const Settings *settings,
                 BenchmarkRows rows, ProfiledRun *run, Text *problem) {
    *run = (ProfiledRun){0};
    const Recipe own = recipe_for(recipe);
    const Settings profiling = settings_for(settings, run);
    Sampling sampling = {entry->lab->benchmark, rows, &profiling.limits, run};
    const LabStandIn stand_in = {sample_benchmark, &sampling, !equals(rows.version, VERSION_YOURS)};
    const bool has_run = run_lab_file(entry, &own, &profiling,
                                      sampling.benchmark ? &stand_in : NULL, &run->result, problem);
    keep_what_stopped(&run->result, true);
    if (!sampling.benchmark) add_largest_case(run);
    return has_run;
}

void profiled_run_free(ProfiledRun *run) {
    result_free(&run->result);
    profile_free(&run->profile);
    free(run->works.items);
    free(run->inputs.items);
}

bool launches_are_alike(const LaunchProfile *a, const LaunchProfile *b) {
    return a->lines == b->lines ||
           (equals(a->kernel, b->kernel) && equals(a->arguments, b->arguments) &&
            !memcmp(a->grid, b->grid, sizeof a->grid) &&
            !memcmp(a->block, b->block, sizeof a->block) &&
            !memcmp(a->traffic, b->traffic, sizeof a->traffic));
}
