#include "check/host_code.h"

#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/process.h"
#include "check/session.h"
#include "program/execute.h"
#include "program/program.h"

/** With its kernels skipped, a program may wait for one for ever. That shows that it needs them. */
enum { IDLE_HOST_SECONDS = 5, IDLE_CALL_LIMIT = 10000 };

void check_host_step(Check *check, uint32_t line, const char *action, const char *remark) {
    Finding *tale = &check->tale;
    if (!tale->places.count) finding_add_place(tale, check->file, 0, "the host", NULL);
    tale->telling = TELLING_STEPS;
    PUSH(tale->steps,
         (Step){.line = line, .action = copy_string(action), .remark = copy_string(remark)});
}

bool check_is_main(const Check *check) {
    return check->trial && check->trial->is_main;
}

const CardBuild *check_card(const Check *check) {
    return check->card;
}

Text *check_shown_output(Check *check) {
    return &check->evidence->output;
}

Text *check_problem(Check *check) {
    return &check->evidence->problem;
}

static void drop_kinds(Findings *findings, uint32_t kinds) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < findings->count; i++)
        if (kinds >> findings->items[i].kind & 1)
            finding_free(&findings->items[i]);
        else
            findings->items[kept++] = findings->items[i];
    findings->count = kept;
}

void session_show_output(Check *check, const char *printed) {
    Evidence *evidence = check->evidence;
    if (evidence->output.length || !*printed) return;
    text_append(&evidence->output, printed);
    evidence->output_case = copy_string(check->description);
}

static void rehearse(const Check *check, const ProgramRun *run, const Trial *trial,
                     bool skips_kernels, Evidence *evidence) {
    Input input = {.text = run->input};
    // `lab grade` does not start on a machine that cannot confine. There the code is the user's
    // own.
    Execution execution = {
        .kind = can_confine() ? RUN_REHEARSAL : RUN_REAL,
        .input = &input,
        .host_seconds = skips_kernels ? IDLE_HOST_SECONDS : DEFAULT_HOST_SECONDS,
        .drops_errors = run->drops_errors,
        .runtime = {trial, check->limits, skips_kernels ? IDLE_CALL_LIMIT : DEFAULT_CALL_LIMIT,
                    run->observer, .counts_traffic = true, .skips_kernels = skips_kernels}};
    for (const char *const *word = run->arguments; *word; word++) PUSH(execution.arguments, *word);
    execute(&execution, evidence);
    free(execution.arguments.items);
}

/** As a string, in which a NUL does not hide what follows it. To free(). */
static char *take_printed(Text *output) {
    for (size_t i = 0; i < output->length; i++)
        if (!output->data[i]) output->data[i] = TEXT_FOR_NUL;
    return text_take(output);
}

static char *print_unjudged(const Check *check, ProgramRun run, bool skips_kernels) {
    Trial trial = *check->trial;
    trial.heat = NULL;
    trial.profile = NULL;
    trial.guide = NULL;
    run.observer = (Observer){0};
    Evidence evidence = {0};
    rehearse(check, &run, &trial, skips_kernels, &evidence);
    char *printed = take_printed(&evidence.output);
    evidence_free(&evidence);
    return printed;
}

char *session_print_without_kernels(const Check *check, const ProgramRun *run) {
    return print_unjudged(check, *run, true);
}

/** Whether there is an error that the current item cannot live with. */
static bool fails_item(const Check *check, const Findings *findings) {
    for (uint32_t i = 0; i < findings->count; i++)
        if (findings->items[i].severity == SEVERITY_ERROR &&
            !(finding_is_race(findings->items[i].kind) &&
              check->lab->rubric[check->item].tolerates_races))
            return true;
    return false;
}

/** Why a program gave up is usually on its standard error. */
static void show_errors_too(Check *check, ProgramRun run) {
    if (check->is_concealing || check->evidence->output.length) return;
    run.drops_errors = false;
    char *printed = print_unjudged(check, run, false);
    session_show_output(check, printed);
    free(printed);
}

/** False if the run gives nothing to judge. */
static bool take_run(Check *check, const ProgramRun *asked, Evidence *run) {
    Evidence *evidence = check->evidence;
    const Place *place = run->effect.places.count ? run->effect.places.items : &(Place){0};
    if (run->effect.message)
        refusal_set(&run->refusal, REFUSAL_FEATURE, place->file, place->line,
                    "the program %s, but in a lab it may only compute and print",
                    run->effect.message);
    keep_costlier(&evidence->costliest, &run->costliest);
    refusal_adopt(&evidence->refusal, &run->refusal);
    text_append(&evidence->problem, text_string(&run->problem));
    if (run->own_failure.message && !fails_item(check, &run->findings)) {
        findings_add(&run->findings, run->own_failure);
        run->own_failure = (Finding){0};
        if (asked->drops_errors && check->trial) show_errors_too(check, *asked);
    }
    const bool has_error = fails_item(check, &run->findings);
    finding_keep_better_tale(&check->tale, &run->tale);
    session_take_findings(check, &run->findings);
    evidence->is_cut_short |= run->is_cut_short || has_error;
    if (!asked->drops_errors && !evidence->output.length && (check_is_main(check) || has_error)) {
        text_append_bytes(&evidence->output, text_string(&run->output), run->output.length);
        evidence->has_virtual_times = run->has_virtual_times;
    }
    return !has_error && !run->refusal.message && !run->problem.length;
}

static void run_on_card(const Check *check, const ProgramRun *run, Evidence *evidence) {
    Words words = {0};
    PUSH(words, check->card->executable);
    for (const char *const *word = run->arguments; *word; word++) PUSH(words, *word);
    PUSH(words, NULL);
    const ProcessResult result =
        process_run(&(Command){words.items, .timeout_seconds = DEFAULT_HOST_SECONDS,
                               .input = run->input, .drops_errors = run->drops_errors,
                               .output_limit = check->limits.of[LIMIT_OUTPUT]},
                    &evidence->output);
    free(words.items);
    if (result.end == PROCESS_NOT_STARTED)
        text_printf(&evidence->problem, "cannot start the program: %s", strerror(result.code));
    else if (result.end == PROCESS_TIMED_OUT)
        evidence->own_failure =
            (Finding){.kind = FINDING_HANG, .message = copy_string("the program does not end")};
    else if (!process_succeeded(result))
        evidence->own_failure =
            (Finding){.kind = FINDING_WRONG_ANSWER,
                      .message = format_string("the program %s %d",
                                               result.end == PROCESS_EXITED ? "exits with status"
                                                                            : "is ended by signal",
                                               result.code)};
}

const char *check_program(Check *check, const ProgramRun *run) {
    if (!check->description || !check->lab->has_host_code)
        checker_fault("it runs a program outside a case of a lab with host code");
    Evidence evidence = {0};
    if (check->trial) {
        Trial trial = *check->trial;
        if (check->program_count++) trial.heat = NULL;
        rehearse(check, run, &trial, false, &evidence);
    } else {
        run_on_card(check, run, &evidence);
    }
    drop_kinds(&evidence.findings, run->ignored_kinds);
    const bool is_sound = take_run(check, run, &evidence);
    PUSH(check->scratch, take_printed(&evidence.output));
    evidence_free(&evidence);
    return is_sound ? LAST(check->scratch) : NULL;
}
