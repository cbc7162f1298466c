#include "compile/recipe.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

static bool stage_text(StagedRecipe *staged, const char *name, const char *text, Text *problem) {
    const char *path = arena_take(
        &staged->arena, format_string("%s/%s", workspace_folder(staged->workspace), name));
    if (file_write(path, text, strlen(text))) return true;
    text_printf(problem, "cannot write %s: %s", path, strerror(errno));
    return false;
}

static bool stage_prelude(StagedRecipe *staged, Text *problem) {
    // Unlike -include, this comes before the headers that nvcc itself adds.
    PUSH(staged->flags, "-Xcompiler=-imacros,prelude.h");
    return stage_text(staged, "prelude.h", staged->recipe->prelude, problem);
}

/** As for a compiler, each is a path from the current folder, or else is searched for. */
static bool stage_forced_headers(StagedRecipe *staged, Text *problem) {
    const Words *headers = &staged->recipe->forced_headers;
    Text text = {0};
    for (uint32_t i = 0; i < headers->count; i++) {
        const char *path = headers->items[i], *slash = strrchr(path, '/');
        const char *folder =
            is_file(path) ? workspace_add_folder(staged->workspace,
                                                 arena_take(&staged->arena, path_folder(path)))
                          : NULL;
        if (folder)
            text_printf(&text, "#include \"%s/%s\"\n", folder, slash ? slash + 1 : path);
        else
            text_printf(&text, "#include \"%s\"\n", path);
    }
    PUSH(staged->flags, "--pre-include=forced.h");
    const bool is_staged = stage_text(staged, "forced.h", text_string(&text), problem);
    text_free(&text);
    return is_staged;
}

static bool has_file(const char *folder, const char *name) {
    char *path = format_string("%s/%s", folder, name);
    const bool is_there = is_file(path);
    free(path);
    return is_there;
}

/** Makefiles often name a toolkit's folders. nvcc has its own headers, which are not the user's. */
static void stage_folders(StagedRecipe *staged, const Words *paths) {
    static const char *const sign = "crt/host_runtime.h";
    for (uint32_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        if (has_file(path, sign)) continue;
        const bool is_toolkits =
            has_file(arena_take(&staged->arena, format_string("%s/..", path)), sign);
        const char *folder = (is_toolkits ? workspace_add_library_folder
                                          : workspace_add_folder)(staged->workspace, path);
        // Like a compiler, pass over a folder that is not there.
        if (folder) PUSH(staged->flags, arena_take(&staged->arena, format_string("-I%s", folder)));
    }
}

bool recipe_stage(const Recipe *recipe, size_t source_limit, StagedRecipe *staged, Text *problem) {
    errno = 0;
    *staged = (StagedRecipe){.recipe = recipe, .workspace = workspace_create(problem)};
    if (!staged->workspace || (recipe->prelude && !stage_prelude(staged, problem))) return false;
    PUSH(staged->flags, "-Wno-deprecated-gpu-targets");
    stage_folders(staged, &recipe->include_folders);
    stage_folders(staged, &recipe->system_folders);
    if (recipe->forced_headers.count && !stage_forced_headers(staged, problem)) return false;
    for (uint32_t i = 0; i < recipe->architectures.count; i++)
        PUSH(staged->architectures, recipe->architectures.items[i]);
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
    free(staged->architectures.items);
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
