/** @file
 * The `lab` program: finds the verb and runs it.
 */
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/leftovers.h"
#include "cli/completion.h"
#include "cli/help.h"
#include "cli/workbook.h"

/** What follows `--` belongs to the user's program. */
static bool asks_for_help(char *const *words) {
    for (; *words && !equals(*words, "--"); words++)
        if (has_word("--help -h", *words)) return true;
    return false;
}

static Status obey(const char *command, char *const *words) {
    if (has_word("--version version", command)) {
        printf("CUDA Atomics Workbook %s\n", workbook_version());
        return STATUS_PASS;
    }
    if (equals(command, "--complete")) return show_completions(words);
    if (has_word("help --help -h", command))
        return *words ? show_help_for(verb_named(*words)) : show_help();
    const Verb *verb = verb_named(command);
    if (asks_for_help(words)) return show_help_for(verb);
    if (!verb->run) usage_error("`%s` is run by the launcher, ./lab, in a workbook", verb->name);
    if (!(verb->bit & (FOR_PROGRAMS | FOR_INIT | FOR_UPDATE))) require_usable_workbook();
    return verb->run(options_read(verb, words));
}

/** A fault of ours must never be read as a verdict on the user's code. */
static void own_up(int signal_number) {
    static const char message[] = "lab: internal error. This is a fault in the workbook, and says "
                                  "nothing about your code; please report it with your file.\n";
    (void)signal_number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    void *callers[32];
    // NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): the program ends either way.
    backtrace_symbols_fd(callers, backtrace(callers, COUNT_OF(callers)), STDERR_FILENO);
    _exit(STATUS_SETUP);
}

int main(int count, char **words) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(faults); i++) signal(faults[i], own_up);
    clear_leftovers_on_signal();
    if (count > 1) return (int)obey(words[1], words + 2);
    require_usable_workbook();
    return (int)verb_none();
}
