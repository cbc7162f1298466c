#include "program/build.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

enum { DEFAULT_ARCHITECTURE = 75, PTX_LIMIT = 1 << 30 };

typedef struct {
    const Recipe *recipe;
    Program *program;
    Findings *findings;
    Text *problem;
    Arena arena;
    Words objects;
} Build;

/** The PTX comes from nvcc's own output, so the program has no say in what is judged. */
static Status add_unit(Build *build, const char *folder, const StagedSource *source) {
    const char *name = path_name(source->copy);
    char *path = format_string("%s/%.*s.ptx", folder, (int)(strrchr(name, '.') - name), name);
    Text ptx = {0}, error = {0};
    Status status = STATUS_PASS;
    if (!file_read(path, PTX_LIMIT, &ptx)) {
        text_printf(build->problem, "nvcc left no PTX for %s: %s", source->path, strerror(errno));
        status = STATUS_SETUP;
    } else if (!ptx_add_unit(build->program->module, text_string(&ptx), ptx.length, &error)) {
        text_printf(build->problem, "the simulator cannot read the PTX of %s: %s", source->path,
                    text_string(&error));
        status = STATUS_UNSUPPORTED;
    }
    const char *release = strstr(text_string(&ptx), "release ");
    if (release)
        build->program->cuda_major = (uint32_t)strtoul(release + strlen("release "), NULL, 10);
    text_free(&ptx);
    text_free(&error);
    free(path);
    return status;
}

static Status compile(Build *build, const StagedSource *source, const Words *include_flags) {
    const Recipe *recipe = build->recipe;
    Workspace *workspace = build->program->workspace;
    const uint32_t architecture =
        recipe->architecture ? recipe->architecture : DEFAULT_ARCHITECTURE;
    const char *kept = arena_take(&build->arena, format_string("kept%u", build->objects.count));
    const char *folder =
        arena_take(&build->arena, format_string("%s/%s", workspace_folder(workspace), kept));
    if (!folder_make(folder)) {
        text_printf(build->problem, "cannot make %s: %s", folder, strerror(errno));
        return STATUS_SETUP;
    }
    const char *object = arena_take(&build->arena, format_string("%s/unit.o", kept));
    PUSH(build->objects, object);

    const char *fixed[] = {
        arena_take(&build->arena, format_string("-arch=compute_%u", architecture)),
        arena_take(&build->arena, format_string("-code=compute_%u", architecture)),
        recipe->optimized ? "-lineinfo" : "-G",
        "-Xcompiler=-g1", // Lines alone, at a fraction of the cost of -g.
        "-Wno-deprecated-gpu-targets",
        "--keep",
        "--keep-dir",
        kept,
        source->include_flag,
        "-c",
        source->copy,
        "-o",
        object};
    Words arguments = {0};
    words_append(&arguments, &(Words){fixed, COUNT_OF(fixed), 0});
    words_append(&arguments, include_flags);
    for (uint32_t i = 0; i < recipe->compile_flags.count; i++)
        if (!ends_with(source->copy, ".c") || !starts_with(recipe->compile_flags.items[i], "-std"))
            PUSH(arguments, recipe->compile_flags.items[i]);
    PUSH(arguments, NULL);
    const Status status =
        workspace_nvcc(workspace, arguments.items, build->findings, build->problem);
    free(arguments.items);
    return status == STATUS_PASS && ends_with(source->copy, ".cu") ? add_unit(build, folder, source)
                                                                   : status;
}

static Status compile_all(Build *build, const Limits *limits) {
    const Recipe *recipe = build->recipe;
    Workspace *workspace = build->program->workspace;
    Status status = STATUS_PASS;
    Words include_flags = {0};
    if (recipe->prelude) {
        const char *path =
            arena_take(&build->arena, format_string("%s/prelude.h", workspace_folder(workspace)));
        if (!file_write(path, recipe->prelude, strlen(recipe->prelude))) {
            text_printf(build->problem, "cannot write %s: %s", path, strerror(errno));
            return STATUS_SETUP;
        }
        // Unlike -include, this comes before the headers that nvcc itself adds.
        PUSH(include_flags, "-Xcompiler=-imacros,prelude.h");
    }
    for (uint32_t i = 0; i < recipe->include_folders.count; i++) {
        // Like a compiler, pass over a folder that is not there.
        const char *folder = workspace_add_folder(workspace, recipe->include_folders.items[i]);
        if (folder) PUSH(include_flags, arena_take(&build->arena, format_string("-I%s", folder)));
    }
    for (uint32_t i = 0; i < recipe->sources.count && status == STATUS_PASS; i++) {
        const StagedSource *source = workspace_add_source(workspace, recipe->sources.items[i],
                                                          limits->of[LIMIT_SOURCE], build->problem);
        if (!source && errno == EFBIG) {
            text_clear(build->problem);
            text_append(build->problem,
                        arena_take(&build->arena, limit_message(limits, LIMIT_SOURCE)));
            status = STATUS_UNSUPPORTED;
        } else {
            status = source ? compile(build, source, &include_flags) : STATUS_SETUP;
        }
    }
    free(include_flags.items);
    return status;
}

Status program_build(const Recipe *recipe, const Limits *limits, Program *program,
                     Findings *findings, Text *problem) {
    program->workspace = workspace_create(problem);
    if (!program->workspace) return STATUS_SETUP;
    program->module = ptx_create();
    Build build = {.recipe = recipe, .program = program, .findings = findings, .problem = problem};
    Status status = compile_all(&build, limits);
    if (status == STATUS_PASS) {
        workspace_name_files(program->workspace, program->module);
        ptx_link(program->module);
        status = program_link(recipe, &build.objects, program, findings, problem);
    }
    free(build.objects.items);
    arena_free(&build.arena);
    return status;
}

void program_discard(Program *program) {
    if (program->module) ptx_destroy(program->module);
    if (program->workspace) workspace_destroy(program->workspace);
    free(program->executable);
    *program = (Program){0};
}
