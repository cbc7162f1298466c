/** @file
 * The checker of lab 05. The student writes host code, so it runs as a whole program, and is judged
 * by its runtime calls and by what it makes of times that the checker has chosen.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/check.h"
#include "check/signature.h"
#include "program/execute.h"
#include "timing.h"

/** In microseconds: a time may be printed with one decimal. */
static const double tolerance = 0.051;

static const char *const kernels[] = {
    "add_plain(int *cells, int cell_count, int n)",
    "add_atomic(int *cells, int cell_count, int n)",
    NULL,
};

bool find_printed(const char *output, KernelKind kernel, uint32_t cell_count, Printed *printed) {
    for (const char *line = output; *line; line += strcspn(line, "\n"), line += *line != '\0') {
        char name[8], cells[16], time[32], word[8], *end = NULL;
        uint64_t count = 0;
        if (sscanf(line, "%7s %15s cells %31s us %7s", name, cells, time, word) != 4 ||
            !equals(name, kernel_word(kernel)) || !parse_unsigned(cells, &count) ||
            count != cell_count || !has_word("right wrong", word))
            continue;
        *printed = (Printed){strtod(time, &end), equals(word, "right")};
        return !*end;
    }
    return false;
}

static bool mark_failed(Result *result, const char *item, const char *message) {
    for (uint32_t i = 0; i < result->items.count; i++) {
        ItemResult *marked = &result->items.items[i];
        if (!equals(marked->name, item) || marked->mark != MARK_PASS) continue;
        marked->mark = MARK_FAIL;
        marked->message = copy_string(message);
        return true;
    }
    return false;
}

