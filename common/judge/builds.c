/** @file
 * Chooses the architectures, and compiles both builds for each, side by side.
 *
 * The first architecture is the user's, or else 7.5, or else the oldest for which the code
 * compiles. Each newer one that the user's own files tell apart from the earlier ones is added.
 *
 * Host code is compiled once, with the `-G` build; the optimised build needs only its PTX. The PTX
 * is taken from nvcc's own files, so the program has no say in what is judged.
 */
#include "judge/builds.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/parallel.h"
#include "compile/architectures.h"

enum { MOST_PTX_BYTES = 1 << 30 };

/** One run of nvcc. */
typedef struct {
    const StagedSource *source;
    Target target;
    bool makes_object;
    char *folder; ///< In the workspace, for all that nvcc writes.
    char *stem;   ///< That, and the source's name without its ending.
    Status status;
    Findings errors;
    Text problem;
} Compilation;

/** All of them for one architecture. */
typedef struct {
    const StagedRecipe *staged;
    VECTOR(Compilation) runs;
} Batch;

bool take_nvcc_status(Status status, Result *result, Text *problem) {
    if (status == STATUS_UNSUPPORTED) {
        refusal_set(&result->refusal, REFUSAL_RESOURCE, NULL, 0, "%s", text_string(problem));
        text_clear(problem);
    }
    return status == STATUS_PASS;
}

static void compile(void *context, uint32_t index) {
    const Batch *batch = context;
    Compilation *run = &batch->runs.items[index];
    char *path = format_string("%s/%s", workspace_folder(batch->staged->workspace), run->folder);
    char *architecture = format_string("-arch=compute_%u", run->target.architecture);
    char *output = format_string("%s.%s", run->stem, run->makes_object ? "o" : "ptx");
    // -g1 gives host code its lines, at a fraction of the cost of -g.
    const char *const arguments[] = {run->makes_object ? "-c" : "-ptx",
                                     run->target.is_optimized ? "-lineinfo" : "-G",
                                     architecture,
                                     "-Xcompiler=-g1",
                                     "--keep",
                                     "--keep-dir",
                                     run->folder,
                                     "-o",
                                     output,
                                     NULL};
    run->status = STATUS_SETUP;
    if (folder_make(path))
        run->status =
            recipe_nvcc(batch->staged, run->source, arguments, &run->errors, &run->problem);
    else
        text_printf(&run->problem, "cannot make %s: %s", path, strerror(errno));
    free(output);
    free(architecture);
    free(path);
}

static void add_run(Batch *batch, uint32_t source, Target target, bool makes_object) {
    Compilation run = {batch->staged->sources.items[source], target, makes_object, .folder = NULL};
    const char *name = run.source->copy;
    run.folder =
        format_string("sm%u-%u%s", target.architecture, source, target.is_optimized ? "" : "G");
    run.stem = format_string("%s/%.*s", run.folder, (int)(strrchr(name, '.') - name), name);
    PUSH(batch->runs, run);
}

static Batch compile_batch(const StagedRecipe *staged, uint32_t architecture, bool has_host_code,
                           uint32_t jobs) {
    Batch batch = {staged, {0}};
    for (uint32_t i = 0; i < staged->sources.count; i++)
        add_run(&batch, i, (Target){architecture, false}, has_host_code);
    for (uint32_t i = 0; i < staged->sources.count; i++)
        if (has_device_code(staged->sources.items[i]))
            add_run(&batch, i, (Target){architecture, true}, false);
    run_in_parallel(batch.runs.count, jobs, compile, &batch);
    return batch;
}

static void batch_free(Batch *batch) {
    for (uint32_t i = 0; i < batch->runs.count; i++) {
        Compilation *run = &batch->runs.items[i];
        findings_free(&run->errors);
        text_free(&run->problem);
        free(run->folder);
        free(run->stem);
    }
    free(batch->runs.items);
}

/** NULL if all passed. */
static Compilation *first_failure(const Batch *batch) {
    for (uint32_t i = 0; i < batch->runs.count; i++)
        if (batch->runs.items[i].status != STATUS_PASS) return &batch->runs.items[i];
    return NULL;
}

static bool compiles_for(const StagedRecipe *staged, const StagedSource *source,
                         uint32_t architecture) {
    char *flag = format_string("-arch=compute_%u", architecture);
    Findings errors = {0};
    Text problem = {0};
    const Status status =
        recipe_nvcc(staged, source, (const char *[]){"-ptx", "-G", flag, "-o", "probe.ptx", NULL},
                    &errors, &problem);
    findings_free(&errors);
    text_free(&problem);
    free(flag);
    return status == STATUS_PASS;
}

/** The oldest newer architecture that the failed source compiles for, or 0. Most such failures are
 * slips of typing, and the newest alone shows that. */
