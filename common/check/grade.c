#include "check/grade.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/parallel.h"
#include "check/marking.h"
#include "check/signature.h"
#include "compile/workspace.h"

/** Labs stay within a Tesla T4's instructions, so one target serves every student. */
#define LAB_TARGET "-arch=compute_75"

enum { MOST_COMPILED_BYTES = 1 << 28 };

typedef struct {
    const Lab *lab;
    const Settings *settings;
    Result *result;
    Text *problem;
    Workspace *workspace;
    const StagedSource *source;
    const PtxModule *module;
    VECTOR(const PtxFunction *) kernels;
    const char *build;
    uint32_t schedules; ///< Those to run on this build.
    bool may_hang;
    _Atomic uint32_t schedules_done;
    Check checks[SCHEDULE_COUNT];
} Job;

static bool find_kernels(Job *job) {
    bool has_all = true;
    job->kernels.count = 0;
    for (const char *const *declaration = job->lab->kernels; *declaration; declaration++) {
        PUSH(job->kernels,
             find_kernel(job->module, *declaration, job->lab->kernels, &job->result->findings));
        has_all &= LAST(job->kernels) != NULL;
    }
    return has_all;
}

static Check new_check(const Job *job, Device *device, const char *schedule) {
    return (Check){.lab = job->lab,
                   .kernels = job->kernels.items,
                   .file = job->result->file,
                   .device = device,
                   .schedule = schedule,
                   .build = job->build,
                   .seed = job->settings->seed,
                   .limits = job->settings->limits};
}

static void run_one_schedule(void *context, uint32_t schedule) {
    Job *job = context;
    const Settings *settings = job->settings;
    job->checks[schedule] = (Check){0};
    if (!(job->schedules >> schedule & 1)) return;
    SimOptions options = {.schedule = schedule, .seed = settings->seed, .limits = settings->limits};
    if (settings_map_atomics_in(settings, schedule) && !job->result->heat.schedule)
        options.heat = &job->result->heat;
    Device *device = simulator_device(job->module, &options);
    job->checks[schedule] = new_check(job, device, schedule_name(schedule));
    session_run(&job->checks[schedule]);
    settings_tell_schedules(job->settings, ++job->schedules_done);
    device->destroy(device);
}

/** Results are taken in the schedules' order, so they do not depend on which ended first. */
static bool simulate(Job *job) {
    if (!find_kernels(job)) return false;
    // A second build would tell the same faults again, at lines that the optimiser has moved.
    const bool with_findings = !findings_have_error(&job->result->findings);
    job->schedules_done = 0;
    settings_tell_schedules(job->settings, 0);
    run_in_parallel(SCHEDULE_COUNT, job->settings->jobs, run_one_schedule, job);
    for (uint32_t i = 0; i < SCHEDULE_COUNT; i++) {
        job->may_hang |= job->checks[i].may_hang;
        marking_add(job->result, &job->checks[i], with_findings);
        session_free(&job->checks[i]);
    }
    return true;
}

void check_module(const CatalogEntry *entry, const PtxModule *module, const char *path,
                  const Settings *settings, Result *result) {
    Job job = {.lab = entry->lab,
               .settings = settings,
               .result = result,
               .module = module,
               .build = "",
               .schedules = settings->schedules};
    marking_begin(result, entry, path, settings);
    simulate(&job);
    marking_finish(result, entry->lab);
    free(job.kernels.items);
}

/** False if the file gives nothing to run; the result or the problem then says why. */
static bool compile(Job *job, const char *kind, const char *target, const char *lines, Text *code) {
    const char *const arguments[] = {
        kind, target,     lines, job->source->include_flag, "-x", "cu", job->source->copy,
        "-o", "compiled", NULL};
    settings_tell_stage(job->settings, "compiling");
    const Status status =
        workspace_nvcc(job->workspace, arguments, &job->result->findings, job->problem);
    if (status == STATUS_UNSUPPORTED) {
        result_refuse(job->result, text_string(job->problem), NULL, 0);
        text_clear(job->problem);
    }
    if (status != STATUS_PASS) return false;
    char *path = format_string("%s/compiled", workspace_folder(job->workspace));
    const bool is_read = file_read(path, MOST_COMPILED_BYTES, code);
    if (!is_read) text_printf(job->problem, "cannot read what nvcc wrote: %s", strerror(errno));
    free(path);
    return is_read;
}

static PtxModule *compile_module(Job *job, const char *lines) {
    Text ptx = {0};
    Text error = {0};
    PtxModule *module = compile(job, "-ptx", LAB_TARGET, lines, &ptx) ? ptx_create() : NULL;
    text_append(&error, "the simulator cannot read this file's PTX: ");
    if (module && ptx_add_unit(module, text_string(&ptx), ptx.length, &error)) {
        ptx_link(module);
        workspace_name_files(job->workspace, module);
    } else if (module) {
        result_refuse(job->result, text_string(&error), NULL, 0);
        ptx_destroy(module);
        module = NULL;
    }
    text_free(&ptx);
    text_free(&error);
    return module;
}

