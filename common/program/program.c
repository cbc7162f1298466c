#include "program/program.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/parallel.h"
#include "program/execute.h"

typedef struct {
    const Settings *settings;
    Execution execution;
    Heat *heat; ///< NULL once an earlier build has filled it in.
    Outcome outcomes[SCHEDULE_COUNT];
    Text problems[SCHEDULE_COUNT];
    _Atomic uint32_t last; ///< No schedule after one that has passed a limit is worth running.
    _Atomic uint32_t done;
} Runs;

static void run_one_schedule(void *context, uint32_t schedule) {
    Runs *runs = context;
    if (!(runs->settings->schedules >> schedule & 1) || schedule > runs->last) return;
    Execution execution = runs->execution;
    execution.runtime.schedule = schedule;
    if (settings_map_atomics_in(runs->settings, schedule)) execution.runtime.heat = runs->heat;
    execute(&execution, &runs->outcomes[schedule], &runs->problems[schedule]);
    settings_tell_schedules(runs->settings, ++runs->done);
    if (runs->outcomes[schedule].passed_limit && schedule < runs->last) runs->last = schedule;
}

void adopt_output(Result *result, const Outcome *outcome, const char *source) {
    if (result->output_source) return;
    result->output_source = format_string(
        "%s%s", source, outcome->read_times ? " (event times are virtual, not measurements)" : "");
    text_append_bytes(&result->output, text_string(&outcome->output), outcome->output.length);
    if (outcome->lost_output)
        text_append(&result->output, "[lab: what the kernels printed last is lost, since the "
                                     "program ended without waiting for them]\n");
}

/** The run whose output says most: the first that fails by its own account, else the first. */
static uint32_t run_to_show(const Runs *runs, uint32_t schedules) {
    for (uint32_t i = 0; i < SCHEDULE_COUNT; i++)
        if (schedules >> i & 1 && runs->outcomes[i].verdict.message) return i;
    return (uint32_t)__builtin_ctz(schedules);
}

static void explain_verdict(Finding *verdict, uint32_t failed, uint32_t schedules) {
    Text cause = {0};
    text_append(&cause, "No race or bad access in device code explains it.");
    if (schedules & ~failed)
        text_printf(&cause,
                    " Under schedule %s the program succeeds, so its result depends on the order "
                    "in which threads run, or on a local variable that is never set.",
                    schedule_name((Schedule)__builtin_ctz(schedules & ~failed)));
    else if (schedules & (schedules - 1))
        text_append(&cause, " It fails under every schedule.");
    verdict->cause = text_take(&cause);
}

/** In the schedules' order, so that the result does not depend on which run ended first. */
static void merge(Runs *runs, bool optimized, Result *result, Text *problem) {
    uint32_t merged = 0, failed = 0;
    for (uint32_t i = 0; i < SCHEDULE_COUNT; i++) {
        if (!(runs->settings->schedules >> i & 1)) continue;
        Outcome *outcome = &runs->outcomes[i];
        merged |= 1U << i;
        failed |= outcome->verdict.message ? 1U << i : 0;
        if (!problem->length) text_append(problem, text_string(&runs->problems[i]));
        for (uint32_t k = 0; optimized && k < outcome->findings.count; k++)
            if (!outcome->findings.items[k].context)
                outcome->findings.items[k].context = copy_string("the optimised build");
        findings_merge(&result->findings, &outcome->findings);
        const Refusal *refusal = &outcome->refusal;
        if (refusal->message) result_refuse(result, refusal->message, refusal->file, refusal->line);
        if (outcome->passed_limit) break;
    }
    result->schedules = merged;
    Outcome *shown = &runs->outcomes[run_to_show(runs, merged)];
    char *source = format_string("schedule %s%s", schedule_name((Schedule)(shown - runs->outcomes)),
                                 optimized ? ", in the optimised build" : "");
    if (optimized && failed) {
        free(result->output_source);
        result->output_source = NULL;
        text_clear(&result->output);
    }
    adopt_output(result, shown, source);
    free(source);
    // A failure that follows from another finding is no second fault.
    if (failed && !findings_have_error(&result->findings)) {
        explain_verdict(&shown->verdict, failed, merged);
        findings_add(&result->findings, shown->verdict);
        shown->verdict = (Finding){0};
    }
}

RuntimeOptions runtime_options_for(const Program *program, const Settings *settings) {
    return (RuntimeOptions){.module = program->module,
                            .seed = settings->seed,
                            .limits = settings->limits,
                            .call_limit = DEFAULT_CALL_LIMIT,
                            .per_thread_default = program->per_thread_default,
                            .cuda_major = program->cuda_major,
                            .lines = lines_open(program->executable, program->workspace)};
}

bool build_for_result(const Recipe *recipe, const Settings *settings, Program *program,
                      Result *result, Text *problem) {
    settings_tell_stage(settings, "compiling");
    const Status status =
        program_build(recipe, &settings->limits, program, &result->findings, problem);
    if (status == STATUS_UNSUPPORTED) {
        result_refuse(result, text_string(problem), NULL, 0);
        text_clear(problem);
    }
    return status == STATUS_PASS;
}

/** True if the build may hide a misalignment. */
static bool check_build(const ProgramRequest *request, const Settings *settings, bool optimized,
                        Input *input, Result *result, Text *problem) {
    Recipe recipe = request->recipe;
    recipe.optimized = optimized;
    Program program = {0};
    bool may_hide = false;
    if (build_for_result(&recipe, settings, &program, result, problem)) {
        Words command = {0};
        PUSH(command, program.executable);
        words_append(&command, &request->arguments);
        PUSH(command, NULL);
        Runs runs = {.settings = settings,
                     .heat = result->heat.schedule ? NULL : &result->heat,
                     .last = SCHEDULE_COUNT};
        runs.execution = (Execution){command.items, input, request->host_seconds,
                                     runtime_options_for(&program, settings)};
        runs.execution.runtime.call_limit = request->call_limit;
        settings_tell_schedules(settings, 0);
        run_in_parallel(SCHEDULE_COUNT, program.may_write_files ? 1 : settings->jobs,
                        run_one_schedule, &runs);
        merge(&runs, optimized, result, problem);
        for (uint32_t i = 0; i < SCHEDULE_COUNT; i++) {
            outcome_free(&runs.outcomes[i]);
            text_free(&runs.problems[i]);
        }
        lines_close(runs.execution.runtime.lines);
        free(command.items);
        may_hide = workspace_may_hide_misalignment(program.workspace, program.module);
    }
    program_discard(&program);
    return may_hide;
}

bool check_program(const ProgramRequest *request, const Settings *settings, Result *result,
                   Text *problem) {
    *result = (Result){.file = copy_string(request->recipe.sources.items[0]),
                       .seed = settings->seed,
                       .schedules = settings->schedules};
    // Output is held back until the end, so nobody at a terminal could see a prompt to answer.
    Input input = {.lock = PTHREAD_MUTEX_INITIALIZER, .has_ended = isatty(STDIN_FILENO)};
    const bool may_hide_misalignment =
        check_build(request, settings, false, &input, result, problem);
    if (!problem->length && result_verdict(result) == VERDICT_PASS &&
        (settings->optimized || may_hide_misalignment))
        check_build(request, settings, true, &input, result, problem);
    findings_tidy(&result->findings);
    text_free(&input.bytes);
    return problem->length == 0;
}
