/** @file
 * The `lab` program: finds the verb and runs it.
 */
#include <execinfo.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/leftovers.h"
#include "cli/suggest.h"
#include "cli/verbs.h"
#include "cli/workbook.h"

typedef struct {
    const char *name;
    Status (*run)(Arguments *arguments); ///< NULL for those that the launcher handles.
    const char *usage;
    const char *summary;
} Verb;

static const Verb verbs[] = {
    {"check", verb_check,
     "NN [--file F | --solution] [--gpu] [--seed S] [--schedule NAME] [--optimized]\n"
     "          [--report OUT.json] [--marks OUT.tsv] [--html OUT.html] [--jobs N]",
     "grade a lab on the simulator, and with --gpu on the card"},
    {"watch", verb_watch,
     "[NN] [--gpu] [--seed S] [--schedule NAME] [--optimized] [--report OUT.json]\n"
     "          [--marks OUT.tsv] [--html OUT.html] [--jobs N]",
     "check on every save, and move on after a pass"},
    {"run", verb_run,
     "FILE.cu [MORE FILES] [-I DIR] [-D NAME[=VALUE]] [-arch=sm_NN] [--seed S]\n"
     "          [--schedule NAME] [--optimized] [--report OUT.json] [--marks OUT.tsv]\n"
     "          [--html OUT.html] [--jobs N] [--max-host-seconds N] [--max-calls N] [-- ARGS]",
     "find the races in a whole CUDA program, without a GPU"},
    {"list", verb_list, "", "show the labs, and which you have passed"},
    {"hint", verb_hint, "[NN] [--step N]", "give one more hint each time"},
    {"solution", verb_solution, "NN [--reveal]",
     "compare your answer with ours, and read why it is right"},
    {"reset", verb_reset, "NN", "bring a lab's starter back, and keep a backup of your file"},
    {"doctor", verb_doctor, "", "try the compiler, the driver and the card"},
    {"sass", verb_sass, "NN [--file F | --solution] [-arch=sm_NN]",
     "show the PTX and SASS of a lab's memory operations"},
    {"rubric", verb_rubric, "NN [--kernels]", "print a lab's items and points"},
    {"bench", verb_bench,
     "[NN...] [--file F | --solution] [--mib N] [--out DIR] [--compile-only] [--from NN.csv]",
     "time kernels on a GPU, beside CUB and the limit"},
    {"docs", verb_docs, "[--out DIR] [--no-solutions]", "build the notes as a web site"},
    {"test", NULL, "[CTEST OPTIONS]", "run the workbook's own tests"},
    {"grade", NULL, "SUBMISSIONS --out DIR", "grade a class"},
    {"handout", NULL, "DIR", "write a copy for students, with no solutions"},
    {"package", NULL, "gradescope", "build an autograder"},
};

static const Verb *verb_named(const char *name) {
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (equals(verbs[i].name, name)) return &verbs[i];
        suggestion_offer(&suggestion, verbs[i].name, verbs[i].name);
    }
    suggestion_offer(&suggestion, "help", "help");
    suggestion_offer(&suggestion, "--version", "--version");
    if (lab_find(name))
        usage_error("`%s` is a lab, not a command. Did you mean `./lab check %s`?", name, name);
    usage_error("there is no command `%s`.%s `./lab help` lists them.", name,
                suggestion_words(&suggestion));
}

/** Its flags, with the limits and the schedules if it simulates. To free(). */
static char *help_for(const Verb *verb) {
    Text help = {0};
    text_printf(&help, "./lab %s%s%s\n  %s\n", verb->name, *verb->usage ? " " : "", verb->usage,
                verb->summary);
    if (!strstr(verb->usage, "--schedule")) return text_take(&help);
    text_append(&help, "\nSchedules:");
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++)
        text_printf(&help, " %s", schedule_name(schedule));
    text_append(&help, "\nLimits, and their defaults:\n");
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        text_printf(&help, "  %s N %*s%" PRIu64 "\n", limit_flag(limit),
                    20 - (int)strlen(limit_flag(limit)), "", limits_default().of[limit]);
    return text_take(&help);
}

static Status show_help(const Verb *verb) {
    if (verb) {
        char *help = help_for(verb);
        fputs(help, stdout);
        free(help);
        return STATUS_PASS;
    }
    puts("usage: ./lab [COMMAND ...]; `./lab help COMMAND` shows its options\n");
    puts("With no command, ./lab shows your progress and checks the next lab.\n");
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        printf("  %-9s %s\n", verbs[i].name, verbs[i].summary);
    puts(
        "\nExit status: 0 pass; 1 the code is wrong; 2 usage or set-up fault; 3 cannot be judged.");
    return STATUS_PASS;
}

static bool take_help(Arguments *arguments) {
    return take_flag(arguments, "--help") || take_flag(arguments, "-h");
}

/** What follows `--` belongs to the user's program. */
static bool asks_for_help(Arguments arguments) {
    for (; *arguments.next && !equals(*arguments.next, "--"); arguments.next++)
        if (take_help(&arguments)) return true;
    return false;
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
    Arguments arguments = {words + (count > 0)};
    if (take_flag(&arguments, "--version") || take_flag(&arguments, "version")) {
        printf("CUDA Atomics Workbook %s\n", workbook_version());
        return STATUS_PASS;
    }
    if (!*arguments.next) return (int)verb_none();
    if (take_help(&arguments) || take_flag(&arguments, "help"))
        return (int)show_help(*arguments.next ? verb_named(*arguments.next) : NULL);
    const Verb *verb = verb_named(*arguments.next++);
    if (asks_for_help(arguments)) return (int)show_help(verb);
    if (!verb->run) usage_error("`%s` is run by the launcher, ./lab, in a checkout", verb->name);
    char *help = help_for(verb);
    suggest_flags_from(help);
    const Status status = verb->run(&arguments);
    free(help);
    return (int)status;
}
