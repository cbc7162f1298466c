/** @file
 * Takes the flags of nvcc's that `lab run` knows into a recipe. nvcc hands its arguments to a
 * shell, so a value reaches it only if it is plain.
 */
#ifndef CLI_NVCC_FLAGS_H
#define CLI_NVCC_FLAGS_H

#include "cli/options.h"

void take_include_folder(Options *options, const char *spelling, const char *value);
void take_definition(Options *options, const char *spelling, const char *value);
void take_undefinition(Options *options, const char *spelling, const char *value);
void take_library(Options *options, const char *spelling, const char *value);
/** "sm_80", "compute_80" or "arch=compute_80,code=sm_80". With no card, "native" is the default. */
void take_architecture(Options *options, const char *spelling, const char *value);
void take_standard(Options *options, const char *spelling, const char *value);
void take_default_stream(Options *options, const char *spelling, const char *value);
const char *default_stream_numbered(uint32_t index);
void pass_to_nvcc(Options *options, const char *spelling, const char *value);

#endif
