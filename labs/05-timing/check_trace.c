/** @file
 * Follows the runtime calls of lab 05's program, and chooses how long each launch seems to take.
 */
#include <stdlib.h>
#include <string.h>

#include "timing.h"

enum { USUAL_NANOSECONDS = 20000, COLD_NANOSECONDS = 2000000, BRIEF_NANOSECONDS = 1000 };
enum { LONGEST_DRIFT = 50000000 };

static uint64_t argument(const SimLaunch *launch, uint32_t index) {
    uint64_t value = 0;
    memcpy(&value, launch->arguments[index], launch->kernel->parameters.items[index].size);
    return value;
}

/** Each row is spoiled in a way that another short cut to `right` would miss. */
static void spoil(const Experiment *experiment, int32_t *cells, uint32_t count) {
    const bool is_wide = experiment->kind == EXPERIMENT_WIDE;
    if (count == experiment->cell_counts[0]) { // The total stays.
        cells[count - 1] -= AMOUNT;
        cells[count - 2] += AMOUNT;
    } else if (count == experiment->cell_counts[1] && is_wide) {
        cells[count * 5 / 13]++;
    } else if (count == experiment->cell_counts[1]) { // So do the least and the greatest sum.
        cells[0] -= AMOUNT;
        cells[count - 1] += AMOUNT;
    } else if (!is_wide) {
        cells[0] -= AMOUNT;
    }
}

static bool are_exact(const Experiment *experiment, const int32_t *cells, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (cells[i] != AMOUNT * (int32_t)(experiment->n / count + (i < experiment->n % count)))
            return false;
    return true;
}

static bool judge_sums(const Experiment *experiment, TracedCall *call, Row *row, uint32_t count,
                       bool spoils) {
    const uint64_t address = argument(call->launch, 0);
    int32_t *cells = allocate(count, sizeof *cells);
    const bool is_read = sim_read(call->sim, address, cells, count * sizeof *cells);
    row->was_ever_exact |= is_read && are_exact(experiment, cells, count);
    if (is_read && spoils) {
        spoil(experiment, cells, count);
        sim_write(call->sim, address, cells, count * sizeof *cells);
    }
    const bool is_exact = is_read && are_exact(experiment, cells, count);
    free(cells);
    return is_exact;
}

static void note_launch(Experiment *experiment, TracedCall *call, Deed *deed) {
    const KernelKind kernel =
        call->launch->kernel == experiment->kernels[KERNEL_PLAIN] ? KERNEL_PLAIN : KERNEL_ATOMIC;
    if (call->launch->kernel != experiment->kernels[kernel]) return;
    if (kernel == KERNEL_PLAIN) {
        // Its race is the lab's own, and not the student's to mend.
        Findings known = {0};
        sim_take_findings(call->sim, &known);
        findings_free(&known);
    }
    // One launch in four is disturbed, so that a mean is far from the median.
    call->nanoseconds =
        USUAL_NANOSECONDS + random_below(&experiment->random, 2 * USUAL_NANOSECONDS);
    if (!random_below(&experiment->random, 4)) call->nanoseconds *= 5;
    const uint64_t drift = (uint64_t)BRIEF_NANOSECONDS * experiment->deeds.count;
    if (experiment->kind == EXPERIMENT_RISING) call->nanoseconds = USUAL_NANOSECONDS + drift;
    if (experiment->kind == EXPERIMENT_FALLING)
        call->nanoseconds = USUAL_NANOSECONDS + LONGEST_DRIFT - MIN(drift, LONGEST_DRIFT);
    if (!experiment->is_warm[kernel])
        call->nanoseconds =
            experiment->kind == EXPERIMENT_FAST_START ? BRIEF_NANOSECONDS : COLD_NANOSECONDS;
    experiment->is_warm[kernel] = true;
    deed->nanoseconds = call->nanoseconds;

    for (uint32_t i = 0; i < SWEEP_COUNT; i++) {
        if (argument(call->launch, 1) != experiment->cell_counts[i] ||
            argument(call->launch, 2) != experiment->n)
            continue;
        const bool spoils = experiment->kind >= EXPERIMENT_SABOTAGE && kernel == KERNEL_ATOMIC;
        deed->row = &experiment->rows[i * KERNEL_COUNT + kernel];
        deed->is_exact =
            judge_sums(experiment, call, deed->row, experiment->cell_counts[i], spoils);
        deed->row->exact_launches += deed->is_exact;
        deed->row->inexact_launches += !deed->is_exact;
        deed->row->launch_line = deed->line;
    }
}

