#include "cli/options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/flags.h"
#include "cli/suggest.h"
#include "cli/workbook.h"

/** A flag as it was typed. */
typedef struct {
    const Flag *flag;  ///< NULL if the word is none of the verb's.
    char *spelling;    ///< To free().
    const char *value; ///< NULL unless it is in the same word.
} TypedFlag;

static _Noreturn void refuse(const Verb *verb, const Flags *flags, const char *word) {
    if (ends_with(word, ".cu") && *word != '-' && flag_spelled(flags, "--file"))
        usage_error("%s does not take `%s`. Did you mean `--file %s`?", verb->name, word, word);
    Suggestion suggestion = {.typed = copy_substring(word, strcspn(word, "="))};
    for (uint32_t i = 0; i < flags->count; i++) {
        const char *rest = flags->items[i].spellings;
        for (char *spelling = next_spelling(&rest); spelling; spelling = next_spelling(&rest)) {
            // Any short word is near to a flag of one letter.
            if (strlen(spelling) > strlen("-O0")) suggestion_offer(&suggestion, spelling, spelling);
            free(spelling);
        }
    }
    usage_error("%s does not take `%s`.%s See `./lab help %s`.", verb->name, word,
                suggestion_words(&suggestion), verb->name);
}

/** A whole word comes first, so that `-lineinfo` is not `-l ineinfo`. */
static TypedFlag recognise(const Flags *flags, const char *word) {
    const size_t lengths[] = {strlen(word), strcspn(word, "="), strnlen(word, strlen("-I"))};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        char *spelling = copy_substring(word, lengths[i]);
        const Flag *flag = flag_spelled(flags, spelling);
        const char *rest = word + lengths[i];
        if (flag && !*rest) return (TypedFlag){flag, spelling, NULL};
        if (flag && flag->value && (*rest == '=' || flag->joins))
            return (TypedFlag){flag, spelling, rest + (*rest == '=')};
        free(spelling);
    }
    return (TypedFlag){0};
}

static void read_number(const Flag *flag, const char *spelling, const char *value) {
    if (parse_unsigned(value, flag->number) && *flag->number >= flag->least &&
        (!flag->most || *flag->number <= flag->most))
        return;
    Text range = {0};
    if (flag->most)
        text_printf(&range, " from %" PRIu64 " to %" PRIu64, flag->least, flag->most);
    else if (flag->least)
        text_printf(&range, " above %" PRIu64, flag->least - 1);
    usage_error("%s needs a whole number%s, not `%s`", spelling, text_string(&range), value);
}

static void apply(Options *options, const Flag *flag, const char *spelling, const char *value) {
    if (flag->on) *flag->on = true;
    if (flag->value) {
        if (!value || !*value) usage_error("%s needs a value", spelling);
        if (flag->number) read_number(flag, spelling, value);
        if (flag->text) *flag->text = value;
    }
    if (flag->take) flag->take(options, spelling, value);
}

/** Returns the first word that the flag did not use. */
static char *const *take_flag(Options *options, TypedFlag typed, char *const *words) {
    char *const *first = words++;
    if (typed.flag->value && !typed.value && *words) typed.value = *words++;
    apply(options, typed.flag, typed.spelling, typed.value);
    for (; typed.flag->replays && first < words; first++) {
        text_append_char(&options->replay, ' ');
        text_append_shell_word(&options->replay, *first);
    }
    return words;
}

static bool take_operand(Options *options, const Verb *verb, const char *word) {
    if (*word == '-' || !*word) return false;
    switch (verb->operands) {
    case OPERANDS_NONE: return false;
    case OPERANDS_LAB:
    case OPERANDS_LAB_OR_NONE:
        if (options->lab) return false;
        options->lab = lab_named(word);
        return true;
    case OPERANDS_PATH:
    case OPERANDS_NAME:
    case OPERANDS_KEYWORD:
        if (options->operands.count) return false;
        break;
    case OPERANDS_LABS:
    case OPERANDS_PROGRAM: break;
    }
    PUSH(options->operands, word);
    return true;
}

const Options *options_read(const Verb *verb, char *const *words) {
    Options *options = flag_targets();
    const Flags flags = flags_of(verb);
    while (*words && !(verb->operands == OPERANDS_PROGRAM && equals(*words, "--"))) {
        const TypedFlag typed = recognise(&flags, *words);
        if (typed.flag)
            words = take_flag(options, typed, words);
        else if (take_operand(options, verb, *words))
            words++;
        else
            refuse(verb, &flags, *words);
        free(typed.spelling);
    }
    options->after_dashes = words;
    free(flags.items);
    if (verb->operands == OPERANDS_LAB && !options->lab)
        usage_error("%s needs a lab, as in `./lab %s 00`", verb->name, verb->name);
    if (options->file && options->wants_solution)
        usage_error("give --file or --solution, not both");
    return options;
}
