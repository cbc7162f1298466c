/** @file
 * Links a user's program against the stand-in for the CUDA runtime.
 */
#ifndef PROGRAM_LINK_H
#define PROGRAM_LINK_H

#include "compile/recipe.h"
#include "judge/trial.h"
#include "program/lines.h"

struct HostCode {
    char *executable;
    Lines *lines;            ///< May be NULL.
    bool per_thread_default; ///< Stream 0 is the per-thread stream, not the legacy one.
    bool may_skip_default;   ///< It can make streams that do not wait for the default one.
};

/** A Subject's `link` and `unlink`. The status is as workspace_nvcc()'s. */
Status host_code_link(const Recipe *recipe, Workspace *workspace, const Words *objects,
                      HostCode **host, Findings *findings, Text *problem);
void host_code_free(HostCode *host);

#endif
