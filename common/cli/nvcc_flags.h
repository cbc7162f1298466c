/** @file
 * The flags of nvcc's that `lab run` knows, so that a Makefile's line works as it is.
 */
#ifndef CLI_NVCC_FLAGS_H
#define CLI_NVCC_FLAGS_H

#include "cli/flags.h"

/** The last has no verbs. */
extern const Flag nvcc_flags[];

#endif
