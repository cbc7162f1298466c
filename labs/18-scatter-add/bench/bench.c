/** @file
 * The benchmark of lab 18: adds rows to a table, for words that are equally common and for words
 * that follow Zipf's law.
 */
#include <stdlib.h>

#include "bench/bench.h"

enum { WIDTH = 128, TABLE_ROWS = 50000, CELLS = TABLE_ROWS * WIDTH, THREADS = 512 };
enum { COMMON_WORDS = 128 };

typedef struct {
    float *table, *gradients; ///< On the card, like `words`.
    uint32_t *words;
    uint32_t n;
    float *expected, *found;
} Scatter;

static void clear_table(Bench *bench, void *context) {
    const Scatter *job = context;
    bench_fill(bench, job->table, 0, CELLS * sizeof(float));
}

static void run_kernel(Bench *bench, void *context) {
    Scatter *job = context;
    BENCH_LAUNCH(bench, "scatter_add", bench_resident_blocks(bench, "scatter_add", THREADS),
                 THREADS, &job->table, &job->words, &job->gradients, &job->n);
}

static bool verify(Bench *bench, void *context) {
    const Scatter *job = context;
    bench_download(bench, job->found, job->table, CELLS * sizeof(float));
    for (size_t i = 0; i < CELLS; i++)
        if (job->found[i] != job->expected[i]) return false;
    return true;
}

/** Word w has the weight 1 / (w + 1). `weights` holds their running sums. */
static uint32_t zipf_word(Random *random, const double *weights) {
    const double drawn = random_unit(random) * weights[TABLE_ROWS - 1];
    uint32_t low = 0, high = TABLE_ROWS - 1;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (weights[middle] < drawn)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void make_words(Bench *bench, const Scatter *job, const float *gradients, bool is_zipf) {
    Random *random = bench_random(bench);
    double *weights = allocate(TABLE_ROWS, sizeof *weights);
    for (uint32_t word = 0; word < TABLE_ROWS; word++)
        weights[word] = (word ? weights[word - 1] : 0) + 1.0 / (word + 1);
    uint32_t *words = allocate(job->n, sizeof *words);
    for (size_t i = 0; i < CELLS; i++) job->expected[i] = 0;
    for (size_t i = 0; i < job->n; i++) {
        words[i] = is_zipf ? zipf_word(random, weights) : random_below(random, TABLE_ROWS);
        // A sample has only its share of the cache, so it uses only its share of the rare words.
        if (words[i] >= COMMON_WORDS)
            words[i] = COMMON_WORDS + (words[i] - COMMON_WORDS) % (TABLE_ROWS / bench_scale(bench));
        for (size_t k = 0; k < WIDTH; k++)
            job->expected[(size_t)words[i] * WIDTH + k] += gradients[i * WIDTH + k];
    }
    bench_upload(bench, job->words, words, job->n * sizeof *words);
    free(words);
    free(weights);
}

void bench_run(Bench *bench) {
    const size_t bytes = bench_input_bytes(bench);
    Scatter job = {.table = bench_allocate(bench, CELLS * sizeof(float)),
                   .gradients = bench_allocate(bench, bytes),
                   .n = (uint32_t)(bytes / (WIDTH * sizeof(float))),
                   .expected = allocate(CELLS, sizeof(float)),
                   .found = allocate(CELLS, sizeof(float))};
    job.words = bench_allocate(bench, job.n * sizeof(uint32_t));
    // Small multiples of 1/16 add up exactly, in any order.
    float *gradients = allocate(bytes, 1);
    Random *random = bench_random(bench);
    for (size_t i = 0; i < bytes / sizeof(float); i++)
        gradients[i] = ((float)(random_next(random) % 32) * 2 - 31) / 16;
    bench_upload(bench, job.gradients, gradients, bytes);

    const BenchArray arrays[] = {{"table", job.table, CELLS * sizeof(float), true},
                                 {"words", job.words, job.n * sizeof(uint32_t), false},
                                 {"gradients", job.gradients, bytes, false}};
    const BenchJob kernel = {clear_table, run_kernel, verify, &job};
    bench_chart(bench, (Chart){.name = "scatter-add",
                               .title = "Lab 18: scatter-add of rows of 128 floats",
                               .kind = CHART_BARS,
                               .parameter = "words",
                               .unit = "GB/s"});
    for (uint32_t is_zipf = 0; is_zipf < 2; is_zipf++) {
        make_words(bench, &job, gradients, is_zipf);
        bench_input(bench, is_zipf ? "Zipf" : "uniform", (double)bytes / 1e9);
        bench_measure(bench, VERSION_NAIVE, NULL, &kernel);
        bench_measure(bench, "step1", "after step 1", &kernel);
        bench_measure(bench, "step2", "after step 2", &kernel);
        bench_measure(bench, "step4", "after step 4", &kernel);
        bench_measure(bench, VERSION_YOURS, NULL, &kernel);
        bench_measure(bench, VERSION_SOLUTION, NULL, &kernel);
        bench_measure_pytorch(bench, &kernel, arrays, COUNT_OF(arrays));
        bench_limit(bench, bytes + job.n * sizeof(uint32_t), 0);
    }
    free(gradients);
    free(job.expected);
    free(job.found);
}
