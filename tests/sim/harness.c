#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "compile/workspace.h"

enum { BUFFER_BYTES = 4096, INSTRUCTION_BUDGET = 10000000 };

static _Noreturn void give_up(const char *path, const char *reason) {
    fprintf(stderr, "%s: %s\n", path, reason);
    _Exit(1);
}

PtxModule *compile_kernels(const char *path, const char *mode) {
    Text problem = {0};
    Text ptx = {0};
    Findings errors = {0};
    Workspace *workspace = workspace_create(&problem);
    const StagedSource *source =
        workspace ? workspace_add_source(workspace, path, SIZE_MAX, &problem) : NULL;
    if (!source) give_up(path, text_string(&problem));
    const char *const arguments[] = {"-ptx", "-arch=compute_75", mode, source->copy, "-o", "out",
                                     NULL};
    if (workspace_nvcc(workspace, arguments, &errors, &problem) != STATUS_PASS)
        give_up(path, errors.count ? errors.items[0].message : text_string(&problem));
    char *output = format_string("%s/out", workspace_folder(workspace));
    PtxModule *module = ptx_create();
    if (!file_read(output, SIZE_MAX, &ptx) || !ptx_add_unit(module, ptx.data, ptx.length, &problem))
        give_up(path, text_string(&problem));
    ptx_link(module);
    workspace_name_files(workspace, module);
    workspace_destroy(workspace);
    text_free(&ptx);
    free(output);
    return module;
}

static uint64_t new_buffer(Sim *sim, const char *name, bool is_zeroed) {
    const uint64_t address =
        sim_allocate(sim, &(SimAllocation){.name = name, .size = BUFFER_BYTES});
    if (is_zeroed) sim_fill(sim, address, 0, BUFFER_BYTES);
    return address;
}

Outcome run_trial(const PtxModule *module, const Trial *trial) {
    Outcome outcome = {0};
    const PtxFunction *kernel = ptx_find_function(module, 0, trial->kernel);
    if (!kernel) give_up(trial->kernel, "there is no such kernel");
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++) {
        Sim *sim = sim_create(
            module, &(SimOptions){.schedule = schedule, .seed = 1, .limits = limits_default()});
        const uint64_t data = new_buffer(sim, "data", true);
        const uint64_t flag = new_buffer(sim, "flag", true);
        const uint64_t fresh = new_buffer(sim, "fresh", false);
        const void *const arguments[] = {
            &data, &flag, &fresh, &trial->numbers[0], &trial->numbers[1], &trial->numbers[2]};
        const LaunchEnd end =
            sim_launch(sim, &(SimLaunch){.kernel = kernel,
                                         .grid = {trial->blocks, 1, 1},
                                         .block = {trial->threads, 1, 1},
                                         .arguments = arguments,
                                         .instruction_budget = INSTRUCTION_BUDGET});
        if (end == LAUNCH_REFUSED && !outcome.refusal) {
            outcome.refusal = copy_string(sim_refusal(sim)->message);
            outcome.refused_line = sim_refusal(sim)->line;
        }
        sim_take_findings(sim, &outcome.findings);
        if (schedule == SCHEDULE_SERIAL) sim_take_output(sim, &outcome.output);
        sim_destroy(sim);
    }
    findings_tidy(&outcome.findings);
    return outcome;
}

void trial_outcome_free(Outcome *outcome) {
    findings_free(&outcome->findings);
    text_free(&outcome->output);
    free(outcome->refusal);
}
