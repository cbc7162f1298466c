#include "compile/workspace.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "compile/diagnostics.h"
#include "compile/mishaps.h"
#include "compile/source.h"

enum { NVCC_SECONDS = 300, MOST_QUOTED_OUTPUT = 2000 };

typedef struct {
    StagedSource source;
    const char *alias; ///< Its path with only plain characters, which nvcc is told is its name.
} Staged;

/** A link in the workspace to a user's folder. */
typedef struct {
    const char *name;
    const char *path;
    bool is_library;
} Link;

struct Workspace {
    char *folder;
    char *nvcc;
    Arena arena;
    VECTOR(Staged *) sources;
    VECTOR(Link) links;
};

char *nvcc_find(void) {
    const char *chosen = getenv("LAB_NVCC");
    if (chosen && *chosen) return process_find(chosen);
    const char *const candidates[] = {getenv("CUDACXX"), "nvcc", WORKBOOK_NVCC};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        char *found = candidates[i] && *candidates[i] ? process_find(candidates[i]) : NULL;
        if (found) return found;
    }
    return NULL;
}

/** nvcc runs in another folder. Links are kept: it finds its toolkit by the name it is called by.
 */
static char *absolute(char *path) {
    char *here = *path == '/' ? NULL : getcwd(NULL, 0);
    if (!here) return path;
    char *joined = format_string("%s/%s", here, path);
    free(here);
    free(path);
    return joined;
}

Workspace *workspace_create(Text *problem) {
    char *nvcc = nvcc_find();
    if (!nvcc) {
        text_append(problem, "cannot find nvcc. Put the CUDA Toolkit's bin folder on PATH, or set "
                             "LAB_NVCC to the compiler's path.");
        return NULL;
    }
    char *folder = folder_make_temporary();
    if (!folder) {
        text_printf(problem, "cannot make a temporary folder: %s. Check TMPDIR.", strerror(errno));
        free(nvcc);
        return NULL;
    }
    Workspace *workspace = allocate(1, sizeof *workspace);
    workspace->folder = folder;
    workspace->nvcc = absolute(nvcc);
    return workspace;
}

void workspace_destroy(Workspace *workspace) {
    if (!workspace) return;
    folder_remove(workspace->folder);
    arena_free(&workspace->arena);
    free(workspace->sources.items);
    free(workspace->links.items);
    free(workspace->folder);
    free(workspace->nvcc);
    free(workspace);
}

const char *workspace_folder(const Workspace *workspace) {
    return workspace->folder;
}

const char *workspace_compiler(const Workspace *workspace) {
    return workspace->nvcc;
}

/** Moves a string into the workspace. */
static char *keep(Workspace *workspace, char *string) {
    return arena_take(&workspace->arena, string);
}

static char *inside(Workspace *workspace, const char *name) {
    return keep(workspace, format_string("%s/%s", workspace->folder, name));
}

const char *workspace_add_folder(Workspace *workspace, const char *path) {
    char *target = is_folder(path) ? realpath(path, NULL) : NULL;
    const char *name = keep(workspace, format_string("folder%u.link", workspace->links.count));
    const bool is_linked = target && symlink(target, inside(workspace, name)) == 0;
    free(target);
    if (!is_linked) return NULL;
    PUSH(workspace->links, (Link){name, keep(workspace, copy_string(path)), false});
    return name;
}

const char *workspace_add_library_folder(Workspace *workspace, const char *path) {
    const char *name = workspace_add_folder(workspace, path);
    if (name) LAST(workspace->links).is_library = true;
    return name;
}

static char *plain_alias(const char *path) {
    char *alias = copy_string(path);
    for (char *character = alias; *character; character++)
        if (!isalnum((unsigned char)*character) && !strchr("/._-+", *character)) *character = '_';
    return alias;
}

static bool is_line_directive(const char *line) {
    line += strspn(line, " \t");
    if (*line != '#') return false;
    line += 1 + strspn(line + 1, " \t");
    return isdigit((unsigned char)*line) ||
           (starts_with(line, "line") && isspace((unsigned char)line[4]));
}

