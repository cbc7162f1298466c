/** @file
 * Lab 05 on a real card: the student's times beside ours, cold and warm, over a sweep of
 * contention.
 */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "device/driver.h"
#include "timing.h"

enum { THREADS = 128000, BLOCK = 128, SAMPLES = 31, PROGRAM_SECONDS = 60 };
static const uint32_t sweep[] = {10, 1, 100, 1000, 10000, THREADS};

typedef struct {
    Driver driver;
    DriverResult error; ///< The first; once it is set, nothing more is done.
    void *module;
    void *events[2];
    uint64_t cells;
} Card;

#define TRY(card, call) ((card)->error = (card)->error ? (card)->error : (card)->driver.call)

/** If `*function` is NULL it is looked up between the events, as the runtime's first launch does.
 */
static double time_launch(Card *card, const char *symbol, void **function, uint32_t cell_count) {
    const uint32_t n = THREADS;
    const void *const arguments[] = {&card->cells, &cell_count, &n};
    float milliseconds = 0;
    TRY(card, fill(card->cells, 0, cell_count * sizeof(int32_t)));
    TRY(card, record_event(card->events[0], NULL));
    if (!*function) TRY(card, function(function, card->module, symbol));
    TRY(card, launch(*function, THREADS / BLOCK, 1, 1, BLOCK, 1, 1, 0, NULL, arguments, NULL));
    TRY(card, record_event(card->events[1], NULL));
    TRY(card, synchronize());
    TRY(card, elapsed_time(&milliseconds, card->events[0], card->events[1]));
    return 1000 * (double)milliseconds;
}

static double median_time(Card *card, void *function, uint32_t cell_count) {
    double sorted[SAMPLES];
    for (uint32_t count = 0; count < SAMPLES; count++) {
        const double time = time_launch(card, NULL, &function, cell_count);
        uint32_t place = count;
        for (; place && sorted[place - 1] > time; place--) sorted[place] = sorted[place - 1];
        sorted[place] = time;
    }
    return sorted[SAMPLES / 2];
}

static bool sums_are_exact(Card *card, uint32_t cell_count) {
    int32_t *cells = allocate(cell_count, sizeof *cells);
    TRY(card, read(cells, card->cells, cell_count * sizeof *cells));
    bool is_exact = true;
    for (uint32_t i = 0; i < cell_count; i++)
        is_exact &=
            cells[i] == AMOUNT * (int32_t)(THREADS / cell_count + (i < THREADS % cell_count));
    free(cells);
    return is_exact;
}

/** Launch times are noisy, so only a gap that no noise explains counts. */
static bool agree(double a, double b) {
    return MAX(a, b) <= 2 * MIN(a, b) + 10;
}

static void compare(Card *card, Check *check, const char *output) {
    const PtxFunction *const kernels[] = {check_kernel(check, "add_plain"),
                                          check_kernel(check, "add_atomic")};
    void *functions[KERNEL_COUNT] = {NULL};
    Text *table = check_shown_output(check);
    text_printf(table, "First launches, on %u cells:", sweep[0]);
    for (KernelKind kernel = 0; kernel < KERNEL_COUNT; kernel++)
        text_printf(table, " %s %.1f us%s", kernel_word(kernel),
                    time_launch(card, kernels[kernel]->symbol, &functions[kernel], sweep[0]),
                    kernel == KERNEL_PLAIN ? "," : "\n");
    text_printf(table, "Warm, %d threads; ours is the median of %d:\n", THREADS, SAMPLES);
    text_append(table, "kernel   cells  ours (us)  sums   yours (us)  you say\n");
    for (uint32_t row = 0; row < KERNEL_COUNT * COUNT_OF(sweep) && !card->error; row++) {
        const KernelKind kernel = row % KERNEL_COUNT;
        const uint32_t cell_count = sweep[row / KERNEL_COUNT];
        const double ours = median_time(card, functions[kernel], cell_count);
        const bool is_exact = sums_are_exact(card, cell_count);
        Printed theirs = {0};
        const bool is_printed = find_printed(output, kernel, cell_count, &theirs);
        text_printf(table, "%-6s %7u %10.1f  %s %12.1f  %s\n", kernel_word(kernel), cell_count,
                    ours, is_exact ? "right" : "wrong", theirs.microseconds,
                    !is_printed         ? "nothing"
                    : theirs.says_right ? "right"
                                        : "wrong");
        check_item(check, theirs.says_right == is_exact ? "median" : "verified", 0,
                   card->error || (is_printed && theirs.says_right == is_exact &&
                                   (!is_exact || agree(ours, theirs.microseconds))),
                   "your row for add_%s on %u cells does not agree with ours", kernel_word(kernel),
                   cell_count);
    }
}

static void measure(Check *check, const char *output) {
    Text *problem = check_problem(check);
    Card card = {0};
    int32_t device = 0;
    void *context = NULL;
    if (!driver_load(&card.driver, problem)) return;
    TRY(&card, device(&device, 0));
    TRY(&card, retain_context(&context, device));
    TRY(&card, set_context(context));
    TRY(&card, load_module(&card.module, check_card(check)->cubin.data));
    TRY(&card, allocate(&card.cells, THREADS * sizeof(int32_t)));
    for (uint32_t i = 0; i < COUNT_OF(card.events); i++)
        TRY(&card, create_event(&card.events[i], 0));
    compare(&card, check, output);
    if (card.error)
        text_printf(problem, "the card cannot be timed: %s",
                    driver_error(&card.driver, card.error));
    if (context) card.driver.release_context(device);
}

static void run_program(const char *executable, Text *output) {
    VECTOR(char *) words = {0};
    PUSH(words, copy_string(executable));
    PUSH(words, format_string("%d", THREADS));
    for (size_t i = 0; i < COUNT_OF(sweep); i++) PUSH(words, format_string("%u", sweep[i]));
    PUSH(words, NULL);
    char *folder = path_folder(executable);
    process_run(
        &(Command){(const char *const *)words.items, folder, .timeout_seconds = PROGRAM_SECONDS},
        output);
    free(folder);
    for (uint32_t i = 0; i < words.count; i++) free(words.items[i]);
    free(words.items);
}

static void append_heading(const GpuInfo *gpu, Text *table) {
    Text version = {0};
    char *nvcc = nvcc_find();
    if (nvcc)
        process_run(&(Command){.arguments = (const char *[]){nvcc, "--version", NULL}}, &version);
    const char *release = strstr(text_string(&version), "release ");
    release = release ? release + strlen("release ") : "unknown";
    text_printf(table, "%s, driver for CUDA %u.%u, CUDA toolkit %.*s\nnvcc -arch=sm_%u -O2\n",
                gpu->name, gpu->driver_version / 1000, gpu->driver_version % 1000 / 10,
                (int)strcspn(release, ",\n"), release, gpu->architecture);
    text_free(&version);
    free(nvcc);
}

void time_on_card(Check *check) {
    const CardBuild *card = check_card(check);
    Text output = {0};
    run_program(card->executable, &output);
    append_heading(&card->gpu, check_shown_output(check));
    measure(check, text_string(&output));
    text_free(&output);
}
