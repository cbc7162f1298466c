#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "compile/workspace.h"
#include "judge/trial.h"

enum { BUFFER_BYTES = 4096, INSTRUCTION_BUDGET = 10000000 };

static _Noreturn void give_up(const char *path, const char *reason) {
    fprintf(stderr, "%s: %s\n", path, reason);
    _Exit(1);
}

static void compile_for(PtxModule *module, const char *path, const char *mode,
                        uint32_t architecture) {
    char *flag = format_string("-arch=compute_%u", architecture);
    Text problem = {0};
    Text ptx = {0};
    Findings errors = {0};
    Workspace *workspace = workspace_create(&problem);
    const StagedSource *source =
        workspace ? workspace_add_source(workspace, path, SIZE_MAX, &problem) : NULL;
    if (!source) give_up(path, text_string(&problem));
    const char *const arguments[] = {"-ptx",       flag, mode,  source->include_flag,
                                     source->copy, "-o", "out", NULL};
    if (workspace_nvcc(workspace, arguments, &errors, &problem) != STATUS_PASS)
        give_up(path, errors.count ? errors.items[0].message : text_string(&problem));
    char *output = format_string("%s/out", workspace_folder(workspace));
    if (!file_read(output, SIZE_MAX, &ptx) || !ptx_add_unit(module, ptx.data, ptx.length, &problem))
        give_up(path, text_string(&problem));
    workspace_name_files(workspace, module);
    ptx_link(module);
    workspace_destroy(workspace);
    text_free(&ptx);
    findings_free(&errors);
    free(output);
    free(flag);
}

void compile_into(PtxModule *module, const char *path, const char *mode) {
    compile_for(module, path, mode, 75);
}

PtxModule *compile_build(const char *path, Target target) {
    PtxModule *module = ptx_create();
    compile_for(module, path, target.is_optimized ? "-lineinfo" : "-G", target.architecture);
    return module;
}

PtxModule *compile_kernels(const char *path, const char *mode) {
    PtxModule *module = ptx_create();
    compile_into(module, path, mode);
    return module;
}

static uint64_t new_buffer(Sim *sim, const char *name, bool is_zeroed) {
    const uint64_t address =
        sim_allocate(sim, &(SimAllocation){.name = name, .size = BUFFER_BYTES});
    if (is_zeroed) sim_fill(sim, address, 0, BUFFER_BYTES);
    return address;
}

Observed run_probe(const PtxModule *module, const Probe *probe) {
    Observed observed = {0};
    const PtxFunction *kernel = ptx_find_function(module, 0, probe->kernel);
    if (!kernel) give_up(probe->kernel, "there is no such kernel");
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++) {
        const Trial trial = trial_for(&(Build){0}, 1, schedule);
        const Limits limits = limits_default();
        const SimOptions options = trial_sim_options(&trial, &limits);
        Sim *sim = sim_create(module, &options);
        const uint64_t data = new_buffer(sim, "data", true);
        const uint64_t flag = new_buffer(sim, "flag", true);
        const uint64_t fresh = new_buffer(sim, "fresh", false);
        const void *const arguments[] = {
            &data, &flag, &fresh, &probe->numbers[0], &probe->numbers[1], &probe->numbers[2]};
        const LaunchEnd end =
            sim_launch(sim, &(SimLaunch){.kernel = kernel,
                                         .grid = {probe->blocks, 1, 1},
                                         .block = {probe->threads, 1, 1},
                                         .arguments = arguments,
                                         .instruction_budget = INSTRUCTION_BUDGET});
        if (end == LAUNCH_REFUSED && !observed.refusal) {
            observed.refusal = copy_string(sim_refusal(sim)->message);
            observed.refused_line = sim_refusal(sim)->line;
        }
        sim_deliver(sim, data, BUFFER_BYTES, DELIVERY_WITH_GAPS);
        sim_deliver(sim, flag, BUFFER_BYTES, DELIVERY_WITH_GAPS);
        sim_take_findings(sim, &observed.findings);
        if (schedule == SCHEDULE_SERIAL) sim_take_output(sim, &observed.output);
        sim_destroy(sim);
    }
    findings_tidy(&observed.findings);
    return observed;
}

void observed_free(Observed *observed) {
    findings_free(&observed->findings);
    text_free(&observed->output);
    free(observed->refusal);
}
