/** @file
 * `lab-grade`: the instructor's half of `./lab`. It is a program of its own so that students need
 * none of its libraries.
 */
#include <assert.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "base/status.h"
#include "cli/teaching_flags.h"
#include "grade/support/support.h"
#include "grade/verbs.h"

enum { MOST_FLAGS = 32 };

static _Noreturn void show_help(const char *verb, const char *usage) {
    puts(usage);
    for (const TeachingFlag *flag = teaching_flags; flag->verbs; flag++)
        if (has_word(flag->verbs, verb))
            printf("  %-18s %s\n", keep("%s %s", flag->spelling, flag->value ? flag->value : ""),
                   flag->help);
    exit(STATUS_PASS);
}

int next_option(int count, char **arguments, const char *usage) {
    struct option options[MOST_FLAGS] = {{"help", no_argument, NULL, 'h'}};
    uint32_t known = 1;
    for (const TeachingFlag *flag = teaching_flags; flag->verbs; flag++) {
        assert(known + 1 < MOST_FLAGS);
        if (has_word(flag->verbs, arguments[0]))
            options[known++] =
                (struct option){flag->spelling + strlen("--"),
                                flag->value ? required_argument : no_argument, NULL, flag->letter};
    }
    const int option = getopt_long(count, arguments, ":h", options, NULL);
    if (option == 'h') show_help(arguments[0], usage);
    if (option == '?')
        stop("unknown option %s; see ./lab %s --help", arguments[optind - 1], arguments[0]);
    if (option == ':') stop("%s needs a value", arguments[optind - 1]);
    if (option != -1 && optarg && !*optarg)
        stop("an option's value is empty; is a variable unset?");
    return option;
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*run)(int count, char **arguments);
    } verbs[] = {{"grade", verb_grade}, {"handout", verb_handout}, {"package", verb_package}};

    // libarchive converts names to the locale's encoding, and loses those that do not fit.
    if (!setlocale(LC_CTYPE, "C.UTF-8")) setlocale(LC_CTYPE, "en_US.UTF-8");
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; count > 1 && i < COUNT_OF(verbs); i++) {
        if (!equals(arguments[1], verbs[i].name)) continue;
        verbs[i].run(count - 1, arguments + 1);
        return STATUS_PASS;
    }
    stop("usage: ./lab grade | handout | package; each has --help");
}
