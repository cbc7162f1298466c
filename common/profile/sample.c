/** @file
 * The benchmark API (bench/bench.h) on the simulator.
 *
 * A gigabyte would take minutes here. So a benchmark that asks how large to make its input is told
 * a small part of that, and is given as small a part of the card: one multiprocessor. Each thread
 * then does as much as at the full size, and the sample takes as long as the whole would.
 */
#include "profile/sample.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLE_SCALE = 128, FULL_INPUT_BYTES = 1 << 30 };
/** The usual input is the first of a bar chart, or this one of a curve, counted from 1. */
enum { USUAL_POINT = 3 };

struct Bench {
    const Sampling *sampling;
    const Trial *trial;
    Evidence *evidence;
    Sim *sim; ///< Made at its first use, when it is known whether the input is a sample.
    Random random;
    Chart chart;
    uint32_t chart_count, point_count;
    bool is_wanted; ///< The current input is.
    bool is_broken; ///< A launch has not ended, so no more are made.
    uint32_t fills;
    double filled_bytes;
};

static Sim *simulator(Bench *bench) {
    if (bench->sim) return bench->sim;
    SimOptions options = trial_sim_options(bench->trial, bench->sampling->limits);
    options.sample_scale = bench->sampling->run->scale;
    return bench->sim = sim_create(bench->trial->build->module, &options);
}

size_t bench_input_bytes(const Bench *bench) {
    bench->sampling->run->scale = SAMPLE_SCALE;
    return FULL_INPUT_BYTES / SAMPLE_SCALE;
}

uint32_t bench_scale(const Bench *bench) {
    return MAX(bench->sampling->run->scale, 1);
}

Random *bench_random(Bench *bench) {
    return &bench->random;
}

void bench_chart(Bench *bench, Chart chart) {
    bench->chart = chart;
    bench->chart_count++;
    bench->point_count = 0;
}

void bench_input(Bench *bench, const char *name, double work) {
    (void)work;
    ProfiledRun *run = bench->sampling->run;
    const BenchmarkRows *rows = &bench->sampling->rows;
    const bool is_curve = bench->chart.kind != CHART_BARS;
    char *full_name = is_curve || bench->chart_count > 1
                          ? format_string("%s:%s", bench->chart.name, name)
                          : copy_string(name);
    if (run->inputs.count && equals(LAST(run->inputs), full_name)) {
        free(full_name); // Only its work is stated anew.
        return;
    }
    PUSH(run->inputs, arena_take(&run->profile.arena, full_name));
    const bool is_usual = ++bench->point_count == (is_curve ? USUAL_POINT : 1) && !run->works.count;
    bench->is_wanted = rows->takes_every_input ||
                       (rows->input ? equals(rows->input, LAST(run->inputs)) : is_usual);
}

void bench_point(Bench *bench, double x, double work) {
    char *name = format_string("%.10g", x);
    bench_input(bench, name, work);
    free(name);
}

static bool has_strayed(const LaunchProfile *launch) {
    for (uint32_t i = 0; i < launch->line_count; i++)
        if (launch->lines[i].strays) return true;
    return false;
}

void bench_measure(Bench *bench, const char *version, const char *label, const BenchJob *job) {
    ProfiledRun *run = bench->sampling->run;
    if (!bench->is_wanted || bench->is_broken || !equals(version, bench->sampling->rows.version))
        return;
    if (job->reset) job->reset(bench, job->context);
    sim_empty_cache(simulator(bench));
    bench->filled_bytes = bench->fills = 0;
    ProfiledWork work = {LAST(run->inputs), label ? label : version, run->profile.launches.count,
                         .is_wrong = false};
    job->run(bench, job->context);
    work.launch_count = run->profile.launches.count - work.first_launch;
    for (uint32_t i = 0; i < work.launch_count; i++) {
        work.nanoseconds += launches_of(run, &work)[i].estimate.nanoseconds;
        work.is_wrong |= has_strayed(&launches_of(run, &work)[i]);
    }
    work.nanoseconds = estimate_between_events(work.nanoseconds, work.launch_count, bench->fills,
                                               bench->filled_bytes * bench_scale(bench));
    if (bench->is_broken) return;
    work.is_wrong |= !job->verify(bench, job->context);
    PUSH(run->works, work);
}

