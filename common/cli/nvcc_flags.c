#include "cli/nvcc_flags.h"

#include <stdlib.h>
#include <string.h>

#include "cli/host_flags.h"

/** "sm_80", "compute_80" or "arch=compute_80,code=sm_80". With no card, "native" is the default. */
static void take_architecture(Options *options, const char *spelling, const char *value) {
    (void)spelling;
    const char *named = strstr(value, "arch=");
    const char *digits = strchr(named ? named : value, '_');
    const uint64_t number = digits ? strtoul(digits + 1, NULL, 10) : 0;
    if (!has_word("native all all-major", value) && (number < 10 || number > 999))
        usage_error("`%s` names no architecture; write it as in -arch=sm_80", value);
    if (number) PUSH(options->program.recipe.architectures, (uint32_t)number);
}

static const char *default_stream_numbered(uint32_t index) {
    static const char *const kinds[] = {"legacy", "per-thread"};
    return index < COUNT_OF(kinds) ? kinds[index] : NULL;
}

static void take_default_stream(Options *options, const char *spelling, const char *value) {
    if (!has_word("legacy null per-thread", value))
        usage_error("%s is legacy or per-thread", spelling);
    PUSH(options->program.recipe.compile_flags, joined(options, "--default-stream=", value));
}

static void take_language(Options *options, const char *spelling, const char *value) {
    if (!equals(value, "cu")) usage_error("run takes only `%s cu`, not `%s`", spelling, value);
    options->program.recipe.all_are_cuda = true;
}

static void pass_on(Options *options, const char *spelling, const char *value) {
    (void)value;
    PUSH(options->program.recipe.compile_flags, joined(options, spelling, ""));
}

static void pass_on_switch(Options *options, const char *spelling, const char *value) {
    if (!has_word("true false", value)) usage_error("%s is true or false", spelling);
    PUSH(options->program.recipe.compile_flags,
         joined(options, spelling, joined(options, "=", value)));
}

static void pass_on_number(Options *options, const char *spelling, const char *value) {
    if (!parse_unsigned(value, &(uint64_t){0}))
        usage_error("%s needs a whole number, not `%s`", spelling, value);
    PUSH(options->program.recipe.compile_flags,
         joined(options, spelling, joined(options, "=", value)));
}

static void refuse_phase(Options *options, const char *spelling, const char *value) {
    (void)options, (void)value;
    usage_error("`%s` makes no whole program, and run needs one. Leave it out, and give all the "
                "source files on one line, with -rdc=true if they share device code",
                spelling);
}

#define PATHS .is_path = true, .replays = true

