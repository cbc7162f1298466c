/** @file
 * What the terminal and the page have in common.
 */
#include "profile/show.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/random.h"

const char *column_name(FigureColumn column) {
    static const char *const names[COLUMN_COUNT] = {"starter", "yours", "solution"};
    return names[column];
}

static double time_of(const LaunchGroup *group) {
    return group->count * estimate_between_events(group->launch->estimate.nanoseconds, 1, 0, 0);
}

static int longest_first(const void *left, const void *right) {
    const LaunchGroup *a = left, *b = right;
    return time_of(a) != time_of(b) ? (time_of(a) < time_of(b)) - (time_of(a) > time_of(b))
                                    : (a->launch > b->launch) - (a->launch < b->launch);
}

static int earliest_first(const void *left, const void *right) {
    const LaunchGroup *a = left, *b = right;
    return (a->launch > b->launch) - (a->launch < b->launch);
}

LaunchGroups group_launches(const ProfileReport *report, uint32_t most, uint32_t *left_out) {
    LaunchGroups groups = {0};
    Map places = {0};
    for (uint32_t i = 0; report->work && i < report->work->launch_count; i++) {
        const LaunchProfile *launch = &launches_of(report->run, report->work)[i];
        const uint64_t key = hash_string(hash_string(0, launch->kernel), launch->arguments);
        uint32_t *place =
            map_place(&places, hash_bytes(key, launch->traffic, sizeof launch->traffic));
        if (!groups.count || !*place ||
            !launches_are_alike(groups.items[*place - 1].launch, launch)) {
            PUSH(groups, (LaunchGroup){launch, 0});
            *place = groups.count;
        }
        groups.items[*place - 1].count++;
    }
    free(places.entries);
    *left_out = 0;
    if (groups.count <= most) return groups;
    qsort(groups.items, groups.count, sizeof(LaunchGroup), longest_first);
    while (groups.count > most) *left_out += groups.items[--groups.count].count;
    qsort(groups.items, groups.count, sizeof(LaunchGroup), earliest_first);
    return groups;
}

/** A checker's launch of a few threads sets a case up. It may take long, but is not the student's
 * to mend. */
static double weight_of(const LaunchGroup *group) {
    enum { WARP = 32 };
    const LaunchProfile *launch = group->launch;
    const bool is_set_up = launch->label && launch->block[0] < WARP && launch->block[1] == 1;
    return is_set_up ? -1 / (1 + time_of(group)) : time_of(group);
}

const LaunchProfile *costliest_launch(const LaunchGroups *groups) {
    const LaunchGroup *costliest = groups->items;
    for (uint32_t i = 1; i < groups->count; i++)
        if (weight_of(&groups->items[i]) > weight_of(costliest)) costliest = &groups->items[i];
    return costliest->launch;
}

static void append_shape(Text *text, const uint32_t size[3]) {
    if (size[2] > 1)
        text_printf(text, "(%u, %u, %u)", size[0], size[1], size[2]);
    else if (size[1] > 1)
        text_printf(text, "(%u, %u)", size[0], size[1]);
    else
        text_printf(text, "%u", size[0]);
}

void append_launch(Text *text, const LaunchProfile *launch) {
    text_printf(text, "%s<<<", launch->kernel);
    append_shape(text, launch->grid);
    text_append(text, ", ");
    append_shape(text, launch->block);
    text_printf(text, ">>>(%s)", launch->arguments);
}

void append_setting(Text *text, const ProfileReport *report) {
    const ProfiledRun *run = report->run;
    const char *input = report->work ? report->work->input : NULL;
    text_printf(text, "Profile of %s", run->result.file);
    if (input)
        text_printf(text, run->inputs.count ? ", on the benchmark's input `%s`" : ", with %s",
                    input);
    if (run->result.targets.count)
        text_printf(text, ", built for sm_%u", run->result.targets.items->architecture);
    text_append(text, ". ");
    if (run->scale)
        text_printf(text,
                    "The counts are of a sample, 1/%u of that input on one multiprocessor. The "
                    "time is for all of it, and is an estimate for an " PROFILED_CARD ".",
                    run->scale);
    else
        text_append(text, "Times are estimates for an " PROFILED_CARD ".");
    text_printf(text, " A profile finds no races: `./lab %s` does.",
                run->result.lab ? "check" : "run");
}
