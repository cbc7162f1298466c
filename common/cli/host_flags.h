/** @file
 * Takes the flags for the preprocessor, the host compiler and the linker into a recipe. nvcc hands
 * its arguments to a shell, so a value reaches it only if it is plain.
 */
#ifndef CLI_HOST_FLAGS_H
#define CLI_HOST_FLAGS_H

#include "cli/options.h"

typedef void FlagTaker(Options *options, const char *spelling, const char *value);

FlagTaker take_include_folder, take_system_folder, take_library_folder, take_forced_header;
FlagTaker take_definition, take_undefinition, take_standard, take_library;
/** The lists after -Xcompiler and -Xlinker. */
FlagTaker take_compiler_options, take_linker_options;
/** One that stands bare on the line, such as -Wall. */
FlagTaker take_bare_option;

/** The two as one string, which lives as long as `options`. */
const char *joined(Options *options, const char *start, const char *end);

#endif
