/** @file
 * Every trial begins as a rehearsal, which can change nothing outside its own process. Most
 * programs only read and print, and then the first rehearsal is as good as a real run. If it is
 * stopped at an effect, that trial is run again for real, once all the others are over and have
 * read their files.
 */
#include "program/program.h"

#include <stdlib.h>

#include "program/execute.h"

typedef struct {
    Subject subject;
    const ProgramRequest *request;
    const Settings *settings;
    Input input;
    uint64_t input_used; ///< By the run that counts as real.
} ProgramSubject;

static Execution execution_for(ProgramSubject *program, const Trial *trial, RunKind kind) {
    return (Execution){.kind = kind,
                       .arguments = program->request->arguments,
                       .input = &program->input,
                       .host_seconds = program->request->host_seconds,
                       .runtime = {.trial = trial,
                                   .limits = program->settings->limits,
                                   .call_limit = program->request->call_limit}};
}

static void rehearse(Subject *subject, const Trial *trial, Evidence *evidence) {
    ProgramSubject *program = (ProgramSubject *)subject;
    const Execution execution = execution_for(program, trial, RUN_REHEARSAL);
    const uint64_t used = execute(&execution, evidence);
    if (trial->is_first) program->input_used = used;
}

static void run_for_real(Subject *subject, const Trial *trials, Evidence *evidence,
                         uint32_t count) {
    ProgramSubject *program = (ProgramSubject *)subject;
    Trial first = *trials;
    first.is_plain |= evidence->has_doubt;
    Execution execution = execution_for(program, &first, RUN_REAL);
    execution.runtime.followers =
        (Followers){trials + 1, evidence + 1, count - 1, program->settings->jobs};
    Evidence real = {0};
    program->input_used = execute(&execution, &real);
    // Only a rehearsal can watch the edges of registered memory.
    if (!findings_have_error(&real.findings) && findings_have_error(&evidence->findings))
        findings_merge(&real.findings, &evidence->findings);
    evidence_free(evidence);
    *evidence = real;
}

bool judge_program(const ProgramRequest *request, const Settings *settings, Result *result,
                   Text *problem) {
    *result = (Result){.file = copy_string(request->recipe.sources.items[0])};
    ProgramSubject program = {.subject = {.recipe = &request->recipe,
                                          .link = host_code_link,
                                          .unlink = host_code_free,
                                          .run = rehearse,
                                          .run_for_real = run_for_real},
                              .request = request,
                              .settings = settings};
    input_open(&program.input);
    program.input_used = (uint64_t)program.input.start;
    const bool is_judged = judge(&program.subject, settings, result, problem);
    input_close(&program.input, program.input_used);
    return is_judged;
}
