#include "cli/completion.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/flags.h"
#include "cli/labs.h"

static void offer(const char *typed, const char *choice) {
    if (starts_with(choice, typed)) puts(choice);
}

static void offer_files(void) {
    puts("/");
}

static void offer_values(const char *typed, const Flag *flag) {
    if (flag->is_path) offer_files();
    for (uint32_t i = 0; flag->choice && flag->choice(i); i++) offer(typed, flag->choice(i));
}

static void offer_flags(const char *typed, const Flags *flags) {
    for (uint32_t i = 0; i < flags->count; i++) {
        const char *rest = flags->items[i].spellings;
        for (char *spelling = next_spelling(&rest); spelling; spelling = next_spelling(&rest)) {
            offer(typed, spelling);
            free(spelling);
        }
    }
}

static void offer_operands(const char *typed, const Verb *verb) {
    switch (verb->operands) {
    case OPERANDS_NONE:
    case OPERANDS_NAME: break;
    case OPERANDS_LAB:
    case OPERANDS_LAB_OR_NONE:
    case OPERANDS_LABS:
        for (const CatalogEntry *entry = all_labs(); entry->folder; entry++)
            offer(typed, entry->folder + (isalpha((uint8_t)*typed) ? sizeof "00-" - 1 : 0));
        break;
    case OPERANDS_PATH:
    case OPERANDS_PROGRAM: offer_files(); break;
    case OPERANDS_KEYWORD: offer(typed, verb->usage); break;
    }
}

static void complete_for(const Verb *verb, const char *before, const char *typed) {
    const Flags flags = flags_of(verb);
    const Flag *flag = flag_spelled(&flags, before);
    if (flag && flag->value)
        offer_values(typed, flag);
    else if (*typed == '-')
        offer_flags(typed, &flags);
    else
        offer_operands(typed, verb);
    free(flags.items);
}

Status show_completions(char *const *words) {
    const char *before = "";
    const char *typed = "";
    bool is_past_dashes = false;
    uint32_t count = 0;
    for (; words[count]; count++) {
        // bash splits --flag=value into three words.
        const bool is_sign = equals(words[count], "=");
        if (is_sign && words[count + 1]) continue;
        before = typed;
        typed = is_sign ? "" : words[count];
        is_past_dashes |= equals(before, "--");
    }
    if (count <= 1 || equals(words[0], "help")) {
        for (const Verb *verb = all_verbs; verb->name; verb++) offer(typed, verb->name);
        if (count <= 1) offer(typed, "help");
    } else if (is_past_dashes) {
        offer_files();
    } else if (verb_find(words[0])) {
        complete_for(verb_find(words[0]), before, typed);
    }
    return STATUS_PASS;
}
