/** @file
 * Builds, loads and runs a batch of forms.
 */
#include "batch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "compile/workspace.h"

enum { BATCH_FORMS = 400 };

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(2);
}

static bool is_program(const Form *form) {
    return form->family->setting == SETTING_PROGRAM;
}

static bool fits(const Batch *batch, const Form *form) {
    const Form *first = batch->forms.items[0];
    if (is_program(first) != is_program(form)) return false;
    return is_program(form) ? equals(first->words[1], form->words[1])
                            : batch->forms.count < BATCH_FORMS;
}

void batches_add(Batches *batches, const Form *form) {
    uint32_t i = 0;
    while (i < batches->count && !fits(&batches->items[i], form)) i++;
    if (i == batches->count) PUSH(*batches, (Batch){0});
    PUSH(batches->items[i].forms, form);
}

void batches_free(Batches *batches) {
    for (uint32_t i = 0; i < batches->count; i++) {
        free(batches->items[i].forms.items);
        text_free(&batches->items[i].ptx);
    }
    free(batches->items);
}

/** `arguments[0]` is left for nvcc's path. */
static bool run_nvcc(const char **arguments, Text *output) {
    char *nvcc = nvcc_find();
    if (!nvcc) give_up("there is no nvcc");
    arguments[0] = nvcc;
    const bool succeeded =
        process_succeeded(process_run(&(Command){.arguments = arguments}, output));
    free(nvcc);
    return succeeded;
}

static void compile_programs(Batch *batch, const char *folder) {
    const char *flag = batch->forms.items[0]->words[1];
    char *path = format_string("%s/programs%s.ptx", folder, flag);
    // Without -fmad=false, ptxas may fuse a multiplication and an addition, or not.
    const char *arguments[] = {NULL, "-ptx", "-arch=compute_75",           flag, "-fmad=false",
                               "-o", path,   "tests/hardware/programs.cu", NULL};
    Text output = {0};
    if (!run_nvcc(arguments, &output) || !file_read(path, SIZE_MAX, &batch->ptx))
        give_up("cannot compile the programs:\n%s", text_string(&output));
    text_free(&output);
    free(path);
}

void batch_write(Batch *batch, const char *folder) {
    text_clear(&batch->ptx);
    if (batch->forms.count && is_program(batch->forms.items[0])) {
        compile_programs(batch, folder);
        return;
    }
    write_module_header(&batch->ptx);
    for (uint32_t i = 0; i < batch->forms.count; i++)
        write_kernel(&batch->ptx, batch->forms.items[i], i);
}

/** Drops each form on whose line ptxas found an error. False if there is none. */
static bool drop_rejected(Batch *batch, const char *messages) {
    uint32_t lines = 0;
    for (const char *at = batch->ptx.data; *at; at++) lines += *at == '\n';
    uint32_t kept = 0;
    const uint32_t count = batch->forms.count;
    for (uint32_t i = 0; i < count; i++) {
        char *error = format_string(", line %u; error", lines - count + i + 1);
        if (!strstr(messages, error)) batch->forms.items[kept++] = batch->forms.items[i];
        free(error);
    }
    batch->forms.count = kept;
    return kept < count;
}

void batch_assemble(Batch *batch, const char *cubin, const char *level) {
    char *folder = path_folder(cubin);
    char *source = format_string("%s.ptx", cubin);
    const char *arguments[] = {NULL, "-cubin", "-arch=sm_90", "-Xptxas", level,
                               "-o", cubin,    source,        NULL};
    Text messages = {0};
    for (;;) {
        batch_write(batch, folder);
        // ptxas will not optimise code that is marked for debugging.
        if (strstr(batch->ptx.data, ", debug")) arguments[4] = "-O0";
        if (!file_write(source, batch->ptx.data, batch->ptx.length))
            give_up("cannot write %s", source);
        text_clear(&messages);
        if (run_nvcc(arguments, &messages)) break;
        if (!drop_rejected(batch, text_string(&messages))) give_up("%s", text_string(&messages));
    }
    text_free(&messages);
    free(source);
    free(folder);
}

PtxModule *batch_load(const Batch *batch) {
    PtxModule *module = ptx_create();
    Text error = {0};
    if (!ptx_add_unit(module, batch->ptx.data, batch->ptx.length, &error))
        give_up("%s", text_string(&error));
    ptx_link(module);
    return module;
}

Device *batch_simulator(const PtxModule *module, uint32_t shortcuts) {
    const SimOptions options = {
        .schedule = SCHEDULE_WARP, .limits = limits_default(), .shortcuts = shortcuts};
    return simulator_device(module, &options);
}

static void describe_failure(const Device *device, const Findings *findings, Text *problem) {
    text_append(problem, text_string(&device->problem));
    if (device->sim && sim_refusal(device->sim)->message)
        text_append(problem, sim_refusal(device->sim)->message);
    for (uint32_t i = 0; i < findings->count; i++)
        text_printf(problem, "%s; ", findings->items[i].message);
}

bool batch_run(const Batch *batch, uint32_t index, const PtxModule *module, Device *device,
               Answer answers[CASE_COUNT], Text *problem) {
    static const uint64_t record[] = {0xFEDCBA9889ABCDEF, 0x0123456776543210};
    const Form *form = batch->forms.items[index];
    char *symbol = is_program(form) ? copy_string(form->words[0]) : format_string("form_%u", index);
    const PtxFunction *kernel = ptx_find_function(module, 0, symbol);
    if (!kernel) give_up("there is no kernel %s", symbol);
    free(symbol);

    Case cases[CASE_COUNT];
    make_cases(form, cases);
    const SimAllocation inputs = {.name = "cases", .size = sizeof cases, .read_only = true};
    const SimAllocation outputs = {.name = "answers", .size = CASE_COUNT * sizeof *answers};
    const SimAllocation cells = {.name = "cells", .size = (uint64_t)CASE_COUNT * CELL_BYTES};
    memset(answers, 0, outputs.size);
    if (device->sim) sim_begin_operation(device->sim, "the host", (HostLine){0});
    if (device->sim) sim_retire_operations(device->sim);
    const uint64_t buffers[] = {device->allocate(device, &inputs, cases),
                                device->allocate(device, &outputs, answers),
                                device->allocate(device, &cells, NULL)};
    const SimLaunch launch = {
        .kernel = kernel,
        .grid = {4, 3, 2},
        .block = {8, 4, 3},
        .dynamic_shared_bytes = 48,
        .arguments = (const void *const[]){&buffers[0], &buffers[1], &buffers[2], record},
    };
    Findings findings = {0};
    if (device->sim) sim_begin_operation(device->sim, NULL, (HostLine){0});
    const bool finished = device->launch(device, &launch, &findings) == LAUNCH_FINISHED;
    if (device->sim) sim_begin_operation(device->sim, "the host", (HostLine){0});
    if (device->sim) sim_retire_operations(device->sim);
    device->read(device, buffers[1], answers, outputs.size);
    for (size_t i = 0; i < COUNT_OF(buffers); i++) device->release(device, buffers[i]);

    const bool is_clean = finished && !findings_have_error(&findings) && !device->problem.length;
    if (!is_clean) describe_failure(device, &findings, problem);
    findings_free(&findings);
    return is_clean;
}
