/** @file
 * The timing method, and the memory limit that it is compared with.
 */
#include <stdlib.h>

#include "base/process.h"
#include "bench/driver/driver.h"

enum { MOST_RUNS = 31, FEWEST_RUNS = 3, MOST_WARM_UPS = 10, PATIENCE_SECONDS = 30 };
/** A slow version gets fewer runs: as many as fit in these times. */
enum { WARM_UP_MILLISECONDS = 20, TIMED_MILLISECONDS = 300 };

/** The arguments and the launch of a kernel of memory.cu. */
typedef struct {
    void *from, *to;
    uint64_t words; ///< Of 16 bytes.
    const char *kernel;
    uint32_t threads;
    uint32_t words_per_thread; ///< 0 for as many blocks as run at once.
} Transfer;

static void run_transfer(Bench *bench, void *context) {
    Transfer *transfer = context;
    const uint64_t block_words = (uint64_t)transfer->threads * transfer->words_per_thread;
    const uint32_t blocks = block_words
                                ? (uint32_t)((transfer->words + block_words - 1) / block_words)
                                : bench_resident_blocks(bench, transfer->kernel, transfer->threads);
    BENCH_LAUNCH(bench, transfer->kernel, blocks, transfer->threads, &transfer->from, &transfer->to,
                 &transfer->words);
}

/** Empties the L2 cache, so that no run profits from the one before. It also keeps the card busy
 * while the host queues the run, so that the host's delays stay out of the time. */
static void evict_cache(Bench *bench) {
    const size_t bytes = MAX((size_t)bench->cache_bytes * 4, (size_t)32 << 20);
    if (!bench->eviction) {
        bench->eviction = bench_allocate(bench, bytes);
        bench_fill(bench, bench->eviction, BENCH_POISON, bytes);
    }
    Module *running = bench->running;
    bench->running = driver_module(bench, VERSION_MEMORY);
    run_transfer(bench,
                 &(Transfer){bench->eviction, bench->eviction, bytes / 16, "read_words", 256, 0});
    bench->running = running;
}

static double run_once(Bench *bench, const BenchJob *job) {
    const Driver *cuda = &bench->cuda;
    const char *doing = "running a kernel";
    if (job->reset) job->reset(bench, job->context);
    evict_cache(bench);
    driver_require(bench, cuda->record_event(bench->start, NULL), doing);
    job->run(bench, job->context);
    driver_require(bench, cuda->record_event(bench->stop, NULL), doing);

    const double deadline = monotonic_seconds() + PATIENCE_SECONDS;
    DriverResult state = DRIVER_NOT_READY;
    while (state == DRIVER_NOT_READY && monotonic_seconds() < deadline)
        state = cuda->query_event(bench->stop);
    if (state == DRIVER_NOT_READY)
        driver_fail(bench, "one run took more than %d seconds; try a smaller input with --mib",
                    PATIENCE_SECONDS);
    driver_require(bench, state, doing);
    float milliseconds = 0;
    driver_require(bench, cuda->elapsed_time(&milliseconds, bench->start, bench->stop), doing);
    return milliseconds;
}

static bool is_right(Bench *bench, const BenchJob *job) {
    return !job->verify || job->verify(bench, job->context);
}

static Timing repeat(Bench *bench, const BenchJob *job, double warmed_for) {
    for (uint32_t i = 0; i < MOST_WARM_UPS && warmed_for < WARM_UP_MILLISECONDS; i++)
        warmed_for += run_once(bench, job);
    double times[MOST_RUNS];
    double total = 0;
    uint32_t runs = 0;
    while (runs < FEWEST_RUNS || (runs < MOST_RUNS && total < TIMED_MILLISECONDS)) {
        times[runs] = run_once(bench, job);
        total += times[runs++];
    }
    return timing_of(times, runs);
}

/** Warms up and times a job on the kernels of `module`. False if its output is wrong. */
static bool time_job(Bench *bench, Module *module, const BenchJob *job, Timing *timing) {
    bench->running = module;
    bench->next.launch = "";
    const double first = run_once(bench, job);
    bool right = is_right(bench, job);
    if (right) {
        *timing = repeat(bench, job, first);
        right = is_right(bench, job);
    }
    bench->running = NULL;
    return right;
}

