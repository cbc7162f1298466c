/** @file
 * `./lab run`: checks a whole CUDA program.
 */
#include "base/leftovers.h"
#include "cli/activity.h"
#include "cli/program_request.h"
#include "cli/verbs.h"

Status verb_run(const Options *options) {
    if (!options->operands.count)
        usage_error("run needs a source file, as in `./lab run program.cu`");
    ProgramCommand command = program_command_from(options);
    Settings settings = options->settings;
    Result result;
    Text problem = {0};
    activity_follow(&settings);
    defer_interrupts();
    activity_begin(command.request.recipe.sources.items[0]);
    const bool is_checked = judge_program(&command.request, &settings, &result, &problem);
    activity_end();
    program_command_finish(&command, &result);
    if (!is_checked) warning("%s", text_string(&problem));
    const Status status = is_checked ? deliver_result(&result, &options->reports) : STATUS_SETUP;

    result_free(&result);
    text_free(&problem);
    obey_interrupts();
    return status;
}
