/** @file
 * Times a lab's `pytorch.py`. That runs in a process of its own, so its arrays travel as files in
 * the benchmark's folder.
 */
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "bench/driver/driver.h"

enum { RUNS = 31, PATIENCE_SECONDS = 600 };
/** The exit status by which time_pytorch.py says that PyTorch cannot use the card. */
enum { PYTORCH_UNUSABLE = 3 };

/** Finding it is much quicker than importing it. */
static bool has_pytorch(void) {
    const char *const arguments[] = {
        "python3", "-c", "import importlib.util as u, sys; sys.exit(not u.find_spec('torch'))",
        NULL};
    Text output = {0};
    const ProcessResult result = process_run(&(Command){.arguments = arguments}, &output);
    text_free(&output);
    return process_succeeded(result);
}

static char *file_of(const BenchArray *array) {
    return format_string("%s.%s", array->name, array->is_updated ? "updated" : "input");
}

static void send_array(Bench *bench, const BenchArray *array) {
    char *path = file_of(array);
    void *bytes = allocate(array->bytes, 1);
    bench_download(bench, bytes, array->device, array->bytes);
    if (!file_write(path, bytes, array->bytes))
        driver_fail(bench, "cannot write `%s` for PyTorch: %s; try a smaller input with --mib",
                    array->name, strerror(errno));
    free(bytes);
    free(path);
}

static void take_array_back(Bench *bench, const BenchArray *array) {
    char *path = file_of(array);
    if (array->is_updated) {
        Text bytes = {0};
        if (!file_read(path, array->bytes + 1, &bytes) || bytes.length != array->bytes)
            driver_fail(bench, "PyTorch did not give `%s` back whole", array->name);
        bench_upload(bench, array->device, bytes.data, array->bytes);
        text_free(&bytes);
    }
    unlink(path);
    free(path);
}

static Timing read_times(const Bench *bench) {
    Text text = {0};
    if (!file_read("pytorch.times", 1 << 16, &text))
        driver_fail(bench, "cannot read PyTorch's times: %s", strerror(errno));
    double times[RUNS];
    const char *rest = text_string(&text);
    for (uint32_t run = 0; run < RUNS; run++) {
        char *end = NULL;
        times[run] = strtod(rest, &end);
        if (end == rest) driver_fail(bench, "PyTorch gave %u times, and not %d", run, RUNS);
        rest = end;
    }
    text_free(&text);
    return timing_of(times, RUNS);
}

/** False if PyTorch cannot use the card. */
static bool run_script(const Bench *bench) {
    char *pattern = format_string("workbook/labs/%s-*/bench/pytorch.py", bench->next.lab);
    glob_t scripts;
    if (glob(pattern, 0, NULL, &scripts) != 0)
        driver_fail(bench, "the lab has no bench/pytorch.py");
    char *runs = format_string("%d", RUNS);
    const char *const arguments[] = {"python3", "workbook/common/bench/driver/time_pytorch.py",
                                     scripts.gl_pathv[0], runs, NULL};
    Text output = {0};
    const ProcessResult result = process_run(
        &(Command){.arguments = arguments, .timeout_seconds = PATIENCE_SECONDS}, &output);
    const bool is_unusable = result.end == PROCESS_EXITED && result.code == PYTORCH_UNUSABLE;
    if (!is_unusable && !process_succeeded(result))
        driver_fail(bench, "PyTorch failed:\n%s", text_string(&output));
    text_free(&output);
    free(runs);
    globfree(&scripts);
    free(pattern);
    return !is_unusable;
}

void bench_measure_pytorch(Bench *bench, const BenchJob *job, const BenchArray *arrays,
                           size_t array_count) {
    if (!job->verify) driver_fail(bench, "the job of `" VERSION_PYTORCH "` has no verify function");
    if (!has_pytorch()) return;
    if (job->reset) job->reset(bench, job->context);
    for (size_t i = 0; i < array_count; i++) send_array(bench, &arrays[i]);
    const bool ran = run_script(bench);
    for (size_t i = 0; i < array_count; i++) take_array_back(bench, &arrays[i]);
    if (!ran) return;
    bench->next.launch = "";
    if (job->verify(bench, job->context))
        driver_add_row(bench, VERSION_PYTORCH, OUTCOME_TIMED, read_times(bench));
    else
        driver_add_row(bench, VERSION_PYTORCH, OUTCOME_WRONG, (Timing){0});
}
