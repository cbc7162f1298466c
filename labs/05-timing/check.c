/** @file
 * The checker of lab 05. The student writes host code, so it runs as a whole program, and is judged
 * by its runtime calls and by what it makes of times that the checker has chosen.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "timing.h"

enum { MOST_CELLS = 70001, MOST_THREADS = 7001 };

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

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/** Of an even number of samples, either middle one will do, and so will their mean. */
typedef enum { MIDDLE_LOW, MIDDLE_HIGH, MIDDLE_MEAN, MIDDLE_COUNT } Middle;

static bool is_median_after(const Row *row, uint32_t dropped, Middle middle, double time) {
    if (row->samples.count < dropped + MAX(FEWEST_SAMPLES, row->samples.count / 2)) return false;
    const uint32_t kept = row->samples.count - dropped;
    double *sorted = allocate(kept, sizeof *sorted);
    memcpy(sorted, row->samples.items + dropped, kept * sizeof *sorted);
    qsort(sorted, kept, sizeof *sorted, compare_times);
    const double low = sorted[(kept - 1) / 2], high = sorted[kept / 2];
    free(sorted);
    return fabs(time - (const double[]){low, high, (low + high) / 2}[middle]) < tolerance;
}

/** Up to half of the samples may have been dropped from the front, as warm-up. But one and the same
 * method must explain the time in every experiment. Gives how many in a row the best one does. */
static uint32_t medians_explained(const Experiment *experiments, uint32_t index,
                                  const Printed *printed) {
    uint32_t most = 0;
    for (uint32_t method = 0; method < MIDDLE_COUNT * experiments->rows[index].samples.count;
         method++) {
        uint32_t kind = 0;
        while (kind <= EXPERIMENT_FALLING &&
               is_median_after(&experiments[kind].rows[index], method / MIDDLE_COUNT,
                               method % MIDDLE_COUNT, printed[kind].microseconds))
            kind++;
        most = MAX(most, kind);
    }
    return most;
}

static void judge_times(const Experiment *experiments, uint32_t index, const Printed *printed,
                        const char *what, Check *check) {
    const Row *row = &experiments->rows[index];
    if (row->stale_line) {
        tell_interval(check, experiments, row);
        check_item(check, "fresh-state", row->stale_line, false,
                   "a timed launch of %s ends with wrong sums: it did not start from zeroed cells",
                   what);
    }
    if (fabs(printed[EXPERIMENT_SLOW_START].microseconds -
             printed[EXPERIMENT_FAST_START].microseconds) > tolerance / 10) {
        tell_interval(check, experiments, row);
        check_item(check, "warm-up", row->launch_line, false,
                   "the time of %s depends on how long the kernel's first launch takes", what);
    }
    const uint32_t kind = medians_explained(experiments, index, printed);
    if (kind > EXPERIMENT_FALLING) return;
    const uint32_t samples = experiments[kind].rows[index].samples.count;
    const char *occasion =
        kind == EXPERIMENT_RISING    ? ", when each launch takes longer than the last"
        : kind == EXPERIMENT_FALLING ? ", when each launch is quicker than the last"
                                     : "";
    if (samples < FEWEST_SAMPLES)
        check_item(check, "median", row->launch_line, false,
                   "%s is timed %u time%s%s; take at least %d", what, samples,
                   samples == 1 ? "" : "s", occasion, FEWEST_SAMPLES);
    else
        check_item(check, "median", 0, false,
                   "%.3f virtual microseconds is not the median of the %u samples of %s%s",
                   printed[kind].microseconds, samples, what, occasion);
}

static void judge_word(const Experiment *experiment, const Row *row, const Printed *printed,
                       const char *what, Check *check) {
    // A warm-up may start from any values, so its sums are no reason to call a kernel wrong.
    if (printed->says_right ? row->exact_launches : !row->exact_launches || row->stale_line) return;
    check_item(check, "verified", 0, false, "%s is called %s, but %s", what,
               printed->says_right ? "right" : "wrong",
               !printed->says_right ? "every sum is exact"
               : experiment->kind >= EXPERIMENT_SABOTAGE
                   ? "the checker had spoiled some of its cells"
                   : "it loses updates");
}

static void describe_row(const Experiment *experiment, uint32_t index, char *what, size_t size) {
    const uint32_t cell_count = experiment->cell_counts[index / KERNEL_COUNT];
    snprintf(what, size, "add_%s on %u cell%s", kernel_word(index % KERNEL_COUNT), cell_count,
             cell_count == 1 ? "" : "s");
}

