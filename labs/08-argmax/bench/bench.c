/** @file
 * The benchmark of lab 08: the largest of an array of floats, and where it is. The inputs hold no
 * NaN, which CUB does not promise to skip.
 */
#include <stdlib.h>

#include "bench/bench.h"

enum { THREADS = 512 };

/** Laid out like CUB's pair. */
typedef struct {
    uint32_t index;
    float value;
} Answer;

int library_argmax(void *scratch, size_t *scratch_bytes, Answer *answer, const float *values,
                   uint32_t n);

typedef struct {
    uint64_t *best; ///< On the card, like `answer`, `values` and `scratch`.
    Answer *answer;
    float *values;
    uint32_t n;
    void *scratch;
    size_t scratch_bytes;
    Answer expected;
} Argmax;

static float random_value(Random *random, uint32_t index) {
    (void)index;
    return (float)(random_unit(random) * 2 - 1);
}

/** The worst case for a kernel that hopes to meet a new maximum seldom. */
static float rising_value(Random *random, uint32_t index) {
    (void)random;
    return (float)index - 1000;
}

static void poison(Bench *bench, void *context) {
    const Argmax *job = context;
    bench_fill(bench, job->answer, BENCH_POISON, sizeof *job->answer);
}

static void run_kernels(Bench *bench, void *context) {
    Argmax *job = context;
    float *value = &job->answer->value;
    uint32_t *index = &job->answer->index;
    // CUB needs no zeroed word and no unpacking, so both are timed here.
    bench_fill(bench, job->best, 0, sizeof *job->best);
    BENCH_LAUNCH(bench, "find_max", bench_resident_blocks(bench, "find_max", THREADS), THREADS,
                 &job->best, &job->values, &job->n);
    BENCH_LAUNCH(bench, "unpack_max", 1, 1, &value, &index, &job->best);
}

static void run_naive(Bench *bench, void *context) {
    Argmax *job = context;
    float *value = &job->answer->value;
    uint32_t *index = &job->answer->index;
    bench_fill(bench, value, 0, sizeof *value);
    bench_fill(bench, index, 0xFF, sizeof *index);
    const uint32_t blocks = bench_resident_blocks(bench, "find_value", THREADS);
    BENCH_LAUNCH(bench, "find_value", blocks, THREADS, &value, &job->values, &job->n);
    BENCH_LAUNCH(bench, "find_index", blocks, THREADS, &index, &value, &job->values, &job->n);
}

static void run_library(Bench *bench, void *context) {
    Argmax *job = context;
    bench_require(
        bench, library_argmax(job->scratch, &job->scratch_bytes, job->answer, job->values, job->n));
}

static bool verify(Bench *bench, void *context) {
    const Argmax *job = context;
    Answer answer = {0};
    bench_download(bench, &answer, job->answer, sizeof answer);
    return answer.index == job->expected.index && answer.value == job->expected.value;
}

void bench_run(Bench *bench) {
    static const struct {
        const char *name;
        float (*draw)(Random *random, uint32_t index);
    } inputs[] = {{"random", random_value}, {"rising", rising_value}};

    const size_t bytes = bench_input_bytes(bench);
    Argmax job = {.n = (uint32_t)(bytes / sizeof(float))};
    job.best = bench_allocate(bench, sizeof *job.best);
    job.answer = bench_allocate(bench, sizeof *job.answer);
    job.values = bench_allocate(bench, bytes);
    run_library(bench, &job);
    job.scratch = bench_allocate(bench, job.scratch_bytes);
    float *values = allocate(bytes, 1);
    Random *random = bench_random(bench);

    bench_chart(bench, (Chart){.name = "argmax",
                               .title = "Lab 08: argmax of floats",
                               .kind = CHART_BARS,
                               .parameter = "values",
                               .unit = "GB/s"});
    for (size_t input = 0; input < COUNT_OF(inputs); input++) {
        for (uint32_t i = 0; i < job.n; i++) {
            values[i] = inputs[input].draw(random, i);
            if (i == 0 || values[i] > job.expected.value) job.expected = (Answer){i, values[i]};
        }
        bench_upload(bench, job.values, values, bytes);
        bench_input(bench, inputs[input].name, (double)bytes / 1e9);
        const BenchJob kernels = {poison, run_kernels, verify, &job};
        bench_measure(bench, VERSION_NAIVE, NULL, &(BenchJob){poison, run_naive, verify, &job});
        bench_measure(bench, VERSION_YOURS, NULL, &kernels);
        bench_measure(bench, VERSION_SOLUTION, NULL, &kernels);
        bench_measure_library(bench, &(BenchJob){poison, run_library, verify, &job});
        bench_limit(bench, bytes, 0);
    }
    free(values);
}