/** `#line` directives are left out, so that findings name the lines that the user sees. */
static bool write_copy(Workspace *workspace, const Staged *staged) {
    Text copy = {0};
    // nvcc names a file's static kernels after its first public symbol. With none it would use its
    // own process number, and no two builds would agree.
    text_printf(&copy, "int lab_source_%u = 1;\n", workspace->sources.count);
    text_printf(&copy, "#line 1 \"%s\"\n", staged->alias);
    for (const char *line = staged->source.text; *line;) {
        const size_t length = strcspn(line, "\n");
        if (!is_line_directive(line)) text_append_bytes(&copy, line, length);
        text_append_char(&copy, '\n');
        line += length + (line[length] != '\0');
    }
    const bool written = file_write(inside(workspace, staged->source.copy), copy.data, copy.length);
    text_free(&copy);
    return written;
}

/** nvcc picks the language by the ending. */
static const char *ending_of(const char *path) {
    static const char *const host_endings[] = {".c", ".cc", ".cpp", ".cxx"};
    for (size_t i = 0; i < COUNT_OF(host_endings); i++)
        if (ends_with(path, host_endings[i])) return host_endings[i];
    return ".cu";
}

static const StagedSource *add_source(Workspace *workspace, const char *path, const char *ending,
                                      size_t limit, Text *problem) {
    Text text = {0};
    if (!source_read(path, limit, &text)) {
        const int cause = errno;
        text_printf(problem, "cannot read %s: %s", path, strerror(cause));
        errno = cause;
        return NULL;
    }
    const char *folder = workspace_add_folder(workspace, keep(workspace, path_folder(path)));
    Staged *staged = arena_allocate(&workspace->arena, 1, sizeof *staged);
    staged->alias = keep(workspace, plain_alias(path));
    staged->source = (StagedSource){
        .path = keep(workspace, copy_string(path)),
        .text = keep(workspace, text_take(&text)),
        .copy = keep(workspace, format_string("source%u%s", workspace->sources.count, ending)),
        .include_flag =
            keep(workspace, format_string("-Xcompiler=-iquote,%s", folder ? folder : ".")),
    };
    if (!write_copy(workspace, staged)) {
        text_printf(problem, "cannot write to %s: %s", workspace->folder, strerror(errno));
        return NULL;
    }
    PUSH(workspace->sources, staged);
    return &staged->source;
}

const StagedSource *workspace_add_source(Workspace *workspace, const char *path, size_t limit,
                                         Text *problem) {
    return add_source(workspace, path, ending_of(path), limit, problem);
}

const StagedSource *workspace_add_cuda(Workspace *workspace, const char *path, size_t limit,
                                       Text *problem) {
    return add_source(workspace, path, ".cu", limit, problem);
}

static ProcessResult run_nvcc(const Workspace *workspace, const char *const *arguments,
                              Text *output) {
    VECTOR(const char *) words = {0};
    PUSH(words, workspace->nvcc);
    for (; *arguments; arguments++) PUSH(words, *arguments);
    PUSH(words, NULL);
    static const char *const environment[] = {"TMPDIR=.", "LC_ALL=C", NULL};
    const ProcessResult result = process_run(
        &(Command){words.items, workspace->folder, environment, .timeout_seconds = NVCC_SECONDS},
        output);
    free(words.items);
    return result;
}

/** Whether nvcc can compile an empty file for the same target. If not, the user's is not at fault.
 */
static bool nvcc_works(const Workspace *workspace, const char *const *arguments, Text *problem) {
    const char *probe[] = {"-ptx", "-x", "cu", "/dev/null", NULL, NULL};
    for (; *arguments; arguments++)
        if (starts_with(*arguments, "-arch=")) probe[4] = *arguments;
    Text output = {0};
    const bool works = process_succeeded(run_nvcc(workspace, probe, &output));
    if (!works)
        text_printf(problem, "%s cannot compile even an empty file:\n%.*s", workspace->nvcc,
                    MOST_QUOTED_OUTPUT, text_string(&output));
    text_free(&output);
    return works;
}

static bool blames_user(const Workspace *workspace, const Findings *errors) {
    for (uint32_t i = 0; i < errors->count; i++)
        for (uint32_t k = 0; k < workspace->sources.count; k++)
            if (equals(errors->items[i].places.items[0].file,
                       workspace->sources.items[k]->source.path))
                return true;
    return false;
}

