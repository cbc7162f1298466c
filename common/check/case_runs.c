/** @file
 * Each case runs the program once in each trial, and its output is compared.
 *
 * Output alone cannot tell that the GPU did the work. So an item that has passed its cases gets
 * them again with every launch skipped, and fails if it still passes them all.
 */
#include "check/case_runs.h"

#include <inttypes.h>
#include <stdlib.h>

#include "check/host_code.h"
#include "check/printed.h"
#include "check/session.h"

/** The busiest thread's accesses, added up over the launches: a thousand launches of one thread
 * are no more parallel than one. */
static void count_launch(void *accesses, TracedCall *call) {
    if (!call->launch) return;
    const Work *work = sim_work(call->sim);
    *(uint64_t *)accesses += work->global.busiest_thread + work->shared.busiest_thread;
}

static ProgramRun run_for(const ProgramCase *one) {
    return (ProgramRun){.arguments = one->arguments, .input = one->input, .drops_errors = true};
}

static char *difference_in(const Check *check, const ProgramCase *one, const char *printed) {
    const ItemRule *rule = &check->entry->program->rules.items[one->item];
    return printed_difference(one->expected, printed,
                              rule->has_tolerance ? &rule->tolerance : NULL);
}

static void judge_accesses(Check *check, uint64_t accesses) {
    const ProgramLab *program = check->entry->program;
    for (uint32_t i = 0; i < program->rules.count; i++) {
        const ItemRule *rule = &program->rules.items[i];
        if (rule->demand != ASKS_FOR_SHARED_WORK) continue;
        check_item(check, program->rubric.items[i].name, 0, accesses <= rule->accesses_per_thread,
                   "the busiest threads of the launches make %" PRIu64
                   " memory accesses in all, and the limit is %" PRIu64
                   ": let more threads share the work",
                   accesses, rule->accesses_per_thread);
    }
}

static void run_case(Check *check, const ProgramCase *one) {
    // After a crash or a hang, the item's other cases would only take as long to say so.
    if (check->evidence->refusal.message || check->items[one->item].is_stuck) return;
    check_case(check, check->lab->rubric[one->item].name, "%s", one->name);
    uint64_t accesses = 0;
    ProgramRun run = run_for(one);
    run.observer = (Observer){count_launch, &accesses};
    const char *printed = check_program(check, &run);
    if (!printed) {
        check->items[one->item].is_stuck = true;
        check->has_unfinished_launch |= !check->evidence->refusal.message;
        return;
    }
    char *difference = difference_in(check, one, printed);
    if (difference) {
        check_that(check, false, "%s", difference);
        session_show_output(check, printed);
    }
    free(difference);
    // Under the other schedules, a thread that waits for another may poll any number of times.
    if (check_is_main(check)) judge_accesses(check, accesses);
}

static bool passes_without_kernels(const Check *check, const ProgramCase *one) {
    const ProgramRun run = run_for(one);
    char *printed = session_print_without_kernels(check, &run);
    char *difference = difference_in(check, one, printed);
    const bool passes = difference == NULL;
    free(difference);
    free(printed);
    return passes;
}

static void require_kernels(Check *check, uint32_t item) {
    const ItemRule *rule = &check->entry->program->rules.items[item];
    if (rule->demand != ASKS_FOR_OUTPUT || rule->allows_host || check->items[item].failure ||
        check->evidence->refusal.message)
        return;
    const ProgramCases *cases = &check->cases->shown;
    for (uint32_t i = 0; i < cases->count; i++)
        if (cases->items[i].item == item && !passes_without_kernels(check, &cases->items[i]))
            return;
    const char *name = check->lab->rubric[item].name;
    check_case(check, name, "cases/%s", name);
    check_that(check, false,
               "the program prints the same answers when its kernels are skipped: compute them on "
               "the GPU");
}

void run_public_program_cases(Check *check) {
    const ProgramCases *cases = &check->cases->shown;
    for (uint32_t i = 0; i < cases->count; i++) run_case(check, &cases->items[i]);
    for (uint32_t item = 0; check_is_main(check) && item < check->item_count; item++)
        require_kernels(check, item);
}

void run_hidden_program_cases(Check *check) {
    const ProgramCases *cases = &check->cases->hidden;
    for (uint32_t i = 0; i < cases->count; i++) run_case(check, &cases->items[i]);
}
