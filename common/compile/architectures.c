/** @file
 * The preprocessor is asked, for each architecture, what it makes of the source. Its output names
 * the file that each stretch of lines came from, so the user's own lines can be hashed apart from
 * the toolkit's, which differ for nearly every architecture. Equal hashes mean the same code.
 *
 * Most of each run would go on `cuda_runtime.h`, which nvcc puts before every source. The user's
 * lines need only its macros, and its public ones are the same for every architecture. So it is
 * read once, and the runs get its macros, among which is the guard that keeps the header out.
 */
#include "compile/architectures.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/parallel.h"
#include "base/process.h"
#include "base/random.h"
#include "compile/source.h"

enum { MOST_BYTES = 1 << 30, LISTING_SECONDS = 60 };

#define RUNTIME_MACROS "runtime-macros.h"

static int compare_numbers(const void *a, const void *b) {
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

static Architectures architectures_from(const Workspace *workspace, uint32_t oldest) {
    const char *const arguments[] = {workspace_compiler(workspace), "--list-gpu-arch", NULL};
    Text listing = {0};
    process_run(&(Command){.arguments = arguments, .timeout_seconds = LISTING_SECONDS}, &listing);
    Architectures found = {0};
    for (const char *rest = text_string(&listing); (rest = strchr(rest, '_'));) {
        const uint32_t number = (uint32_t)strtoul(++rest, NULL, 10);
        if (number >= oldest) PUSH(found, number);
    }
    if (found.count) qsort(found.items, found.count, sizeof(uint32_t), compare_numbers);
    text_free(&listing);
    return found;
}

Architectures architectures_of_toolkit(const Workspace *workspace) {
    return architectures_from(workspace, BASE_ARCHITECTURE);
}

void replace_old_architectures(StagedRecipe *staged, Findings *findings) {
    Architectures *named = &staged->architectures;
    if (named->count) qsort(named->items, named->count, sizeof(uint32_t), compare_numbers);
    if (!named->count || named->items[0] >= BASE_ARCHITECTURE) return;
    Architectures all = architectures_from(staged->workspace, 1);
    const uint32_t oldest = all.count ? all.items[0] : 0, wanted = named->items[0];
    free(all.items);
    bool is_named = false;
    for (uint32_t i = 0; i < named->count; i++) {
        is_named |= named->items[i] == oldest;
        named->items[i] = MAX(named->items[i], oldest);
    }
    if (wanted >= oldest || is_named) return;
    findings_add(findings,
                 (Finding){.kind = FINDING_COMPILE_ERROR,
                           .severity = SEVERITY_NOTE,
                           .message = format_string("this toolkit cannot build for sm_%u", wanted),
                           .cause = format_string(
                               "The code is checked for sm_%u, the oldest that it has.", oldest)});
}

static bool file_may_ask(const char *path) {
    // The last two are how <nv/target> asks.
    static const char *const names[] = {"__CUDA_ARCH", "NV_PROVIDES_SM_", "NV_IS_EXACTLY_SM_"};
    Text text = {0};
    bool is_named = false;
    source_read(path, MOST_BYTES, &text);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        is_named |= strstr(text_string(&text), names[i]) != NULL;
    text_free(&text);
    return is_named;
}

/** For a marker, `# 12 "path" 1`: the user's name for that file, to free(); NULL if it is not
 * theirs.
 */
static char *users_file(const Workspace *workspace, const char *marker) {
    const char *open = strchr(marker, '"'), *close = strrchr(marker, '"');
    if (open == close) return NULL;
    char *printed = copy_unescaped(open + 1, (size_t)(close - open - 1));
    bool is_library = false;
    char *path = workspace_original_path(workspace, printed, &is_library);
    free(printed);
    if (!is_library) return path;
    free(path);
    return NULL;
}

/** The hash of the user's lines. Unless NULL, `may_ask` is set if one of their files may. */
static uint64_t read_preprocessed(const Workspace *workspace, const char *name, bool *may_ask) {
    char *path = format_string("%s/%s", workspace_folder(workspace), name);
    Text text = {0};
    uint64_t hash = 0;
    bool is_users = false;
    char *rest = file_read(path, MOST_BYTES, &text) ? text.data : NULL;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (!starts_with(line, "# ") || !isdigit((uint8_t)line[2])) {
            if (is_users) hash = hash_string(hash, line);
            continue;
        }
        char *file = users_file(workspace, line);
        is_users = file != NULL;
        if (file && may_ask && starts_with(line, "# 1 ")) *may_ask = *may_ask || file_may_ask(file);
        free(file);
    }
    text_free(&text);
    free(path);
    return hash;
}