static Stamp *stamp_of(Experiment *experiment, uint64_t event) {
    for (uint32_t i = experiment->stamps.count; i--;)
        if (experiment->stamps.items[i].event == event) return &experiment->stamps.items[i];
    PUSH(experiment->stamps, (Stamp){event, 0, 0});
    return &LAST(experiment->stamps);
}

/** Takes over `flaw`. */
static void note_flaw(Row *row, uint32_t line, char *flaw) {
    free(row->flaw);
    row->flaw = flaw;
    row->flaw_line = line;
}

static void note_elapsed(Experiment *experiment, const TracedCall *call) {
    const Stamp start = *stamp_of(experiment, call->request->events[0]);
    const Stamp stop = *stamp_of(experiment, call->request->events[1]);
    const uint32_t first = start.deed_count, end = stop.deed_count;
    const Deed *launch = NULL, *extra = NULL;
    for (uint32_t i = first; i < end; i++) {
        const Deed *deed = &experiment->deeds.items[i];
        if (deed->row && !launch)
            launch = deed;
        else if (!extra)
            extra = deed;
    }
    if (!launch) return;
    Row *row = launch->row;
    if (!row->samples.count) row->first_timed = (Interval){first, end, start.line, stop.line};
    if (call->error) {
        note_flaw(row, call->origin.line,
                  copy_string("the time is read before the host has waited for the second event"));
    } else if (extra) {
        note_flaw(row, extra->line,
                  format_string("%s lies between the events, so it is timed too",
                                extra->nanoseconds ? "a second launch" : extra->name));
    } else if (call->value < launch->nanoseconds) {
        note_flaw(row, launch->line, copy_string("the events are not in the launch's stream"));
    } else {
        PUSH(row->samples, (double)call->value / 1000);
        if (!launch->is_exact) row->stale_line = launch->line;
    }
}

void observe_call(void *context, TracedCall *call) {
    Experiment *experiment = context;
    const Call kind = call->request->call;
    if (kind == CALL_EVENT_ELAPSED) {
        if (!call->error || call->error == CUDA_NOT_READY) note_elapsed(experiment, call);
    } else if (kind == CALL_EVENT_RECORD) {
        if (!call->error)
            *stamp_of(experiment, call->request->events[0]) =
                (Stamp){call->request->events[0], experiment->deeds.count, call->origin.line};
    } else if (call->launch || call->has_waited || kind == CALL_COPY || kind == CALL_FILL ||
               kind == CALL_ALLOCATE || kind == CALL_FREE) {
        Deed deed = {.line = call->origin.line};
        memcpy(deed.name, call->request->name, sizeof deed.name);
        if (call->launch) note_launch(experiment, call, &deed);
        PUSH(experiment->deeds, deed);
    }
}

void tell_interval(Check *check, const Experiment *experiment, const Row *row) {
    enum { MOST_DEEDS_TOLD = 6 };
    const Interval *timed = &row->first_timed;
    if (timed->first == timed->end) return;
    check_host_step(check, timed->start_line, "record the first event", NULL);
    for (uint32_t i = timed->first; i < MIN(timed->end, timed->first + MOST_DEEDS_TOLD); i++) {
        const Deed *deed = &experiment->deeds.items[i];
        const char *remark = !deed->nanoseconds                      ? "this is timed too"
                             : deed->nanoseconds == COLD_NANOSECONDS ? "a first launch is slow"
                             : deed->row && !deed->is_exact          ? "it leaves wrong sums"
                                                                     : NULL;
        check_host_step(check, deed->line, deed->nanoseconds ? "launch the kernel" : deed->name,
                        remark);
    }
    check_host_step(check, timed->stop_line, "record the second event", NULL);
}

void experiment_free(Experiment *experiment) {
    for (uint32_t i = 0; i < ROW_COUNT; i++) {
        free(experiment->rows[i].samples.items);
        free(experiment->rows[i].flaw);
    }
    free(experiment->deeds.items);
    free(experiment->stamps.items);
}
