#include "cli/program_request.h"

#include <stdlib.h>

static void append_word(Text *command, const char *word) {
    text_append_char(command, ' ');
    text_append_shell_word(command, word);
}

ProgramCommand program_command_from(const Options *options) {
    ProgramCommand command = {options->program, {0}, {0}};
    command.request.recipe.prelude = options->macros.data;
    // Only the launcher sets LAB_ROOT; an installed program is just `lab`.
    text_append(&command.replay, getenv("LAB_ROOT") ? "./lab run" : "lab run");
    for (uint32_t i = 0; i < options->operands.count; i++) {
        const char *source = options->operands.items[i];
        if (ends_with(source, ".o") || ends_with(source, ".a") || ends_with(source, ".so"))
            usage_error("`%s` is compiled already. Give its source files; a library of host code "
                        "can be linked with -L and -l",
                        source);
        guard_report_paths(&options->reports, source);
        PUSH(command.request.recipe.sources, source);
        append_word(&command.replay, source);
    }
    text_append(&command.replay, text_string(&options->replay));
    for (char *const *word = options->after_dashes; *word; word++) {
        append_word(&command.replay_tail, *word);
        if (word[1]) PUSH(command.request.arguments, word[1]);
    }
    return command;
}

void program_command_finish(ProgramCommand *command, Result *result) {
    result->replay = text_take(&command->replay);
    result->replay_tail = text_take(&command->replay_tail);
    free(command->request.recipe.sources.items);
    free(command->request.arguments.items);
}
