/** @file
 * The start and end of a benchmark program, and its list of results.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/status.h"
#include "bench/driver/driver.h"

// nvcc defines these for C files too.
#ifndef __CUDACC_VER_MAJOR__
#define NVCC_MAJOR 0
#define NVCC_MINOR 0
#else
#define NVCC_MAJOR __CUDACC_VER_MAJOR__
#define NVCC_MINOR __CUDACC_VER_MINOR__
#endif

void driver_fail(const Bench *bench, const char *format, ...) {
    Text message = {0};
    TEXT_PRINTF_REST(&message, format);
    fprintf(stderr, "%s\n", text_string(&message));
    const bool yours = bench->running && equals(bench->running->name, VERSION_YOURS);
    // exit() would wait for a kernel that is still running.
    _Exit(yours ? STATUS_FAIL : STATUS_SETUP);
}

void driver_require(const Bench *bench, DriverResult error, const char *doing) {
    if (error) driver_fail(bench, "%s: %s", doing, driver_error(&bench->cuda, error));
}

void bench_require(Bench *bench, int32_t cuda_error) {
    if (cuda_error) driver_fail(bench, "CUB failed with CUDA error %d", cuda_error);
}

static const char *keep(Bench *bench, const char *string) {
    return arena_string(&bench->results.strings, string, strlen(string));
}

void bench_chart(Bench *bench, Chart chart) {
    if (!chart.name || !chart.title || !chart.parameter || !chart.unit)
        driver_fail(bench, "a chart needs a name, a title, a parameter and a unit");
    bench->next.chart = chart;
    bench->next.input = NULL;
}

void bench_input(Bench *bench, const char *name, double work) {
    if (!bench->next.chart.name) driver_fail(bench, "call bench_chart() before the first input");
    bench->next.input = keep(bench, name);
    bench->next.work = work;
}

void bench_point(Bench *bench, double x, double work) {
    char *name = format_string("%.10g", x);
    bench_input(bench, name, work);
    free(name);
}

size_t bench_input_bytes(const Bench *bench) {
    return bench->input_bytes;
}

uint32_t bench_scale(const Bench *bench) {
    (void)bench;
    return 1;
}

Random *bench_random(Bench *bench) {
    return &bench->random;
}

void driver_add_row(Bench *bench, const char *version, TimingOutcome outcome, Timing timing) {
    if (!bench->next.input) driver_fail(bench, "call bench_input() before measuring");
    Measurement row = bench->next;
    row.version = keep(bench, version);
    row.outcome = outcome;
    row.timing = timing;
    PUSH(bench->results.rows, row);
}

static int32_t attribute_of(Bench *bench, int32_t card, int32_t attribute) {
    int32_t value = 0;
    driver_require(bench, bench->cuda.device_attribute(&value, attribute, card), "asking the card");
    return value;
}

static void start_card(Bench *bench) {
    const Driver *cuda = &bench->cuda;
    Text text = {0};
    if (!driver_load(&bench->cuda, &text)) driver_fail(bench, "%s", text_string(&text));
    const char *doing = "starting the card";
    int32_t card = 0;
    int32_t version = 0;
    char name[128] = "";
    driver_require(bench, cuda->device(&card, 0), doing);
    driver_require(bench, cuda->version(&version), doing);
    driver_require(bench, cuda->device_name(name, sizeof name, card), doing);
    bench->multiprocessors = attribute_of(bench, card, ATTRIBUTE_MULTIPROCESSORS);
    bench->cache_bytes = attribute_of(bench, card, ATTRIBUTE_L2_BYTES);
    text_printf(&text, "%s, nvcc %d.%d -O3 -arch=sm_%d%d, driver for CUDA %d.%d", name, NVCC_MAJOR,
                NVCC_MINOR, attribute_of(bench, card, ATTRIBUTE_MAJOR),
                attribute_of(bench, card, ATTRIBUTE_MINOR), version / 1000, version % 1000 / 10);
    bench->next.machine = keep(bench, text_string(&text));
    text_free(&text);

    // The primary context is the one that the CUDA runtime, and so CUB, uses too.
    void *context = NULL;
    driver_require(bench, cuda->retain_context(&context, card), doing);
    driver_require(bench, cuda->set_context(context), doing);
    driver_require(bench, cuda->create_event(&bench->start, 0), doing);
    driver_require(bench, cuda->create_event(&bench->stop, 0), doing);
}

int main(int argc, char **argv) {
    static Bench bench;
    uint64_t mebibytes = 0;
    if (argc != 4 || !parse_unsigned(argv[2], &mebibytes))
        driver_fail(&bench, "this program is run by `./lab bench`");
    bench.next.lab = argv[1];
    bench.input_bytes = mebibytes << 20;
    bench.yours_is_racy = equals(argv[3], "racy");
    start_card(&bench);
    bench_run(&bench);

    Text csv = {0};
    results_to_csv(&bench.results, &csv);
    if (!file_write("results.csv", csv.data, csv.length))
        driver_fail(&bench, "cannot write the results: %s", strerror(errno));
    text_free(&csv);
    return STATUS_PASS;
}
