/** @file
 * Compares what host code did in different trials.
 *
 * A program that tests nothing still shows a fault if it prints one thing under one schedule and
 * another under the next. But clocks and random seeds differ too. So outputs are compared only if
 * the device was given the same data, and gave back something else.
 */
#include <stdlib.h>
#include <string.h>

#include "judge/merge.h"

enum { MOST_LINES_QUOTED = 4, MOST_COLUMNS = 200 };

typedef VECTOR(const char *) OutputLines;

char *describe_trial(const Trial *trial, const Trial *trials, uint32_t count) {
    const Target *target = &trial->build->target;
    Text text = {0};
    text_printf(&text, "schedule %s", schedule_name(trial->schedule));
    append_build_words(&text, target->is_optimized,
                       has_several_architectures(trials, count) ? target->architecture : 0);
    return text_take(&text);
}

static size_t line_length(const char *line) {
    return strcspn(line, "\n");
}

static int compare_lines(const void *left, const void *right) {
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    const size_t length_a = line_length(a), length_b = line_length(b);
    const int order = memcmp(a, b, MIN(length_a, length_b));
    return order ? order : (length_a > length_b) - (length_a < length_b);
}

static int compare_places(const void *left, const void *right) {
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    return (a > b) - (a < b);
}

static OutputLines sorted_lines(const Text *output) {
    OutputLines lines = {0};
    for (size_t at = 0; at < output->length; at += line_length(output->data + at) + 1)
        PUSH(lines, output->data + at);
    if (lines.count) qsort(lines.items, lines.count, sizeof *lines.items, compare_lines);
    return lines;
}

/** Leaves in each list only the lines that the other lacks, in the order in which they were
 * printed. Threads print in any order, so the order alone is no difference. */
static void drop_common_lines(OutputLines lists[2]) {
    uint32_t next[2] = {0, 0}, kept[2] = {0, 0};
    while (next[0] < lists[0].count || next[1] < lists[1].count) {
        const int order = next[0] == lists[0].count ? 1
                          : next[1] == lists[1].count
                              ? -1
                              : compare_lines(&lists[0].items[next[0]], &lists[1].items[next[1]]);
        const uint32_t side = order > 0;
        if (order) lists[side].items[kept[side]++] = lists[side].items[next[side]];
        next[0] += order <= 0;
        next[1] += order >= 0;
    }
    for (uint32_t side = 0; side < 2; side++)
        if ((lists[side].count = kept[side]))
            qsort(lists[side].items, kept[side], sizeof(const char *), compare_places);
}

static void quote_lines(Text *text, const char *trial, const OutputLines *lines) {
    text_printf(text, "\nUnder %s:%s", trial, lines->count ? "" : " nothing in their place.");
    for (uint32_t i = 0; i < MIN(lines->count, MOST_LINES_QUOTED); i++)
        text_printf(text, "\n    %.*s", (int)MIN(line_length(lines->items[i]), MOST_COLUMNS),
                    lines->items[i]);
    if (lines->count > MOST_LINES_QUOTED)
        text_printf(text, "\n    ... and %u more lines", lines->count - MOST_LINES_QUOTED);
}

static bool has_place(const Finding *finding, const Place *wanted) {
    for (uint32_t i = 0; i < finding->places.count; i++)
        if (finding->places.items[i].line == wanted->line &&
            equals(finding->places.items[i].file, wanted->file))
            return true;
    return false;
}

static void add_writers(Finding *finding, const Evidence *evidence, const char *action) {
    for (uint32_t i = 0; i < evidence->writers.places.count; i++) {
        const Place *place = &evidence->writers.places.items[i];
        if (!has_place(finding, place))
            finding_add_place(finding, place->file, place->line, NULL, action);
    }
}

/** How many of the first trial's lines differ even where the device gave the same, as times do. */
static uint32_t count_noisy_lines(const Evidence *evidence, uint32_t count,
                                  const OutputLines *first) {
    uint32_t twin = 1;
    while (twin < count &&
           (evidence[twin].result_digest != evidence->result_digest || evidence[twin].is_skipped))
        twin++;
    if (twin == count) return 0;
    OutputLines lines[2] = {sorted_lines(&evidence->output), sorted_lines(&evidence[twin].output)};
    drop_common_lines(lines);
    uint32_t noisy = 0;
    for (uint32_t i = 0; i < first->count; i++)
        noisy += lines->count && bsearch(&first->items[i], lines->items, lines->count,
                                         sizeof(const char *), compare_places);
    free(lines[0].items);
    free(lines[1].items);
    return noisy;
}

