#include "bench/program.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parallel.h"
#include "base/process.h"
#include "bench/find.h"
#include "compile/source.h"

enum { MOST_COMPILERS = 16, FILE_LIMIT = 1 << 24 };

/** One run of nvcc, in its program's folder. */
typedef struct {
    BenchProgram *program;
    bool yours;
    FoundPaths arguments;
    Text output;
    ProcessResult result;
} BuildStep;

typedef VECTOR(BuildStep) BuildSteps;

static void blame(BenchProgram *program, Status status) {
    program->status = MAX(program->status, status);
}

static bool link_folder(const BenchProgram *program, const char *name, const char *target) {
    char *path = format_string("%s/%s", program->folder, name);
    const bool linked = symlink(target, path) == 0;
    free(path);
    return linked;
}

static bool stage_yours(const BenchProgram *program) {
    Text source = {0};
    char *copy = format_string("%s/yours.cu", program->folder);
    char *folder = path_folder(program->yours);
    char *neighbours = realpath(folder, NULL);
    const bool staged = neighbours && link_folder(program, "neighbours", neighbours) &&
                        source_read(program->yours, FILE_LIMIT, &source) &&
                        file_write(copy, text_string(&source), source.length);
    text_free(&source);
    free(copy);
    free(folder);
    free(neighbours);
    return staged;
}

/** nvcc hands file names to a shell, so it gets only plain ones: links and a copy in a new folder.
 */
static bool stage(const Toolchain *toolchain, BenchProgram *program) {
    program->folder = folder_make_temporary();
    if (program->folder && link_folder(program, "workbook", toolchain->root) &&
        (!program->yours || stage_yours(program)))
        return true;
    text_printf(&program->errors, "Cannot prepare a temporary folder: %s\n", strerror(errno));
    blame(program, STATUS_SETUP);
    return false;
}

static void find_lab_files(const BenchProgram *program, const char *top, const char *files,
                           FoundPaths *found) {
    char *pattern = format_string("workbook/%s/%s/%s", top, program->name, files);
    find_paths(program->folder, pattern, found);
    free(pattern);
}

static void add_words(BuildStep *step, const char *const *words) {
    for (; *words; words++) PUSH(step->arguments, copy_string(*words));
}

static BuildStep nvcc_step(const Toolchain *toolchain, BenchProgram *program) {
    BuildStep step = {.program = program};
    add_words(&step, (const char *const[]){toolchain->nvcc, "-O3", NULL});
    PUSH(step.arguments, format_string("-arch=sm_%d", toolchain->architecture));
    return step;
}

static void plan_executable(BuildSteps *plan, const Toolchain *toolchain, BenchProgram *program) {
    BuildStep step = nvcc_step(toolchain, program);
    add_words(&step, (const char *const[]){
                         "-D_GNU_SOURCE", "-Xcompiler=-ffp-contract=off", "-Iworkbook/common",
                         "-ldl", "-o", "benchmark", "workbook/common/device/driver.c",
                         "workbook/common/bench/csv.c", "workbook/common/bench/results.c", NULL});
    find_paths(program->folder, "workbook/common/base/*.c", &step.arguments);
    find_paths(program->folder, "workbook/common/bench/driver/*.c", &step.arguments);
    find_lab_files(program, "labs", "bench/*.c", &step.arguments);
    find_lab_files(program, "labs", "bench/library.cu", &step.arguments);
    PUSH(step.arguments, NULL);
    PUSH(*plan, step);
}

/** Kernels become machine code and nothing else, so no host code of the student's ever runs. */
static void plan_version(BuildSteps *plan, const Toolchain *toolchain, BenchProgram *program,
                         const char *version, const char *source) {
    BuildStep step = nvcc_step(toolchain, program);
    step.yours = equals(version, VERSION_YOURS);
    if (step.yours) PUSH(step.arguments, copy_string("-Ineighbours"));
    add_words(&step, (const char *const[]){"-cubin", source, "-o", NULL});
    PUSH(step.arguments, format_string("%s.cubin", version));
    PUSH(step.arguments, NULL);
    PUSH(*plan, step);
}

