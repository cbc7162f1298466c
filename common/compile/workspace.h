/** @file
 * Runs nvcc on users' files, in a temporary folder.
 *
 * nvcc hands file names to a shell, so it never sees a user's path: it gets a clean copy under a
 * plain name, and paths in what it prints are mapped back.
 */
#ifndef COMPILE_WORKSPACE_H
#define COMPILE_WORKSPACE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/status.h"
#include "base/text.h"
#include "finding/finding.h"
#include "ptx/module.h"

typedef struct Workspace Workspace;

/** A user's file as nvcc sees it. It lives as long as the workspace. */
typedef struct {
    const char *path;         ///< As the user named it.
    const char *text;         ///< As source_read() gives it.
    const char *copy;         ///< The name to give nvcc.
    const char *include_flag; ///< The nvcc argument that lets it include its neighbours.
} StagedSource;

/** The nvcc to use: $LAB_NVCC, $CUDACXX, the one on PATH, or the one that the build found.
 * To free(); NULL if there is none. */
char *nvcc_find(void);

/** NULL, with the reason in `problem`, if there is no nvcc or no temporary folder. */
Workspace *workspace_create(Text *problem);
/** Removes the folder too. */
void workspace_destroy(Workspace *workspace);
/** Where nvcc runs, and so where relative output names land. */
const char *workspace_folder(const Workspace *workspace);

const char *workspace_compiler(const Workspace *workspace);

/** NULL, with the reason in `problem` and in errno, if the file cannot be read. */
const StagedSource *workspace_add_source(Workspace *workspace, const char *path, size_t limit,
                                         Text *problem);
/** Likewise for a file that is CUDA, whatever its name. */
const StagedSource *workspace_add_cuda(Workspace *workspace, const char *path, size_t limit,
                                       Text *problem);
/** A plain name that stands for a user's folder, for `-I`; NULL if there is no such folder. */
const char *workspace_add_folder(Workspace *workspace, const char *path);
/** Likewise for one whose files are not the user's own. */
const char *workspace_add_library_folder(Workspace *workspace, const char *path);

/** Runs nvcc with `arguments`, which end in NULL. STATUS_FAIL comes with `compile-error` findings;
 * STATUS_SETUP, when nvcc cannot compile even a right file, and STATUS_UNSUPPORTED, when it ran out
 * of time or memory, come with a `problem`. Several may run at once. */
Status workspace_nvcc(const Workspace *workspace, const char *const *arguments, Findings *findings,
                      Text *problem);

/** The user's own name for a path that nvcc printed, to free(). `is_library` may be NULL. */
char *workspace_original_path(const Workspace *workspace, const char *path, bool *is_library);
/** Gives the module's files their users' names, and marks those of the toolkit and the system. */
void workspace_name_files(const Workspace *workspace, PtxModule *module);

#endif