static void judge_row(const Experiment *experiments, uint32_t index, Check *check) {
    const KernelKind kernel = index % KERNEL_COUNT;
    const uint32_t cell_count = experiments->cell_counts[index / KERNEL_COUNT];
    const Row *row = &experiments->rows[index];
    char what[64];
    Printed printed[EXPERIMENT_COUNT];
    for (uint32_t i = EXPERIMENT_COUNT; i--;) {
        describe_row(&experiments[i], index, what, sizeof what);
        if (!find_printed(experiments[i].output, kernel,
                          experiments[i].cell_counts[index / KERNEL_COUNT], &printed[i])) {
            check_item(check, "events", 0, false,
                       "no row is printed for %s; leave main() as it was", what);
            return;
        }
        const Row *tried = &experiments[i].rows[index];
        if (tried->exact_launches + tried->inexact_launches)
            judge_word(&experiments[i], tried, &printed[i], what, check);
        else
            check_item(check, "events", 0, false, "%s is never launched", what);
    }
    // A kernel that races is no baseline, so nobody need time it.
    if (kernel == KERNEL_PLAIN && cell_count < experiments->n) return;
    check_item(check, "verified", 0, experiments[EXPERIMENT_WIDE].rows[index].was_ever_exact,
               "add_%s never leaves the exact sums where it should: zero the cells first, and "
               "leave the kernels as they were",
               kernel_word(kernel));
    if (!row->samples.count) tell_interval(check, experiments, row);
    if (row->samples.count)
        judge_times(experiments, index, printed, what, check);
    else if (row->flaw)
        check_item(check, "events", row->flaw_line, false, "%s", row->flaw);
    else
        check_item(check, "events", row->launch_line, false, "no pair of events times %s", what);
}

static bool run_experiment(Check *check, Experiment *experiment) {
    char n[16], numbers[SWEEP_COUNT][16];
    snprintf(n, sizeof n, "%u", experiment->n);
    for (uint32_t i = 0; i < SWEEP_COUNT; i++)
        snprintf(numbers[i], sizeof numbers[i], "%u", experiment->cell_counts[i]);
    // A warm-up may run on any values. For a timed launch, `fresh-state` has more to say.
    experiment->output = check_program(
        check, &(ProgramRun){(const char *[]){n, numbers[0], numbers[1], numbers[2], NULL},
                             {observe_call, experiment},
                             .ignored_kinds = 1U << FINDING_UNINITIALIZED});
    return experiment->output != NULL;
}

static void simulate(Check *check) {
    Experiment first = {
        .kernels = {check_kernel(check, "add_plain"), check_kernel(check, "add_atomic")},
        .random = *check_random(check)};
    // A cell for each thread comes first, so that the cold launches fall where both are right.
    // An odd n leaves the last block partly filled, whatever its size.
    first.n = first.cell_counts[0] = (200 + random_below(&first.random, 100)) | 1;
    first.cell_counts[1] = 10;
    first.cell_counts[2] = 1;
    // The method is judged in lockstep, where the plain kernel loses updates as it does on a card.
    // Other schedules can only add faults of the kernels, should the student have changed them.
    const uint32_t count = check_is_main(check) && !check_counts_cost(check) ? EXPERIMENT_COUNT : 1;
    Experiment experiments[EXPERIMENT_COUNT];
    bool is_sound = true;
    for (ExperimentKind kind = 0; kind < count; kind++) {
        experiments[kind] = first;
        experiments[kind].kind = kind;
        if (kind == EXPERIMENT_WIDE) experiments[kind].n = MOST_THREADS;
        if (kind == EXPERIMENT_WIDE)
            memcpy(experiments[kind].cell_counts, (const uint32_t[]){MOST_CELLS, 5003, 1},
                   sizeof first.cell_counts);
        is_sound = is_sound && run_experiment(check, &experiments[kind]);
    }
    for (uint32_t i = 0; is_sound && count == EXPERIMENT_COUNT && i < ROW_COUNT; i++)
        judge_row(experiments, i, check);
    for (uint32_t i = 0; i < count; i++) experiment_free(&experiments[i]);
}

static void run(Check *check) {
    check_case(check, "events", "a sweep of cell counts");
    if (check_on_gpu(check))
        time_on_card(check);
    else
        simulate(check);
}

static void profile(Check *check) {
    check_case(check, "events", "128,000 threads");
    check_program(check, &(ProgramRun){(const char *[]){"128000", "1", "100", "128000", NULL},
                                       .ignored_kinds = 1U << FINDING_UNINITIALIZED});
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

DEFINE_LAB(.title = "Timing", .kernels = kernels, .rubric = rubric, .run = run, .profile = profile,
           .has_host_code = true);