static char *describe_gpu_run(const Result *result, bool simulator_passed, const Check *check) {
    for (uint32_t i = 0; i < check->item_count; i++)
        if (check->items[i].failure)
            return format_string("The card %s: %s.",
                                 simulator_passed ? "shows a fault that the simulator did not"
                                                  : "gets it wrong too",
                                 check->items[i].failure);
    if (simulator_passed) return copy_string("The card gives the right answers too, at full size.");
    bool has_race = false;
    for (uint32_t i = 0; i < result->findings.count; i++)
        has_race |= finding_is_race(result->findings.items[i].kind) &&
                    result->findings.items[i].severity == SEVERITY_ERROR;
    return copy_string(
        has_race
            ? "The card gave the right answers this time, and the verdict is still a fail. A "
              "race allows a wrong order; it does not promise one. Another card, driver, "
              "compiler or load may take the order shown above."
            : "The card gave the right answers this time, and the verdict is still a fail: the "
              "card tries one schedule and counts nothing, so it cannot see the fault above.");
}

static void run_on_gpu(Job *job, const GpuInfo *gpu) {
    Result *result = job->result;
    char *target = format_string("-arch=sm_%u", gpu->architecture);
    Text cubin = {0};
    if (compile(job, "-cubin", target, "-lineinfo", &cubin)) {
        Device *device = gpu_device(cubin.data);
        job->build = ", on the GPU";
        settings_tell_stage(job->settings, "running on the GPU");
        Check check = new_check(job, device, NULL);
        if (!device->problem.length) session_run(&check);
        text_append(job->problem, text_string(&device->problem));
        result->gpu = findings_have_error(&check.findings) ? GPU_WRONG : GPU_RIGHT;
        const bool simulator_passed = result_verdict(result) == VERDICT_PASS;
        free(result->gpu_message);
        result->gpu_message = describe_gpu_run(result, simulator_passed, &check);
        marking_add(result, &check, simulator_passed);
        session_free(&check);
        device->destroy(device);
    }
    text_free(&cubin);
    free(target);
}

static void consider_gpu(Job *job, const GpuInfo *gpu, bool was_simulated) {
    Result *result = job->result;
    result->gpu = GPU_NOT_LAUNCHED;
    result->gpu_name = copy_string(gpu->name);
    result->gpu_message = copy_string(
        job->may_hang
            ? "Not launched: on the simulator this code hangs, or waits in a way that may."
        : result->refusal.message
            ? "Not launched: the simulator could not tell whether this code ends."
            : "Not launched: the code does not build.");
    if (was_simulated && !job->may_hang && !result->refusal.message) run_on_gpu(job, gpu);
}

/** Whether a second build could still lower a mark. */
static bool has_marks_left(const Result *result) {
    bool has_any = false;
    for (uint32_t i = 0; i < result->items.count; i++)
        has_any |= result->items.items[i].mark != MARK_FAIL;
    return has_any;
}

/** `-G` keeps every access and every line. The optimised build is the one that a card runs. */
static void check_builds(Job *job, const GpuInfo *gpu) {
    PtxModule *module = compile_module(job, "-G");
    job->module = module;
    bool was_simulated = module && simulate(job);
    const bool is_thorough = gpu || (job->settings->optimized && has_marks_left(job->result));
    // Misalignment shows under any schedule, so one is enough to look for it.
    const bool checks_alignment = was_simulated && !is_thorough &&
                                  result_verdict(job->result) == VERDICT_PASS &&
                                  workspace_may_hide_misalignment(job->workspace, module);
    if (checks_alignment) job->schedules = 1U << __builtin_ctz(job->schedules);
    if (was_simulated && (is_thorough || checks_alignment)) {
        ptx_destroy(module);
        job->module = module = compile_module(job, "-lineinfo");
        job->build = ", in the optimised build";
        was_simulated = module && simulate(job);
    }
    if (gpu && !job->problem->length) consider_gpu(job, gpu, was_simulated);
    ptx_destroy(module);
}

static bool stage(Job *job, const char *path) {
    const Limits *limits = &job->settings->limits;
    job->source =
        workspace_add_source(job->workspace, path, limits->of[LIMIT_SOURCE], job->problem);
    if (!job->source && errno == EFBIG) {
        char *message = limit_message(limits, LIMIT_SOURCE);
        result_refuse(job->result, message, path, 0);
        text_clear(job->problem);
        free(message);
    }
    if (!job->source) return false;
    if (job->source->text[strspn(job->source->text, " \t\n")]) return true;
    findings_add(&job->result->findings,
                 (Finding){.kind = FINDING_COMPILE_ERROR,
                           .message = copy_string("the file is empty"),
                           .cause = format_string("If it was not saved, save it. `./lab reset "
                                                  "%.2s` brings the starter back.",
                                                  job->result->lab)});
    return false;
}

bool check_file(const CatalogEntry *entry, const char *path, const Settings *settings,
                Result *result, Text *problem) {
    Job job = {.lab = entry->lab, .result = result, .problem = problem, .build = ""};
    marking_begin(result, entry, path, settings);
    GpuInfo gpu;
    if (settings->on_gpu && !gpu_find(&gpu, problem)) {
        text_append(problem, ". Leave out --gpu to check on the simulator, which needs no card.");
        return false;
    }
    // Only the full set of schedules can vouch that the code ends on a card.
    Settings thorough = *settings;
    if (settings->on_gpu) result->schedules = thorough.schedules = ALL_SCHEDULES;
    job.settings = &thorough;
    job.schedules = thorough.schedules;
    job.workspace = workspace_create(problem);
    const bool is_staged = job.workspace && stage(&job, path);
    if (is_staged && entry->lab->check_program)
        entry->lab->check_program(path, &thorough, result, problem);
    else if (is_staged)
        check_builds(&job, settings->on_gpu ? &gpu : NULL);
    marking_finish(result, entry->lab);
    workspace_destroy(job.workspace);
    free(job.kernels.items);
    return problem->length == 0;
}