void fail_item(Result *result, const char *item, uint32_t line, const char *format, ...) {
    Text message = {0};
    TEXT_PRINTF_REST(&message, format);
    if (mark_failed(result, item, text_string(&message))) {
        Finding finding = {.kind = FINDING_WRONG_ANSWER,
                           .message = text_take(&message),
                           .topic = copy_string(item)};
        if (line) finding_add_place(&finding, result->file, line, NULL, NULL);
        findings_add(&result->findings, finding);
    }
    text_free(&message);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/** Up to half of the samples may have been dropped from the front, as warm-up. Of an even number,
 * either middle one will do, and so will their mean. */
static bool is_median(const Row *row, double time) {
    const uint32_t total = row->samples.count;
    double *sorted = allocate(total, sizeof *sorted);
    bool matches = false;
    for (uint32_t kept = total; kept >= MAX(FEWEST_SAMPLES, total / 2) && !matches; kept--) {
        memcpy(sorted, row->samples.items + total - kept, kept * sizeof *sorted);
        qsort(sorted, kept, sizeof *sorted, compare_times);
        const double low = sorted[(kept - 1) / 2], high = sorted[kept / 2];
        matches = fabs(time - low) < tolerance || fabs(time - high) < tolerance ||
                  fabs(time - (low + high) / 2) < tolerance;
    }
    free(sorted);
    return matches;
}

static void judge_times(const Row *row, const Printed *printed, const char *what, Result *result) {
    if (row->stale_line)
        fail_item(result, "fresh-state", row->stale_line,
                  "a timed launch of %s ends with wrong sums: it did not start from zeroed cells",
                  what);
    if (fabs(printed[TRIAL_SLOW_START].microseconds - printed[TRIAL_FAST_START].microseconds) >
        tolerance / 10)
        fail_item(result, "warm-up", row->launch_line,
                  "the time of %s depends on how long the kernel's first launch takes", what);
    if (row->samples.count < FEWEST_SAMPLES)
        fail_item(result, "median", row->launch_line, "%s is timed %u time%s; take at least %d",
                  what, row->samples.count, row->samples.count == 1 ? "" : "s", FEWEST_SAMPLES);
    else if (!is_median(row, printed->microseconds))
        fail_item(result, "median", 0,
                  "%.3f virtual microseconds is not the median of the %u samples of %s",
                  printed->microseconds, row->samples.count, what);
}

static void judge_word(const Trial *trial, const Row *row, const Printed *printed, const char *what,
                       Result *result) {
    if (printed->says_right ? row->exact_launches : row->inexact_launches) return;
    fail_item(result, "verified", 0, "%s is called %s, but %s", what,
              printed->says_right ? "right" : "wrong",
              !printed->says_right            ? "every sum is exact"
              : trial->kind == TRIAL_SABOTAGE ? "the checker had spoiled its last cells"
                                              : "it loses updates");
}

static void judge_row(const Trial *trials, uint32_t index, Result *result) {
    const KernelKind kernel = index % KERNEL_COUNT;
    const uint32_t cell_count = trials->cell_counts[index / KERNEL_COUNT];
    const Row *row = &trials->rows[index];
    char what[64];
    snprintf(what, sizeof what, "add_%s on %u cell%s", kernel_word(kernel), cell_count,
             cell_count == 1 ? "" : "s");
    Printed printed[TRIAL_COUNT];
    for (uint32_t i = 0; i < TRIAL_COUNT; i++) {
        if (!find_printed(text_string(&trials[i].outcome.output), kernel, cell_count,
                          &printed[i])) {
            fail_item(result, "events", 0, "no row is printed for %s; leave main() as it was",
                      what);
            return;
        }
        const Row *tried = &trials[i].rows[index];
        if (tried->exact_launches + tried->inexact_launches)
            judge_word(&trials[i], tried, &printed[i], what, result);
        else
            fail_item(result, "events", 0, "%s is never launched", what);
    }
    // A kernel that races is no baseline, so nobody need time it.
    if (kernel == KERNEL_PLAIN && cell_count < trials->n) return;
    if (row->samples.count)
        judge_times(row, printed, what, result);
    else if (row->flaw)
        fail_item(result, "events", row->flaw_line, "%s", row->flaw);
    else
        fail_item(result, "events", row->launch_line, "no pair of events times %s", what);
}

/** False if the run gives nothing to judge. */
static bool take_outcome(Outcome *outcome, Result *result) {
    const Refusal *refusal = &outcome->refusal;
    if (refusal->message) result_refuse(result, refusal->message, refusal->file, refusal->line);
    if (outcome->verdict.message && !findings_have_error(&outcome->findings))
        PUSH(outcome->findings, outcome->verdict);
    else
        finding_free(&outcome->verdict);
    outcome->verdict = (Finding){0};

    bool is_sound = !refusal->message;
    for (uint32_t i = 0; i < outcome->findings.count; i++) {
        Finding *finding = &outcome->findings.items[i];
        // A warm-up may run on any values. For a timed launch, `fresh-state` has more to say.
        if (finding->kind == FINDING_UNINITIALIZED) {
            finding_free(finding);
            continue;
        }
        if (finding->severity == SEVERITY_ERROR) {
            mark_failed(result, "events", finding->message);
            is_sound = false;
        }
        findings_add(&result->findings, *finding);
    }
    outcome->findings.count = 0;
    return is_sound;
}

static bool run_trial(Trial *trial, const Program *program, RuntimeOptions options, Text *problem) {
    char numbers[SWEEP_COUNT][16];
    for (uint32_t i = 0; i < SWEEP_COUNT; i++)
        snprintf(numbers[i], sizeof numbers[i], "%u", trial->cell_counts[i]);
    // `./lab grade` names a wrapper that keeps the program from touching anything but its pipes.
    const char *confine = getenv("LAB_CONFINE");
    const char *const command[] = {confine,    program->executable, numbers[0], numbers[0],
                                   numbers[1], numbers[2],          NULL};
    options.observer = (Observer){observe_call, trial};
    Input none = {.lock = PTHREAD_MUTEX_INITIALIZER, .has_ended = true};
    const Execution execution = {command + (!confine || !*confine), &none, DEFAULT_HOST_SECONDS,
                                 options};
    return execute(&execution, &trial->outcome, problem);
}

static void simulate(const Program *program, Trial first, const Settings *settings, Result *result,
                     Text *problem) {
    // Under this schedule the plain kernel loses updates, as it does on a card.
    const Schedule schedule = settings->schedules >> SCHEDULE_WARP & 1
                                  ? SCHEDULE_WARP
                                  : (Schedule)__builtin_ctz(settings->schedules);
    RuntimeOptions options = runtime_options_for(program, settings);
    options.schedule = schedule;
    if (settings->maps_atomics && !result->heat.schedule) options.heat = &result->heat;
    settings_tell_stage(settings, "running the program");
    Trial trials[TRIAL_COUNT];
    bool is_sound = true;
    for (TrialKind kind = 0; kind < TRIAL_COUNT; kind++) {
        trials[kind] = first;
        trials[kind].kind = kind;
        is_sound = is_sound && run_trial(&trials[kind], program, options, problem) &&
                   take_outcome(&trials[kind].outcome, result);
        options.heat = NULL;
    }
    adopt_output(result, &trials->outcome, "a simulated run");
    for (uint32_t i = 0; is_sound && i < ROW_COUNT; i++) judge_row(trials, i, result);
    for (uint32_t i = 0; i < TRIAL_COUNT; i++) trial_free(&trials[i]);
    // The other schedules can only add faults of the kernels, should the student have changed them.
    for (Schedule other = 0; is_sound && other < SCHEDULE_COUNT; other++) {
        if (other == schedule || !(settings->schedules >> other & 1)) continue;
        Trial trial = first;
        options.schedule = other;
        is_sound =
            run_trial(&trial, program, options, problem) && take_outcome(&trial.outcome, result);
        trial_free(&trial);
    }
    lines_close(options.lines);
}

static void check_build(const char *path, const Settings *settings, bool optimized, Result *result,
                        Text *problem) {
    Program program = {0};
    const Recipe recipe = {.sources = {&path, 1, 0}, .optimized = optimized};
    if (build_for_result(&recipe, settings, &program, result, problem)) {
        Trial first = {.random = {settings->seed}};
        for (KernelKind kernel = 0; kernel < KERNEL_COUNT; kernel++)
            first.kernels[kernel] =
                find_kernel(program.module, kernels[kernel], kernels, &result->findings);
        // A cell for each thread comes first, so that the cold launches fall where both are right.
        // An odd n leaves the last block partly filled, whatever its size.
        first.n = first.cell_counts[0] = (200 + random_below(&first.random, 100)) | 1;
        first.cell_counts[1] = 10;
        first.cell_counts[2] = 1;
        if (first.kernels[KERNEL_PLAIN] && first.kernels[KERNEL_ATOMIC])
            simulate(&program, first, settings, result, problem);
        if (settings->on_gpu && !optimized && !problem->length)
            time_on_card(path, settings, first.kernels, result, problem);
    }
    program_discard(&program);
}

static void check_timing(const char *path, const Settings *settings, Result *result,
                         Text *problem) {
    check_build(path, settings, false, result, problem);
    if (settings->optimized && !problem->length && result_verdict(result) == VERDICT_PASS)
        check_build(path, settings, true, result, problem);
}

static const RubricItem rubric[] = {
    {.name = "events",
     .points = 2,
     .summary = "events time the launch alone, and are read after a wait"},
    {.name = "warm-up",
     .points = 2,
     .summary = "a kernel's first launch does not count",
     .needs = "events"},
    {.name = "fresh-state",
     .points = 2,
     .summary = "each timed launch starts from zeroed cells",
     .needs = "events"},
    {.name = "median",
     .points = 2,
     .summary = "the time is the median of at least five",
     .needs = "events"},
    {.name = "verified",
     .points = 2,
     .summary = "a kernel is called right only if every sum is",
     .needs = "events fresh-state"},
    {0},
};

DEFINE_LAB(.title = "Timing", .kernels = kernels, .rubric = rubric, .check_program = check_timing);