const Flag nvcc_flags[] = {
    {"-I --include-path", "DIR", FOR_PROGRAMS, "look for headers in DIR too",
     .take = take_include_folder, .joins = true, PATHS},
    {"-isystem --system-include", "DIR", FOR_PROGRAMS, "likewise, after those",
     .take = take_system_folder, PATHS},
    {"-include --pre-include", "F", FOR_PROGRAMS, "include F in every source",
     .take = take_forced_header, PATHS},
    {"-D --define-macro", "NAME[=VALUE]", FOR_PROGRAMS, "define a macro", .take = take_definition,
     .joins = true, .replays = true},
    {"-U --undefine-macro", "NAME", FOR_PROGRAMS, "undefine a macro", .take = take_undefinition,
     .joins = true, .replays = true},
    {"-l --library", "NAME", FOR_PROGRAMS, "link a host library", .take = take_library,
     .joins = true, .replays = true},
    {"-L --library-path", "DIR", FOR_PROGRAMS, "look for those in DIR too",
     .take = take_library_folder, .joins = true, PATHS},
    {"-arch -gencode --gpu-architecture --generate-code", "sm_NN", FOR_PROGRAMS,
     "check only this architecture; may be repeated", .take = take_architecture, .replays = true},
    {"-std --std", "c++NN", FOR_PROGRAMS, "compile as this C++", .take = take_standard,
     .replays = true},
    {"-x --x", "cu", FOR_PROGRAMS, "compile every source as CUDA", .take = take_language,
     .replays = true},
    {"--default-stream -default-stream", "KIND", FOR_PROGRAMS, "as for nvcc",
     .take = take_default_stream, .choice = default_stream_numbered, .replays = true},
    {"-Xcompiler --compiler-options", "LIST", FOR_PROGRAMS,
     "for the host compiler, such as -fopenmp", .take = take_compiler_options, .replays = true},
    {"-Xlinker --linker-options", "LIST", FOR_PROGRAMS, "for the linker, such as -rpath=DIR",
     .take = take_linker_options, .replays = true},
    {"-fopenmp -pthread -fPIC -pedantic -march=native", NULL, FOR_PROGRAMS, "as after -Xcompiler",
     .take = take_bare_option, .replays = true},
    {"-W -O", "REST", FOR_PROGRAMS, "likewise, as in -Wall or -O3", .take = take_bare_option,
     .joins = true, .replays = true},
    {"--extended-lambda -extended-lambda --expt-extended-lambda -expt-extended-lambda "
     "--expt-relaxed-constexpr -expt-relaxed-constexpr --use_fast_math -use_fast_math --restrict "
     "-restrict --extra-device-vectorization -extra-device-vectorization",
     NULL, FOR_PROGRAMS, "passed on to nvcc", .take = pass_on, .replays = true},
    {"-rdc --relocatable-device-code -fmad --fmad -ftz --ftz -prec-div --prec-div -prec-sqrt "
     "--prec-sqrt -static-global-template-stub --static-global-template-stub",
     "true|false", FOR_PROGRAMS, "passed on to nvcc", .take = pass_on_switch, .replays = true},
    {"-ftemplate-depth --ftemplate-depth", "N", FOR_PROGRAMS, "passed on to nvcc",
     .take = pass_on_number, .replays = true},
    {"-g --debug -G --device-debug -lineinfo --generate-line-info -w --disable-warnings -m64 --m64 "
     "-pg --profile -v --verbose -keep --keep -save-temps --save-temps -res-usage --resource-usage "
     "-src-in-ptx --source-in-ptx -dlto -lto --dlink-time-opt -link --link -run --run -MD -MMD -MP "
     "--Wno-deprecated-gpu-targets --Wno-deprecated-declarations --Wreorder --display-error-number "
     "-allow-unsupported-compiler --allow-unsupported-compiler -forward-unknown-to-host-compiler "
     "--forward-unknown-to-host-compiler -forward-unknown-to-host-linker "
     "--forward-unknown-to-host-linker",
     NULL, FOR_PROGRAMS, "ignored, as lab chooses how the code is built", .replays = true},
    {"-o --output-file -odir --output-directory -keep-dir --keep-dir -MF -MT -ccbin "
     "--compiler-bindir -cudart --cudart -cudadevrt --cudadevrt -code --gpu-code -Xptxas "
     "--ptxas-options -Xnvlink --nvlink-options -Xfatbin -Xcudafe -maxrregcount --maxrregcount "
     "--optimize -dopt --dopt -split-compile --split-compile -Werror --Werror -diag-suppress "
     "--diag-suppress -diag-warn --diag-warn -compress-mode --compress-mode --machine",
     "VALUE", FOR_PROGRAMS, "ignored too; no file is written", .replays = false},
    {"-t --threads", "N", FOR_PROGRAMS, "ignored too", .number = &(uint64_t){0}, .joins = true},
    {"-c --compile -dc --device-c -dw --device-w -dlink --device-link -lib --lib -shared --shared "
     "-ptx --ptx -cubin --cubin -fatbin --fatbin -E --preprocess -M -MM",
     NULL, FOR_PROGRAMS, "refused, as they make no whole program", .take = refuse_phase},
    {0},
};