/** False, with no note, if the two printed the same lines. */
static bool note_difference(const Trial *trials, const Evidence *evidence, uint32_t count,
                            uint32_t other, Findings *notes) {
    OutputLines lines[2] = {sorted_lines(&evidence[0].output),
                            sorted_lines(&evidence[other].output)};
    drop_common_lines(lines);
    const bool differs =
        MAX(lines[0].count, lines[1].count) > count_noisy_lines(evidence, count, lines);
    if (differs) {
        Text cause = {0};
        text_append(&cause,
                    "The kernels gave the host other results, and a GPU may give either. If "
                    "both are right, as with a sum of floats in another order, all is well.");
        for (uint32_t side = 0; side < 2; side++) {
            char *trial = describe_trial(&trials[side ? other : 0], trials, count);
            quote_lines(&cause, trial, &lines[side]);
            free(trial);
        }
        Finding note = {.kind = FINDING_WRONG_ANSWER,
                        .severity = SEVERITY_NOTE,
                        .message = copy_string("the program does not print the same in every run"),
                        .cause = text_take(&cause),
                        .schedule = schedule_name(trials[other].schedule),
                        .topic = copy_string("output")};
        add_writers(&note, &evidence[0], "wrote results that the host read");
        findings_add(notes, note);
    }
    free(lines[0].items);
    free(lines[1].items);
    return differs;
}

static void note_effect(const Trial *trials, const Evidence *evidence, uint32_t count,
                        uint32_t stopped, uint32_t differing, Findings *notes) {
    const Finding *effect = &evidence[stopped].effect;
    char *trial = describe_trial(&trials[stopped], trials, count);
    Text cause = {0};
    if (stopped == 0)
        text_printf(
            &cause,
            "That must happen only once, so from there the host code ran only under %s. Each "
            "later launch was still checked under the other schedules and builds, from the "
            "same memory. What the host code would do with their results is unchecked.",
            trial);
    else
        text_printf(
            &cause,
            "It does so under %s, but not in the first run, which is the one that counts as "
            "real. So it was stopped there, and the rest of that run is unchecked.",
            trial);
    free(trial);
    if (differing) {
        trial = describe_trial(&trials[differing], trials, count);
        text_printf(&cause, " Under %s the kernels do give other results.", trial);
        free(trial);
    }
    Finding note = {.kind = FINDING_WRONG_ANSWER,
                    .severity = SEVERITY_NOTE,
                    .message = format_string("the program %s, so its host code is not run %s",
                                             effect->message,
                                             stopped ? "to its end in every trial" : "again"),
                    .cause = text_take(&cause),
                    .topic = copy_string("effect")};
    for (uint32_t i = 0; i < effect->places.count; i++)
        finding_add_place(&note, effect->places.items[i].file, effect->places.items[i].line, NULL,
                          NULL);
    findings_add(notes, note);
}

void compare_host_runs(const Trial *trials, const Evidence *evidence, uint32_t count,
                       Findings *notes) {
    uint32_t differing = 0;
    bool is_told = false;
    for (uint32_t i = 1; i < count && !is_told; i++) {
        if (evidence[i].is_skipped || evidence[i].input_digest != evidence->input_digest ||
            evidence[i].result_digest == evidence->result_digest || evidence[i].refusal.message ||
            evidence->refusal.message || evidence[i].is_cut_short || evidence->is_cut_short)
            continue;
        if (!differing) differing = i;
        is_told = note_difference(trials, evidence, count, i, notes);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!evidence[i].effect.message) continue;
        note_effect(trials, evidence, count, i, differing, notes);
        return;
    }
}

void explain_own_failure(const Trial *trials, Evidence *evidence, uint32_t count, uint32_t failed) {
    Finding *failure = &evidence[failed].own_failure;
    // One of the same build says more than one of another.
    uint32_t passed = count, failures = 0;
    for (uint32_t i = count; i--;) {
        failures += evidence[i].own_failure.message != NULL;
        if (evidence[i].own_failure.message || evidence[i].refusal.message ||
            evidence[i].effect.message)
            continue;
        if (passed == count || trials[i].build == trials[failed].build ||
            trials[passed].build != trials[failed].build)
            passed = i;
    }
    // The steps of a run that fails like every other show nothing.
    if (passed == count && count > 1 && telling_of(failure) == TELLING_STEPS)
        finding_drop_tale(failure);
    if (telling_of(failure) > TELLING_STEPS) return;
    if (!failure->places.count) {
        add_writers(failure, &evidence[failed], "wrote results that the host read");
        if (passed < count)
            add_writers(failure, &evidence[passed], "writes them only when it succeeds");
    }
    Text cause = {0};
    text_append(&cause, "No race or bad access in device code explains it.");
    if (passed < count) {
        const Target *good = &trials[passed].build->target, *bad = &trials[failed].build->target;
        char *trial = describe_trial(&trials[passed], trials, count);
        text_printf(&cause, " Under %s the program succeeds, so %s.", trial,
                    good == bad ? "its result depends on the order in which things happen"
                    : good->architecture != bad->architecture
                        ? "look at the code that depends on the architecture"
                        : "the two builds differ. Look for code whose meaning C leaves undefined, "
                          "such as a signed overflow, or for a float that must be exact");
        free(trial);
    } else if (failures == count && trials[0].schedule != trials[count - 1].schedule) {
        text_append(&cause, " It fails under every schedule.");
    }
    free(failure->cause);
    failure->cause = text_take(&cause);
}