void bench_measure_kernels(Bench *bench, const BenchJob *job) {
    static const char *const versions[] = {VERSION_NAIVE, VERSION_YOURS, VERSION_SOLUTION};
    for (size_t i = 0; i < COUNT_OF(versions); i++) bench_measure(bench, versions[i], NULL, job);
}

void bench_measure_library(Bench *bench, const BenchJob *job) {
    (void)bench, (void)job;
}

void bench_measure_pytorch(Bench *bench, const BenchJob *job, const BenchArray *arrays,
                           size_t array_count) {
    (void)bench, (void)job, (void)arrays, (void)array_count;
}

void bench_limit(Bench *bench, uint64_t bytes_read, uint64_t bytes_written) {
    (void)bench, (void)bytes_read, (void)bytes_written;
}

void *bench_allocate(Bench *bench, size_t bytes) {
    const uint64_t address =
        sim_allocate(simulator(bench), &(SimAllocation){.size = MAX(bytes, 1)});
    if (!address) {
        char *message = limit_message(bench->sampling->limits, LIMIT_MEMORY);
        refusal_set(&bench->evidence->refusal, REFUSAL_LIMIT, NULL, 0, "%s", message);
        free(message);
        bench->is_broken = true;
    }
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): as on a card.
}

void bench_free(Bench *bench, void *device) {
    sim_free(simulator(bench), (uintptr_t)device);
}

void bench_upload(Bench *bench, void *device, const void *host, size_t bytes) {
    sim_write(simulator(bench), (uintptr_t)device, host, bytes);
}

void bench_download(Bench *bench, void *host, const void *device, size_t bytes) {
    sim_read(simulator(bench), (uintptr_t)device, host, bytes);
}

void bench_fill(Bench *bench, void *device, uint8_t byte, size_t bytes) {
    sim_fill(simulator(bench), (uintptr_t)device, byte, bytes);
    bench->fills++;
    bench->filled_bytes += (double)bytes;
}

static const PtxFunction *kernel_called(Bench *bench, const char *name) {
    const PtxModule *module = bench->trial->build->module;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const PtxFunction *function = module->functions.items[i];
        if (function->is_kernel && function->is_defined && equals(function->name, name))
            return function;
    }
    if (!bench->is_broken)
        text_printf(&bench->evidence->problem, "the benchmark needs a kernel `%s`", name);
    bench->is_broken = true;
    return NULL;
}

uint32_t bench_resident_blocks(Bench *bench, const char *kernel, uint32_t threads) {
    const PtxFunction *function = kernel_called(bench, kernel);
    const uint32_t each = sim_blocks_per_multiprocessor(bench->trial->build->module, threads,
                                                        function ? function->shared_bytes : 0);
    return MAX(each, 1) * sim_multiprocessors(simulator(bench));
}

void bench_launch(Bench *bench, const char *kernel, uint32_t blocks, uint32_t threads,
                  void **arguments) {
    const SimLaunch launch = {kernel_called(bench, kernel),
                              {blocks, 1, 1},
                              {threads, 1, 1},
                              .arguments = (const void *const *)arguments};
    if (bench->is_broken) return;
    const LaunchEnd end = sim_launch(simulator(bench), &launch);
    sim_take_findings(bench->sim, &bench->evidence->findings);
    if (end == LAUNCH_REFUSED) refusal_adopt(&bench->evidence->refusal, sim_refusal(bench->sim));
    bench->evidence->is_cut_short = bench->is_broken = end != LAUNCH_FINISHED;
}

void sample_benchmark(void *sampling, const Trial *trial, Evidence *evidence) {
    Bench bench = {sampling, trial, evidence, .sim = NULL};
    bench.sampling->benchmark(&bench);
    sim_destroy(bench.sim);
}
