/** @file
 * `./lab run`: checks a whole CUDA program.
 */
#include <stdlib.h>

#include "base/leftovers.h"
#include "cli/activity.h"
#include "cli/verbs.h"
#include "program/program.h"

typedef struct {
    ProgramRequest program;
    Settings settings;
    ReportPaths paths;
    Text replay;
} RunRequest;

static void append_word(Text *command, const char *word) {
    text_append_char(command, ' ');
    text_append_shell_word(command, word);
}

static RunRequest make_request(const Options *options) {
    if (!options->operands.count)
        usage_error("run needs a source file, as in `./lab run program.cu`");
    RunRequest request = {options->program, options->settings, options->reports, {0}};
    request.program.recipe.prelude = options->macros.data;
    // Only the launcher sets LAB_ROOT; an installed program is just `lab`.
    text_append(&request.replay, getenv("LAB_ROOT") ? "./lab run" : "lab run");
    for (uint32_t i = 0; i < options->operands.count; i++) {
        const char *source = options->operands.items[i];
        if (ends_with(source, ".o") || ends_with(source, ".a") || ends_with(source, ".so"))
            usage_error("`%s` is compiled already. Give its source files; a library of host code "
                        "can be linked with -L and -l",
                        source);
        guard_report_paths(&request.paths, source);
        PUSH(request.program.recipe.sources, source);
        append_word(&request.replay, source);
    }
    text_append(&request.replay, text_string(&options->replay));
    for (char *const *word = options->after_dashes; *word && word[1]; word++)
        PUSH(request.program.arguments, word[1]);
    return request;
}

Status verb_run(const Options *options) {
    RunRequest request = make_request(options);
    Text tail = {0};
    for (char *const *word = options->after_dashes; *word; word++) append_word(&tail, *word);

    Result result;
    Text problem = {0};
    activity_follow(&request.settings);
    defer_interrupts();
    activity_begin(request.program.recipe.sources.items[0]);
    const bool is_checked = judge_program(&request.program, &request.settings, &result, &problem);
    activity_end();
    result.replay = text_take(&request.replay);
    result.replay_tail = text_take(&tail);
    if (!is_checked) warning("%s", text_string(&problem));
    const Status status = is_checked ? deliver_result(&result, &request.paths) : STATUS_SETUP;

    result_free(&result);
    text_free(&problem);
    free(request.program.recipe.sources.items);
    free(request.program.arguments.items);
    obey_interrupts();
    return status;
}
