#include "compile/recipe.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

static bool stage_prelude(StagedRecipe *staged, Text *problem) {
    const char *prelude = staged->recipe->prelude;
    const char *path = arena_take(
        &staged->arena, format_string("%s/prelude.h", workspace_folder(staged->workspace)));
    if (!file_write(path, prelude, strlen(prelude))) {
        text_printf(problem, "cannot write %s: %s", path, strerror(errno));
        return false;
    }
    // Unlike -include, this comes before the headers that nvcc itself adds.
    PUSH(staged->flags, "-Xcompiler=-imacros,prelude.h");
    return true;
}

bool recipe_stage(const Recipe *recipe, size_t source_limit, StagedRecipe *staged, Text *problem) {
    errno = 0;
    *staged = (StagedRecipe){recipe, workspace_create(problem), {0}, {0}, {0}};
    if (!staged->workspace || (recipe->prelude && !stage_prelude(staged, problem))) return false;
    PUSH(staged->flags, "-Wno-deprecated-gpu-targets");
    for (uint32_t i = 0; i < recipe->include_folders.count; i++) {
        // Like a compiler, pass over a folder that is not there.
        const char *folder =
            workspace_add_folder(staged->workspace, recipe->include_folders.items[i]);
        if (folder) PUSH(staged->flags, arena_take(&staged->arena, format_string("-I%s", folder)));
    }
    for (uint32_t i = 0; i < recipe->sources.count; i++) {
        const StagedSource *source =
            (recipe->all_are_cuda ? workspace_add_cuda : workspace_add_source)(
                staged->workspace, recipe->sources.items[i], source_limit, problem);
        if (!source) return false;
        PUSH(staged->sources, source);
    }
    return true;
}

void staged_recipe_free(StagedRecipe *staged) {
    workspace_destroy(staged->workspace);
    free(staged->sources.items);
    free(staged->flags.items);
    arena_free(&staged->arena);
    *staged = (StagedRecipe){0};
}

Status recipe_nvcc(const StagedRecipe *staged, const StagedSource *source, const char *const *more,
                   Findings *findings, Text *problem) {
    Words arguments = {0};
    for (; *more; more++) PUSH(arguments, *more);
    PUSH(arguments, source->include_flag);
    words_append(&arguments, &staged->flags);
    const Words *flags = &staged->recipe->compile_flags;
    for (uint32_t i = 0; i < flags->count; i++)
        if (!ends_with(source->copy, ".c") || !starts_with(flags->items[i], "-std"))
            PUSH(arguments, flags->items[i]);
    PUSH(arguments, source->copy);
    PUSH(arguments, NULL);
    const Status status = workspace_nvcc(staged->workspace, arguments.items, findings, problem);
    free(arguments.items);
    return status;
}