bool may_ask_architecture(const Workspace *workspace, const char *preprocessed) {
    bool may_ask = false;
    read_preprocessed(workspace, preprocessed, &may_ask);
    return may_ask;
}

typedef struct {
    const StagedRecipe *staged;
    const Architectures *candidates;
    uint64_t *hashes;
} Canvass;

static bool preprocess(const StagedRecipe *staged, const StagedSource *source,
                       uint32_t architecture, const char *option, const char *name) {
    char *flag = format_string("-arch=compute_%u", architecture);
    Findings errors = {0};
    Text problem = {0};
    const Status status = recipe_nvcc(
        staged, source, (const char *[]){"-E", flag, option, "-o", name, NULL}, &errors, &problem);
    findings_free(&errors);
    text_free(&problem);
    free(flag);
    return status == STATUS_PASS;
}

static bool write_runtime_macros(const StagedRecipe *staged, uint32_t architecture) {
    const StagedSource *const *source = staged->sources.items;
    while (!has_device_code(*source)) source++;
    char *path = format_string("%s/" RUNTIME_MACROS, workspace_folder(staged->workspace));
    Text all = {0}, macros = {0};
    preprocess(staged, *source, architecture, "-Xcompiler=-dD", RUNTIME_MACROS);
    char *rest = file_read(path, MOST_BYTES, &all) && all.length
                     ? strstr(all.data, "/cuda_runtime.h\" 1")
                     : NULL;
    // The header has ended at a marker such as `# 0 "<command-line>" 2`.
    for (const char *line;
         (line = strsep(&rest, "\n")) && !(starts_with(line, "# ") && strstr(line, "\"<"));)
        if (starts_with(line, "#define ") || starts_with(line, "#undef "))
            text_printf(&macros, "%s\n", line);
    const bool is_written = file_write(path, text_string(&macros), macros.length);
    text_free(&macros);
    text_free(&all);
    free(path);
    return is_written;
}

static void hash_for_architecture(void *context, uint32_t index) {
    const Canvass *survey = context;
    const StagedRecipe *staged = survey->staged;
    char *name = format_string("preprocessed%u.ii", index);
    for (uint32_t i = 0; i < staged->sources.count; i++) {
        if (!has_device_code(staged->sources.items[i])) continue;
        // An `#error` for some architectures sets those apart, and their build will tell of it.
        const bool is_made =
            preprocess(staged, staged->sources.items[i], survey->candidates->items[index],
                       "-Xcompiler=-imacros," RUNTIME_MACROS, name);
        survey->hashes[index] = hash_combine(
            survey->hashes[index], is_made ? read_preprocessed(staged->workspace, name, NULL) : 1);
    }
    free(name);
}

void keep_architectures_told_apart(const StagedRecipe *staged, Architectures *candidates,
                                   uint32_t jobs) {
    Canvass survey = {staged, candidates, allocate(candidates->count, sizeof(uint64_t))};
    if (candidates->count && write_runtime_macros(staged, candidates->items[0]))
        run_in_parallel(candidates->count, jobs, hash_for_architecture, &survey);
    else // Nothing is known, so none may be left out.
        for (uint32_t i = 0; i < candidates->count; i++) survey.hashes[i] = i;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < candidates->count; i++) {
        bool is_new = true;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            is_new &= survey.hashes[earlier] != survey.hashes[i];
        if (is_new) candidates->items[kept++] = candidates->items[i];
    }
    candidates->count = kept;
    free(survey.hashes);
}
