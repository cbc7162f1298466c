/** @file
 * Turns what nvcc says into findings. Private.
 */
#ifndef COMPILE_DIAGNOSTICS_H
#define COMPILE_DIAGNOSTICS_H

#include "compile/workspace.h"

/** Adds a finding for each of the first errors in nvcc's `output` that has a file and a line. */
void read_diagnostics(const Workspace *workspace, const char *output, Findings *findings);
/** Adds a note for each warning in the user's own files that seldom fires on right code. */
void read_warnings(const Workspace *workspace, const char *output, Findings *findings);

#endif