static bool ran_out(const char *output) {
    static const char *const signs[] = {
        "died due to signal", "Killed",        "out of memory",  "Out of memory",
        "memory exhausted",   "No space left", "limit exceeded", "Cannot allocate memory"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(output, signs[i])) return true;
    return false;
}

static Status explain_failure(const Workspace *workspace, const char *const *arguments,
                              const char *output, Findings *findings, Text *problem) {
    Findings errors = {0};
    read_diagnostics(workspace, output, &errors);
    const bool is_users = blames_user(workspace, &errors);
    Status status = STATUS_FAIL;
    if (!is_users && !nvcc_works(workspace, arguments, problem)) {
        status = STATUS_SETUP;
    } else if (!is_users && ran_out(output)) {
        text_printf(problem, "nvcc ran out of memory, time or disk: %.200s", output);
        status = STATUS_UNSUPPORTED;
    } else {
        for (uint32_t i = 0; i < workspace->sources.count; i++)
            explain_source_text(&workspace->sources.items[i]->source, findings);
        if (!errors.count)
            findings_add(&errors,
                         (Finding){.kind = FINDING_COMPILE_ERROR,
                                   .message = copy_string("nvcc cannot build this code"),
                                   .cause = format_string("%.*s", MOST_QUOTED_OUTPUT, output)});
        // After a curly quote, the compiler's own complaints only confuse.
        if (!findings_have_error(findings)) findings_merge(findings, &errors);
    }
    findings_free(&errors);
    return status;
}

Status workspace_nvcc(const Workspace *workspace, const char *const *arguments, Findings *findings,
                      Text *problem) {
    Text output = {0};
    const ProcessResult result = run_nvcc(workspace, arguments, &output);
    Status status = STATUS_PASS;
    if (result.end == PROCESS_NOT_STARTED) {
        text_printf(problem, "cannot run %s: %s", workspace->nvcc, strerror(result.code));
        status = STATUS_SETUP;
    } else if (result.end != PROCESS_EXITED) {
        text_append(problem, result.end == PROCESS_TIMED_OUT ? "nvcc did not finish in five minutes"
                                                             : "nvcc was killed");
        status = STATUS_UNSUPPORTED;
    } else if (result.code != 0) {
        status = explain_failure(workspace, arguments, text_string(&output), findings, problem);
    } else {
        read_warnings(workspace, text_string(&output), findings);
    }
    for (uint32_t i = 0; i < workspace->sources.count; i++)
        note_swallowed_lines(&workspace->sources.items[i]->source, findings);
    text_free(&output);
    return status;
}

char *workspace_original_path(const Workspace *workspace, const char *path, bool *is_library) {
    bool ignored = false;
    if (!is_library) is_library = &ignored;
    *is_library = false;
    const size_t length = strlen(workspace->folder);
    const bool is_inside = strncmp(path, workspace->folder, length) == 0 && path[length] == '/';
    const char *name = is_inside ? path + length + 1 : path;
    for (uint32_t i = 0; i < workspace->sources.count; i++) {
        const Staged *staged = workspace->sources.items[i];
        if (equals(name, staged->alias) || equals(name, staged->source.copy))
            return copy_string(staged->source.path);
    }
    for (uint32_t i = 0; i < workspace->links.count; i++) {
        const Link *link = &workspace->links.items[i];
        if (!starts_with(name, link->name)) continue;
        const char *rest = name + strlen(link->name);
        *is_library = link->is_library;
        return equals(link->path, ".") ? copy_string(rest + (*rest == '/'))
                                       : format_string("%s%s", link->path, rest);
    }
    // All of the user's files come through a copy or a link.
    *is_library = true;
    return copy_string(path);
}

void workspace_name_files(const Workspace *workspace, PtxModule *module) {
    for (uint32_t i = 0; i < module->files.count; i++) {
        PtxFile *file = &module->files.items[i];
        char *path = workspace_original_path(workspace, file->path, &file->is_library);
        file->path = arena_take(&module->arena, path);
    }
}
