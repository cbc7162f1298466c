#include "check/host_code.h"

#include <stdlib.h>

#include "check/session.h"
#include "program/execute.h"
#include "program/program.h"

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

/** False if the run gives nothing to judge. */
static bool take_run(Check *check, Evidence *run) {
    Evidence *evidence = check->evidence;
    const Place *place = run->effect.places.count ? run->effect.places.items : &(Place){0};
    if (run->effect.message)
        refusal_set(&run->refusal, REFUSAL_FEATURE, place->file, place->line,
                    "the program %s, but in a lab it may only compute and print",
                    run->effect.message);
    refusal_adopt(&evidence->refusal, &run->refusal);
    text_append(&evidence->problem, text_string(&run->problem));
    if (run->own_failure.message && !findings_have_error(&run->findings)) {
        findings_add(&run->findings, run->own_failure);
        run->own_failure = (Finding){0};
    }
    const bool has_error = findings_have_error(&run->findings);
    session_take_findings(check, &run->findings);
    evidence->is_cut_short |= run->is_cut_short || has_error;
    if (!evidence->output.length && (check_is_main(check) || has_error)) {
        text_append_bytes(&evidence->output, text_string(&run->output), run->output.length);
        evidence->has_virtual_times = run->has_virtual_times;
    }
    return !has_error && !run->refusal.message && !run->problem.length;
}

const char *check_program(Check *check, const ProgramRun *run) {
    if (!check->description || !check->trial || !check->lab->has_host_code)
        checker_fault("it runs a program outside a simulated case of a lab with host code");
    Trial trial = *check->trial;
    if (check->program_count++) trial.heat = NULL;
    Input none = {0};
    // `lab grade` does not start on a machine that cannot confine. There the code is the user's
    // own.
    Execution execution = {.kind = can_confine() ? RUN_REHEARSAL : RUN_REAL,
                           .input = &none,
                           .host_seconds = DEFAULT_HOST_SECONDS,
                           .runtime = {&trial, check->limits, DEFAULT_CALL_LIMIT, run->observer}};
    for (const char *const *word = run->arguments; *word; word++) PUSH(execution.arguments, *word);
    Evidence evidence = {0};
    execute(&execution, &evidence);
    free(execution.arguments.items);
    drop_kinds(&evidence.findings, run->ignored_kinds);
    const bool is_sound = take_run(check, &evidence);
    PUSH(check->scratch, text_take(&evidence.output));
    evidence_free(&evidence);
    return is_sound ? LAST(check->scratch) : NULL;
}
