#include "cli/nvcc_flags.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *plain(const char *spelling, const char *value) {
    for (const char *at = value; *at; at++)
        if (!isalnum((uint8_t)*at) && !strchr("+-_.", *at))
            usage_error("%s cannot take `%s`", spelling, value);
    return value;
}

static const char *joined(Options *options, const char *start, const char *end) {
    return arena_take(&options->strings, format_string("%s%s", start, end));
}

void take_include_folder(Options *options, const char *spelling, const char *value) {
    (void)spelling;
    PUSH(options->program.recipe.include_folders, value);
}

void take_definition(Options *options, const char *spelling, const char *value) {
    const int length = (int)strcspn(value, "=");
    if (!length || strpbrk(value, "\r\n")) usage_error("%s needs NAME or NAME=VALUE", spelling);
    text_printf(&options->macros, "#define %.*s %s\n", length, value,
                value[length] ? value + length + 1 : "1");
}

void take_undefinition(Options *options, const char *spelling, const char *value) {
    text_printf(&options->macros, "#undef %s\n", plain(spelling, value));
}

void take_library(Options *options, const char *spelling, const char *value) {
    PUSH(options->program.recipe.link_flags, joined(options, "-l", plain(spelling, value)));
}

void take_architecture(Options *options, const char *spelling, const char *value) {
    (void)spelling;
    const char *digits = strchr(value, '_');
    const uint64_t number = digits ? strtoul(digits + 1, NULL, 10) : 0;
    if (!has_word("native all all-major", value) && (number < 10 || number > 999))
        usage_error("`%s` names no architecture; write it as in -arch=sm_80", value);
    if (number) PUSH(options->program.recipe.architectures, (uint32_t)number);
}

void take_standard(Options *options, const char *spelling, const char *value) {
    PUSH(options->program.recipe.compile_flags, joined(options, "-std=", plain(spelling, value)));
}

const char *default_stream_numbered(uint32_t index) {
    static const char *const kinds[] = {"legacy", "per-thread"};
    return index < COUNT_OF(kinds) ? kinds[index] : NULL;
}

void take_default_stream(Options *options, const char *spelling, const char *value) {
    uint32_t index = 0;
    while (default_stream_numbered(index) && !equals(default_stream_numbered(index), value))
        index++;
    if (!default_stream_numbered(index)) usage_error("%s is legacy or per-thread", spelling);
    PUSH(options->program.recipe.compile_flags, joined(options, "--default-stream=", value));
}

void pass_to_nvcc(Options *options, const char *spelling, const char *value) {
    (void)value;
    PUSH(options->program.recipe.compile_flags, joined(options, spelling, ""));
}
