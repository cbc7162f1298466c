#include "cli/help.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/flags.h"
#include "report/screen.h"

enum { FLAG_INDENT = 2, HELP_COLUMN = 24 };

Status show_help(void) {
    puts("usage: ./lab [COMMAND ...]; `./lab help COMMAND` shows its options\n");
    puts("With no command, ./lab shows your progress and checks the next lab.\n");
    for (const Verb *verb = all_verbs; verb->name; verb++)
        printf("  %-9s %s\n", verb->name, verb->summary);
    puts(
        "\nExit status: 0 pass; 1 the code is wrong; 2 usage or set-up fault; 3 cannot be judged.");
    return STATUS_PASS;
}

static void show_flag(const Screen *screen, const Flag *flag) {
    Text name = {0};
    Text help = {0};
    text_append(&name, flag->spellings);
    if (flag->value) text_printf(&name, " %s", flag->value);
    text_append(&help, flag->help);
    if (flag->number && *flag->number) text_printf(&help, "; by default %" PRIu64, *flag->number);
    if (FLAG_INDENT + name.length < HELP_COLUMN) {
        printf("%*s%-*s%s\n", FLAG_INDENT, "", HELP_COLUMN - FLAG_INDENT, name.data, help.data);
    } else {
        say_wrapped(screen, FLAG_INDENT, name.data);
        say_wrapped(screen, HELP_COLUMN, help.data);
    }
    text_clear(&help);
    for (uint32_t i = 0; flag->choice && flag->choice(i); i++)
        text_printf(&help, "%s%s", i ? ", " : "one of: ", flag->choice(i));
    say_wrapped(screen, HELP_COLUMN, text_string(&help));
    text_free(&name);
    text_free(&help);
}

Status show_help_for(const Verb *verb) {
    const Screen screen = screen_for(stdout);
    const Flags flags = flags_of(verb);
    printf("./lab %s%s%s%s%s\n  %s\n", verb->name, *verb->usage ? " " : "", verb->usage,
           flags.count ? " [FLAG...]" : "", verb->operands == OPERANDS_PROGRAM ? " [-- ARGS]" : "",
           verb->summary);
    if (flags.count) puts("");
    for (uint32_t i = 0; i < flags.count; i++) show_flag(&screen, &flags.items[i]);
    if (!verb->run) printf("\n`./lab %s --help` says more.\n", verb->name);
    free(flags.items);
    return STATUS_PASS;
}
