/** @file
 * Which GPU architectures the user's code tells apart.
 */
#ifndef COMPILE_ARCHITECTURES_H
#define COMPILE_ARCHITECTURES_H

#include "compile/recipe.h"

/** A Tesla T4: the oldest card that the labs are for, and the oldest that CUDA 13 builds for. */
enum { BASE_ARCHITECTURE = 75 };

/** Those from BASE_ARCHITECTURE up that nvcc builds for, in rising order. Free `items`. */
Architectures architectures_of_toolkit(const Workspace *workspace);

/** Sorts the named ones, and puts the toolkit's oldest in place of any older, with a note. */
void replace_old_architectures(StagedRecipe *staged, Findings *findings);

/** Whether any of the user's files that went into `preprocessed`, a file in the workspace, could
 * ask for the architecture. It only saves time: if not, architectures_told_apart() would give one.
 */
bool may_ask_architecture(const Workspace *workspace, const char *preprocessed);

/** Keeps the first of `candidates`, and each later one for which the preprocessor makes something
 * new of the user's own files. */
void keep_architectures_told_apart(const StagedRecipe *staged, Architectures *candidates,
                                   uint32_t jobs);

#endif