static void measure(Bench *bench, Module *module, const char *label, const BenchJob *job) {
    if (!job->verify) driver_fail(bench, "the job of `%s` has no verify function", label);
    const bool racy = module && equals(module->name, VERSION_YOURS) && bench->yours_is_racy;
    Timing timing = {0};
    TimingOutcome outcome = racy ? OUTCOME_RACY : OUTCOME_TIMED;
    if (!time_job(bench, module, job, &timing)) outcome = OUTCOME_WRONG;
    driver_add_row(bench, label, outcome, timing);
}

void bench_measure(Bench *bench, const char *version, const char *label, const BenchJob *job) {
    Module *module = driver_module(bench, version);
    if (module) measure(bench, module, label ? label : version, job);
}

void bench_measure_kernels(Bench *bench, const BenchJob *job) {
    bench_measure(bench, VERSION_NAIVE, NULL, job);
    bench_measure(bench, VERSION_YOURS, NULL, job);
    bench_measure(bench, VERSION_SOLUTION, NULL, job);
}

void bench_measure_library(Bench *bench, const BenchJob *job) {
    measure(bench, NULL, VERSION_LIBRARY, job);
}

static void run_driver_copy(Bench *bench, void *context) {
    const Transfer *copy = context;
    const DriverResult error =
        bench->cuda.queue_copy((uintptr_t)copy->to, (uintptr_t)copy->from, copy->words * 16, NULL);
    driver_require(bench, error, "copying on the card");
}

static void keep_fastest(Bench *bench, const BenchJob *job, Timing *best) {
    Timing timing = {0};
    time_job(bench, driver_module(bench, VERSION_MEMORY), job, &timing);
    if (!best->runs || timing.median < best->median) *best = timing;
}

/** No one launch is the fastest on every card, so the limit is the best of several. */
static void measure_bandwidth(Bench *bench) {
    static const uint32_t shapes[][2] = {{256, 0}, {1024, 0}, {256, 1}, {256, 4}, {512, 8}};
    const size_t bytes = bench->input_bytes;
    Transfer transfer = {
        bench_allocate(bench, bytes), bench_allocate(bench, bytes), bytes / 16, NULL, 0, 0};
    uint64_t *noise = allocate(bytes, 1);
    Random random = {0};
    for (size_t i = 0; i < bytes / sizeof *noise; i++) noise[i] = random_next(&random);
    bench_upload(bench, transfer.from, noise, bytes);
    free(noise);

    const BenchJob kernel = {.run = run_transfer, .context = &transfer};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        transfer.threads = shapes[i][0];
        transfer.words_per_thread = shapes[i][1];
        transfer.kernel = "read_words";
        keep_fastest(bench, &kernel, &bench->bandwidth.read);
        transfer.kernel = "copy_words";
        keep_fastest(bench, &kernel, &bench->bandwidth.copy);
    }
    keep_fastest(bench, &(BenchJob){.run = run_driver_copy, .context = &transfer},
                 &bench->bandwidth.copy);
    bench_free(bench, transfer.from);
    bench_free(bench, transfer.to);
}

void bench_limit(Bench *bench, uint64_t bytes_read, uint64_t bytes_written) {
    if (!bench->bandwidth.read.runs) measure_bandwidth(bench);
    // Bytes that go both ways move at the speed of a copy, and the rest at the speed of a read.
    const uint64_t copied = MIN(bytes_read, bytes_written);
    const double copies = (double)copied / (double)bench->input_bytes;
    const double reads =
        (double)(bytes_read + bytes_written - 2 * copied) / (double)bench->input_bytes;
    const Timing read = bench->bandwidth.read;
    const Timing copy = bench->bandwidth.copy;
    bench->next.launch = "";
    driver_add_row(bench, VERSION_LIMIT, OUTCOME_TIMED,
                   (Timing){.median = reads * read.median + copies * copy.median,
                            .fastest = reads * read.fastest + copies * copy.fastest,
                            .slowest = reads * read.slowest + copies * copy.slowest,
                            .runs = read.runs});
}
