#include "cli/host_flags.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

static const char *plain(const char *spelling, const char *value) {
    for (const char *at = value; *at; at++)
        if (!isalnum((uint8_t)*at) && !strchr("+-_./=:", *at))
            usage_error("%s cannot take `%s`", spelling, value);
    return value;
}

const char *joined(Options *options, const char *start, const char *end) {
    return arena_take(&options->strings, format_string("%s%s", start, end));
}

/** A pattern that ends in `*` stands for all that begin so. */
static bool matches_any(const char *patterns, const char *word) {
    for (size_t length = 0; *patterns; patterns += length + (patterns[length] != '\0')) {
        length = strcspn(patterns, " ");
        const bool is_open = patterns[length - 1] == '*';
        if (!strncmp(patterns, word, length - is_open) && (is_open || !word[length])) return true;
    }
    return false;
}

static void take_each(Options *options, const char *spelling, const char *list,
                      const char *separators, FlagTaker *take) {
    while (*(list += strspn(list, separators))) {
        const size_t length = strcspn(list, separators);
        take(options, spelling, arena_string(&options->strings, list, length));
        list += length;
    }
}

/** nvcc reads commas as a list, but one path may have them too. */
static void add_paths(Options *options, Words *paths, const char *list) {
    const char *separators = is_folder(list) || is_file(list) ? "" : ",";
    while (*(list += strspn(list, separators))) {
        const size_t length = strcspn(list, separators);
        PUSH(*paths, arena_string(&options->strings, list, length));
        list += length;
    }
}

void take_include_folder(Options *options, const char *spelling, const char *value) {
    (void)spelling;
    add_paths(options, &options->program.recipe.include_folders, value);
}

void take_system_folder(Options *options, const char *spelling, const char *value) {
    (void)spelling;
    add_paths(options, &options->program.recipe.system_folders, value);
}

void take_library_folder(Options *options, const char *spelling, const char *value) {
    (void)spelling;
    add_paths(options, &options->program.recipe.library_folders, value);
}

void take_forced_header(Options *options, const char *spelling, const char *value) {
    if (strpbrk(value, "\"\r\n")) usage_error("%s cannot take `%s`", spelling, value);
    add_paths(options, &options->program.recipe.forced_headers, value);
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

void take_standard(Options *options, const char *spelling, const char *value) {
    PUSH(options->program.recipe.compile_flags, joined(options, "-std=", plain(spelling, value)));
}

static void take_one_library(Options *options, const char *spelling, const char *name) {
    // The stand-in takes their place.
    static const char *const of_toolkit =
        "cuda cudart* cudadevrt cublas* cufft* curand* cusparse* cusolver* cudnn* cutensor* "
        "culibos cupti nccl* npp* nvrtc* nvjpeg* nvJitLink* nvToolsExt nvtx3interop nvidia-ml";
    if (!matches_any(of_toolkit, name))
        PUSH(options->program.recipe.link_flags, joined(options, "-l", plain(spelling, name)));
}

void take_library(Options *options, const char *spelling, const char *value) {
    take_each(options, spelling, value, ",", take_one_library);
}

static _Noreturn void refuse_option(const char *spelling, const char *word) {
    usage_error("run cannot honour `%s` in %s, and it may change what the program means", word,
                spelling);
}

static void take_linker_option(Options *options, const char *spelling, const char *word) {
    static const char *const harmless =
        "-s -S -O* -v -z* --as-needed --no-as-needed --gc-sections --strip-* --build-id* -Map=* "
        "--no-undefined --start-group --end-group --enable-new-dtags --disable-new-dtags "
        "--hash-style=* --warn-* -rpath-link=* now relro defs noexecstack";
    Words *flags = &options->program.recipe.link_flags;
    const bool is_path = options->awaits_run_path;
    options->awaits_run_path = !is_path && matches_any("-rpath --rpath -R", word);
    if (is_path || matches_any("-rpath=* --rpath=*", word))
        PUSH(*flags, joined(options, "-Xlinker=-rpath=",
                            plain(spelling, is_path ? word : strchr(word, '=') + 1)));
    else if (starts_with(word, "-l") && word[2])
        take_library(options, spelling, word + 2);
    else if (starts_with(word, "-L") && word[2])
        take_library_folder(options, spelling, word + 2);
    else if (matches_any("-E --export-dynamic --allow-multiple-definition", word))
        PUSH(*flags, joined(options, "-Xlinker=", word));
    else if (!options->awaits_run_path && !matches_any(harmless, word))
        refuse_option(spelling, word);
}

void take_linker_options(Options *options, const char *spelling, const char *value) {
    take_each(options, spelling, value, ", \"", take_linker_option);
}

static void take_compiler_option(Options *options, const char *spelling, const char *word) {
    static const struct {
        const char *start;
        FlagTaker *take;
    } own[] = {{"-D", take_definition},
               {"-U", take_undefinition},
               {"-I", take_include_folder},
               {"-L", take_library_folder},
               {"-l", take_library}};
    static const char *const impossible = "-Wp -Wa -m32 -mx32 -fplugin* -fopenacc -fsyntax-only";
    // These choose warnings, speed or tooling, and a right program means the same without them.
    static const char *const harmless =
        "-W* -w -O* -g* -pedantic* -pipe -pg -m64 -pthread -static-lib* -fPIC -fpic -fPIE -fpie "
        "-pie -no-pie -fno-pie -flto* -fsanitize* -fdiagnostics* -fprofile* -ftest-coverage "
        "--coverage -fno-asynchronous-unwind-tables -fno-unwind-tables -fopt-info*";
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        if (!starts_with(word, own[i].start) || !word[2]) continue;
        own[i].take(options, spelling, word + 2);
        return;
    }
    if (matches_any(impossible, word)) refuse_option(spelling, word);
    if (matches_any(harmless, word)) return;
    if (!matches_any("-f* -m* -std=* -rdynamic", word)) refuse_option(spelling, word);
    Recipe *recipe = &options->program.recipe;
    const char *flag = joined(options, "-Xcompiler=", plain(spelling, word));
    PUSH(recipe->compile_flags, flag);
    if (matches_any("-fopenmp* -rdynamic", word)) PUSH(recipe->link_flags, flag);
}

static void take_compiler_word(Options *options, const char *spelling, const char *word) {
    if (starts_with(word, "-Wl,"))
        take_linker_options(options, spelling, word + strlen("-Wl,"));
    else
        take_each(options, spelling, word, ",", take_compiler_option);
}

void take_compiler_options(Options *options, const char *spelling, const char *value) {
    take_each(options, spelling, value, " \"", take_compiler_word);
}

void take_bare_option(Options *options, const char *spelling, const char *value) {
    take_compiler_word(options, "the command line", joined(options, spelling, value ? value : ""));
}