static uint32_t architecture_needed(const StagedRecipe *staged, const Compilation *failure) {
    if (failure->status != STATUS_FAIL || !has_device_code(failure->source)) return 0;
    Architectures all = architectures_of_toolkit(staged->workspace);
    uint32_t needed = 0;
    if (all.count && compiles_for(staged, failure->source, LAST(all)))
        for (uint32_t i = 0; i < all.count && !needed; i++)
            if (all.items[i] > failure->target.architecture &&
                compiles_for(staged, failure->source, all.items[i]))
                needed = all.items[i];
    free(all.items);
    return needed;
}

static void note_need(const Compilation *failure, uint32_t needed, Result *result) {
    Finding note = {
        .kind = FINDING_COMPILE_ERROR,
        .severity = SEVERITY_NOTE,
        .message = format_string("this code needs a card of compute capability %u.%u or later",
                                 needed / 10, needed % 10),
        .cause =
            format_string("It does not compile for sm_%u, so it is checked for sm_%u. To build "
                          "it yourself, give nvcc -arch=sm_%u.",
                          failure->target.architecture, needed, needed)};
    const Finding *error = failure->errors.count ? failure->errors.items : NULL;
    if (error && error->places.count)
        finding_add_place(&note, error->places.items->file, error->places.items->line, NULL, NULL);
    findings_add(&result->findings, note);
}

static bool add_unit(PtxModule *module, const Workspace *workspace, const Compilation *run,
                     Result *result, Text *problem) {
    char *path = format_string("%s/%s.ptx", workspace_folder(workspace), run->stem);
    Text ptx = {0}, error = {0};
    const bool is_read = file_read(path, MOST_PTX_BYTES, &ptx);
    if (!is_read)
        text_printf(problem, "nvcc left no PTX for %s: %s", run->source->path, strerror(errno));
    const bool is_added = is_read && ptx_add_unit(module, text_string(&ptx), ptx.length, &error);
    if (is_read && !is_added)
        refusal_set(&result->refusal, REFUSAL_FEATURE, run->source->path, 0,
                    "the simulator cannot read this file's PTX: %s", text_string(&error));
    text_free(&ptx);
    text_free(&error);
    free(path);
    return is_added;
}

static bool fill_module(const BuildSet *set, const Batch *batch, const Build *build, Result *result,
                        Text *problem) {
    for (uint32_t i = 0; i < batch->runs.count; i++) {
        const Compilation *run = &batch->runs.items[i];
        if (run->target.is_optimized == build->target.is_optimized &&
            has_device_code(run->source) &&
            !add_unit(build->module, set->staged.workspace, run, result, problem))
            return false;
    }
    workspace_name_files(set->staged.workspace, build->module);
    ptx_link(build->module);
    return true;
}

static bool add_build(BuildSet *set, const Batch *batch, Target target, Result *result,
                      Text *problem) {
    PtxModule *module =
        set->builds.count ? ptx_create_twin(set->builds.items->module) : ptx_create();
    module->unrolls_loops = set->is_for_profile;
    const Target oldest = set->builds.count ? set->builds.items->target : target;
    for (uint32_t i = 0; i < set->builds.count; i++) {
        Build *older = &set->builds.items[i];
        if (!older->next_architecture && older->target.architecture < target.architecture)
            older->next_architecture = target.architecture;
    }
    PUSH(set->builds, (Build){target, module, .oldest_architecture = oldest.architecture});
    return fill_module(set, batch, &LAST(set->builds), result, problem);
}

static bool add_build_for_play(BuildSet *set, const Batch *batch, Result *result, Text *problem) {
    set->for_play = set->builds.items[0];
    set->for_play.module = ptx_create();
    set->for_play.host = NULL;
    set->for_play.module->keeps_variables = true;
    return fill_module(set, batch, &set->for_play, result, problem);
}

static bool link_host_code(BuildSet *set, const Subject *subject, const Batch *batch,
                           Result *result, Text *problem) {
    Words objects = {0};
    for (uint32_t i = 0; i < batch->runs.count; i++)
        if (batch->runs.items[i].makes_object)
            PUSH(objects,
                 arena_take(&set->staged.arena, format_string("%s.o", batch->runs.items[i].stem)));
    Build *pair = &set->builds.items[set->builds.count - 2];
    const Status status = subject->link(subject->recipe, set->staged.workspace, &objects,
                                        &pair[0].host, &result->findings, problem);
    pair[1].host = pair[0].host;
    free(objects.items);
    return take_nvcc_status(status, result, problem);
}

static bool take_batch(BuildSet *set, const Subject *subject, const Batch *batch, Result *result,
                       Text *problem) {
    Compilation *failure = first_failure(batch);
    Compilation *told = failure ? failure : batch->runs.items;
    const uint32_t architecture = told->target.architecture;
    for (uint32_t i = 0; failure && i < failure->errors.count; i++) {
        failure->errors.items[i].is_optimized = failure->target.is_optimized;
        if (set->builds.count) failure->errors.items[i].architecture = architecture;
    }
    findings_merge(&result->findings, &told->errors);
    text_append(problem, text_string(&told->problem));
    return take_nvcc_status(told->status, result, problem) &&
           add_build(set, batch, (Target){architecture, false}, result, problem) &&
           add_build(set, batch, (Target){architecture, true}, result, problem) &&
           (!subject->link || link_host_code(set, subject, batch, result, problem));
}

