/** @file
 * What to compile, and the nvcc arguments for it.
 */
#ifndef COMPILE_RECIPE_H
#define COMPILE_RECIPE_H

#include "compile/workspace.h"

typedef VECTOR(const char *) Words;
typedef VECTOR(uint32_t) Architectures; ///< 75 for sm_75.

static inline void words_append(Words *words, const Words *more) {
    for (uint32_t i = 0; i < more->count; i++) PUSH(*words, more->items[i]);
}

/** It owns none of the strings. */
typedef struct {
    Words sources;     ///< `.cu`, and host code in C or C++.
    bool all_are_cuda; ///< Whatever their names.
    Words include_folders;
    Words system_folders;  ///< Are searched after those.
    Words forced_headers;  ///< Each source includes them first.
    Words library_folders; ///< For the linker.
    Words compile_flags;   ///< Passed to nvcc as they are, so free of anything that a shell reads.
    Words link_flags;      ///< Likewise.
    const char *prelude;   ///< Macros to define before each source and all its headers; or NULL.
    Architectures architectures; ///< None, unless the user has named some.
} Recipe;

/** A recipe's files in a workspace. Zero is the empty one. */
typedef struct {
    const Recipe *recipe;
    Workspace *workspace;
    VECTOR(const StagedSource *) sources;
    Words flags;                 ///< For every source.
    Architectures architectures; ///< The recipe's, as far as the toolkit has them.
    Arena arena;
} StagedRecipe;

/** False, with the reason in `problem`, if it cannot be done. Then errno is EFBIG if a source has
 * more than `source_limit` bytes. Free `staged` either way. */
bool recipe_stage(const Recipe *recipe, size_t source_limit, StagedRecipe *staged, Text *problem);
void staged_recipe_free(StagedRecipe *staged);

static inline bool has_device_code(const StagedSource *source) {
    return ends_with(source->copy, ".cu");
}

/** workspace_nvcc() on one source, with `more` arguments, which end in NULL. Several may run at
 * once.
 */
Status recipe_nvcc(const StagedRecipe *staged, const StagedSource *source, const char *const *more,
                   Findings *findings, Text *problem);

#endif