static void plan_versions(BuildSteps *plan, const Toolchain *toolchain, BenchProgram *program) {
    plan_version(plan, toolchain, program, VERSION_MEMORY,
                 "workbook/common/bench/driver/memory.cu");
    if (program->yours) plan_version(plan, toolchain, program, VERSION_YOURS, "yours.cu");
    FoundPaths sources = {0};
    find_lab_files(program, "solutions", "*.cu", &sources);
    if (sources.count) plan_version(plan, toolchain, program, VERSION_SOLUTION, sources.items[0]);
    paths_free(&sources);

    find_lab_files(program, "labs", "bench/*.cu", &sources);
    find_lab_files(program, "solutions", "bench/*.cu", &sources);
    for (uint32_t i = 0; i < sources.count; i++) {
        const char *name = path_name(sources.items[i]);
        char *version = copy_substring(name, strlen(name) - strlen(".cu"));
        if (!equals(version, "library"))
            plan_version(plan, toolchain, program, version, sources.items[i]);
        free(version);
    }
    paths_free(&sources);
}

static void run_step(void *context, uint32_t index) {
    BuildStep *step = &((BuildSteps *)context)->items[index];
    const Command command = {.arguments = (const char *const *)step->arguments.items,
                             .folder = step->program->folder,
                             .environment = (const char *const[]){"TMPDIR=.", NULL}};
    step->result = process_run(&command, &step->output);
}

static void finish_step(BuildStep *step) {
    BenchProgram *program = step->program;
    if (step->result.end == PROCESS_NOT_STARTED) {
        if (program->status != STATUS_SETUP)
            text_printf(&program->errors, "Cannot run %s: %s\n", step->arguments.items[0],
                        strerror(step->result.code));
        blame(program, STATUS_SETUP);
    } else if (!process_succeeded(step->result)) {
        text_printf(&program->errors, "%s does not compile:\n%s",
                    step->yours ? "Your file" : "The benchmark", text_string(&step->output));
        blame(program, step->yours ? STATUS_FAIL : STATUS_SETUP);
    }
    paths_free(&step->arguments);
    text_free(&step->output);
}

void programs_build(const Toolchain *toolchain, BenchProgram *programs, uint32_t count) {
    BuildSteps plan = {0};
    // The executables hold CUB and take longest, so they start first.
    for (BenchProgram *program = programs; program < programs + count; program++)
        if (stage(toolchain, program)) plan_executable(&plan, toolchain, program);
    for (BenchProgram *program = programs; program < programs + count; program++)
        if (program->status != STATUS_SETUP) plan_versions(&plan, toolchain, program);
    run_in_parallel(plan.count, MIN(core_count(), MOST_COMPILERS), run_step, &plan);
    for (uint32_t i = 0; i < plan.count; i++) finish_step(&plan.items[i]);
    free(plan.items);
}

static ProcessResult run_once(const BenchProgram *program, uint64_t input_mebibytes, Text *output) {
    char *size = format_string("%" PRIu64, input_mebibytes);
    const char *const arguments[] = {"./benchmark", program->lab, size,
                                     program->yours_is_racy ? "racy" : "clean", NULL};
    text_clear(output);
    const ProcessResult result =
        process_run(&(Command){.arguments = arguments, .folder = program->folder}, output);
    free(size);
    return result;
}

static bool read_results(BenchProgram *program, Results *results) {
    char *path = format_string("%s/results.csv", program->folder);
    Text csv = {0};
    Text cause = {0};
    if (!file_read(path, FILE_LIMIT, &csv)) text_append(&cause, strerror(errno));
    const bool read = !cause.length && results_from_csv(text_string(&csv), results, &cause);
    if (!read) text_printf(&program->errors, "Cannot read the results: %s\n", text_string(&cause));
    free(path);
    text_free(&csv);
    text_free(&cause);
    return read;
}

bool program_run(BenchProgram *program, uint64_t input_mebibytes, Results *results) {
    Text output = {0};
    ProcessResult result = run_once(program, input_mebibytes, &output);
    if (result.end == PROCESS_EXITED && result.code == STATUS_FAIL) {
        text_printf(&program->errors, "Your kernel is left out: %s", text_string(&output));
        blame(program, STATUS_FAIL);
        char *cubin = format_string("%s/" VERSION_YOURS ".cubin", program->folder);
        if (unlink(cubin) == 0) result = run_once(program, input_mebibytes, &output);
        free(cubin);
    }
    if (result.end == PROCESS_SIGNALLED) text_printf(&output, "%s\n", strsignal(result.code));
    if (result.end == PROCESS_NOT_STARTED) text_printf(&output, "%s\n", strerror(result.code));
    if (!process_succeeded(result))
        text_printf(&program->errors, "The benchmark stopped: %s", text_string(&output));
    text_free(&output);
    const bool ran = process_succeeded(result) && read_results(program, results);
    if (!ran) blame(program, STATUS_SETUP);
    return ran;
}

void program_free(BenchProgram *program) {
    if (program->folder) folder_remove(program->folder);
    free(program->folder);
    free(program->yours);
    text_free(&program->errors);
}