static bool is_among(const Architectures *list, uint32_t architecture) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == architecture) return true;
    return false;
}

/** Those that the toolkit has from `oldest` up, and that the user has named, if they named any. */
static Architectures candidates_from(const StagedRecipe *staged, uint32_t oldest) {
    const Architectures *named = &staged->architectures;
    Architectures all = architectures_of_toolkit(staged->workspace);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all.count; i++)
        if (all.items[i] >= oldest && (!named->count || is_among(named, all.items[i])))
            all.items[kept++] = all.items[i];
    all.count = kept;
    return all;
}

static uint32_t first_architecture(const StagedRecipe *staged) {
    const Architectures *named = &staged->architectures;
    if (named->count <= 1) return named->count ? named->items[0] : BASE_ARCHITECTURE;
    Architectures known = candidates_from(staged, 0);
    const uint32_t first = known.count ? known.items[0] : LAST(*named);
    free(known.items);
    return first;
}

/** The architectures after the batch's that the code tells apart. */
static Architectures other_architectures(const Batch *batch, uint32_t jobs) {
    const StagedRecipe *staged = batch->staged;
    bool may_ask = staged->recipe->prelude && strstr(staged->recipe->prelude, "__CUDA_ARCH");
    for (uint32_t i = 0; i < batch->runs.count && !may_ask; i++) {
        if (!batch->runs.items[i].target.is_optimized) continue;
        char *preprocessed = format_string("%s.cpp1.ii", batch->runs.items[i].stem);
        may_ask = may_ask_architecture(staged->workspace, preprocessed);
        free(preprocessed);
    }
    if (!may_ask || staged->architectures.count == 1) return (Architectures){0};
    Architectures others = candidates_from(staged, batch->runs.items->target.architecture);
    keep_architectures_told_apart(staged, &others, jobs);
    if (others.count) memmove(others.items, others.items + 1, --others.count * sizeof(uint32_t));
    return others;
}

static bool stage(BuildSet *set, const Recipe *recipe, const Limits *limits, Result *result,
                  Text *problem) {
    if (recipe_stage(recipe, limits->of[LIMIT_SOURCE], &set->staged, problem)) return true;
    if (errno != EFBIG || set->staged.sources.count == recipe->sources.count) return false;
    char *message = limit_message(limits, LIMIT_SOURCE);
    refusal_set(&result->refusal, REFUSAL_LIMIT, recipe->sources.items[set->staged.sources.count],
                0, "%s", message);
    text_clear(problem);
    free(message);
    return false;
}

static bool has_code(const BuildSet *set, const Subject *subject, Result *result) {
    const char *text = set->staged.sources.items[0]->text;
    if (set->staged.sources.count > 1 || text[strspn(text, " \t\n")]) return true;
    findings_add(&result->findings,
                 (Finding){.kind = FINDING_COMPILE_ERROR,
                           .message = copy_string("the file is empty"),
                           .cause = format_string(
                               "If it was not saved, save it.%s",
                               subject->advice_if_empty ? subject->advice_if_empty : "")});
    return false;
}

bool builds_make(BuildSet *set, const Subject *subject, const Settings *settings, Result *result,
                 Text *problem) {
    if (!stage(set, subject->recipe, &settings->limits, result, problem) ||
        !has_code(set, subject, result))
        return false;
    set->is_for_profile = settings->profile != NULL;
    settings_tell_stage(settings, "compiling");
    replace_old_architectures(&set->staged, &result->findings);
    const StagedRecipe *staged = &set->staged;
    const bool has_host_code = subject->link != NULL;
    Batch batch = compile_batch(staged, first_architecture(staged), has_host_code, settings->jobs);
    for (const Compilation *failure;
         !staged->architectures.count && (failure = first_failure(&batch));) {
        const uint32_t needed = architecture_needed(staged, failure);
        if (!needed) break;
        note_need(failure, needed, result);
        batch_free(&batch);
        batch = compile_batch(staged, needed, has_host_code, settings->jobs);
    }
    bool is_built = take_batch(set, subject, &batch, result, problem) &&
                    (!settings->is_for_page || add_build_for_play(set, &batch, result, problem));
    Architectures others =
        is_built ? other_architectures(&batch, settings->jobs) : (Architectures){0};
    for (uint32_t i = 0; i < others.count && is_built; i++) {
        batch_free(&batch);
        batch = compile_batch(staged, others.items[i], has_host_code, settings->jobs);
        is_built = take_batch(set, subject, &batch, result, problem);
    }
    batch_free(&batch);
    free(others.items);
    return is_built;
}

void builds_free(BuildSet *set, const Subject *subject) {
    // The later modules are twins of the first, so that goes last.
    while (set->builds.count) {
        const Build *build = &set->builds.items[--set->builds.count];
        if (build->host && !build->target.is_optimized) subject->unlink(build->host);
        ptx_destroy(build->module);
    }
    free(set->builds.items);
    if (set->for_play.module) ptx_destroy(set->for_play.module);
    staged_recipe_free(&set->staged);
}
