/** @file
 * `./lab bench`: times a lab's kernels on a real GPU, beside CUB and the memory's limit.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/file.h"
#include "bench/plot.h"
#include "bench/program.h"
#include "bench/table.h"
#include "check/lab.h"
#include "cli/verbs.h"
#include "cli/workbook.h"
#include "compile/workspace.h"
#include "device/device.h"
#include "report/screen.h"

enum { OLDEST_ARCHITECTURE = 75, FILE_LIMIT = 1 << 24 };

typedef struct {
    VECTOR(BenchProgram) programs;
    const char *file;
    const char *from;
    const char *out;
    uint64_t mebibytes;
    bool solution_only;
    bool compile_only;
} BenchRequest;

/** A set-up fault outweighs a wrong kernel, and that outweighs one that could not be judged. */
static Status worse(Status a, Status b) {
    static const Status worst_first[] = {STATUS_SETUP, STATUS_FAIL, STATUS_UNSUPPORTED};
    for (size_t i = 0; i < COUNT_OF(worst_first); i++)
        if (a == worst_first[i] || b == worst_first[i]) return worst_first[i];
    return STATUS_PASS;
}

static bool has_benchmark(const CatalogEntry *entry) {
    char *path = lab_path(entry, "labs", "bench/bench.c");
    const bool found = is_file(path);
    free(path);
    return found;
}

static void add_lab(BenchRequest *request, const CatalogEntry *entry) {
    BenchProgram program = {.name = entry->folder};
    memcpy(program.lab, entry->folder, sizeof program.lab - 1);
    PUSH(request->programs, program);
}

static void add_named_lab(BenchRequest *request, const char *name) {
    const CatalogEntry *entry = lab_named(name);
    if (!has_benchmark(entry)) {
        Text others = {0};
        for (const CatalogEntry *other = all_labs(); other->folder; other++)
            if (has_benchmark(other)) text_printf(&others, " %.2s", other->folder);
        usage_error("lab %.2s has no benchmark. These have:%s", entry->folder,
                    text_string(&others));
    }
    add_lab(request, entry);
}

static void add_all_labs(BenchRequest *request) {
    for (const CatalogEntry *entry = all_labs(); entry->folder; entry++)
        if (has_benchmark(entry)) add_lab(request, entry);
    if (!request->programs.count) usage_error("no lab in %s has a benchmark", workbook_root());
}

/** Compiling alone tests the benchmarks, so it takes a student's file only if one is named. */
static void choose_files(BenchRequest *request) {
    for (uint32_t i = 0; i < request->programs.count; i++) {
        BenchProgram *program = &request->programs.items[i];
        if (request->file)
            program->yours = copy_string(request->file);
        else if (!request->solution_only && !request->compile_only)
            program->yours = lab_source_path(lab_named(program->name), "labs");
    }
}

static BenchRequest make_request(const Options *options) {
    BenchRequest request = {.file = options->file,
                            .from = options->from,
                            .out = options->out,
                            .mebibytes = options->mebibytes ? options->mebibytes : FULL_MEBIBYTES,
                            .solution_only = options->wants_solution,
                            .compile_only = options->compiles_only};
    for (uint32_t i = 0; i < options->operands.count; i++)
        add_named_lab(&request, options->operands.items[i]);
    if (request.from && (request.programs.count || request.file || request.solution_only ||
                         request.compile_only || options->mebibytes))
        usage_error("--from draws figures that were measured before, so only --out goes with it");
    if (request.file && request.programs.count != 1)
        usage_error("--file needs one lab, as in `./lab bench 06 --file mine.cu`");
    if (request.file && !is_file(request.file)) usage_error("there is no file %s", request.file);
    if (!request.from && !request.programs.count) add_all_labs(&request);
    return request;
}

/** Takes over `name` and frees `contents`. */
static bool save(const char *folder, char *name, Text *contents) {
    char *path = format_string("%s/%s", folder, name);
    const bool saved = file_write(path, contents->data, contents->length);
    if (saved)
        printf("Wrote %s\n", path);
    else
        fprintf(stderr, "lab: cannot write %s: %s\n", path, strerror(errno));
    free(path);
    free(name);
    text_free(contents);
    return saved;
}

/** Prints each chart's table and saves its plot. */
static Status present(const Results *results, const char *folder) {
    Status status = STATUS_PASS;
    for (ChartRows rest = {results->rows.items, results->rows.count}; rest.count;) {
        const ChartRows chart = rows_take_chart(&rest);
        const Measurement *first = chart.items;
        Text text = {0};
        table_append(&text, chart);
        printf("\n%s\n%s\n\n%s\n", first->chart.title, first->machine, text_string(&text));
        text_clear(&text);
        plot_append(&text, chart);
        if (!save(folder, format_string("%s-%s.svg", first->lab, first->chart.name), &text))
            status = STATUS_SETUP;
    }
    return status;
}

static Status redraw(const char *path, const char *folder) {
    Text csv = {0};
    Text error = {0};
    Results results = {0};
    if (!file_read_text(path, FILE_LIMIT, &csv))
        usage_error("cannot read %s: %s", path, strerror(errno));
    if (!results_from_csv(text_string(&csv), &results, &error))
        usage_error("cannot use %s: %s", path, text_string(&error));
    const Status status = present(&results, folder);
    results_free(&results);
    text_free(&csv);
    return status;
}

/** Says what the check means for the benchmark. False if the file is not to be launched. */
static bool tell_screening(const char *lab, const Result *result, Status *status) {
    bool has_points = false;
    for (uint32_t i = 0; i < result->items.count; i++)
        has_points |= result->items.items[i].mark == MARK_PASS;
    const bool is_safe = result->screening == SCREENING_SAFE;
    const bool is_racy = result_has_race(result);
    const Screen terminal = screen_for(stdout);
    say(&terminal, PLAIN, "Lab %s: your file %s%s.\n", lab,
        !is_safe      ? "is not launched: "
        : !has_points ? "is not launched: it earns no points yet"
        : is_racy     ? "has a race, so its time is no fair comparison"
        : result_verdict(result) == VERDICT_PASS
            ? "passes its check"
            : "does not pass its check yet, but is safe to launch",
        is_safe ? "" : screening_reason(result->screening));
    *status = result->screening == SCREENING_UNJUDGED ? STATUS_UNSUPPORTED
              : is_safe && has_points && !is_racy     ? STATUS_PASS
                                                      : STATUS_FAIL;
    return is_safe && has_points;
}

/** Leaves the student's file out of `program` unless the judge finds it safe to launch. */
static Status screen(BenchProgram *program) {
    Settings settings = settings_default();
    settings.screens_for_card = true;
    Result result;
    Text problem = {0};
    Status status = STATUS_SETUP;
    const bool is_checked =
        check_file(lab_named(program->name), program->yours, &settings, &result, &problem);
    if (!is_checked)
        warning("your file for lab %s is not launched, as it cannot be checked: %s", program->lab,
                text_string(&problem));
    if (!is_checked || !tell_screening(program->lab, &result, &status)) {
        free(program->yours);
        program->yours = NULL;
    }
    program->yours_is_racy = program->yours && result_has_race(&result);
    result_free(&result);
    text_free(&problem);
    return status;
}

static Status measure(BenchProgram *program, const BenchRequest *request, const char *folder) {
    printf("\nMeasuring lab %s...\n", program->lab);
    Results results = {0};
    Status status = STATUS_PASS;
    if (program_run(program, request->mebibytes, &results)) {
        status = present(&results, folder);
        Text csv = {0};
        results_to_csv(&results, &csv);
        if (!save(folder, format_string("%s.csv", program->lab), &csv)) status = STATUS_SETUP;
    }
    for (uint32_t i = 0; i < results.rows.count; i++)
        if (results.rows.items[i].outcome == OUTCOME_WRONG) status = worse(status, STATUS_FAIL);
    results_free(&results);
    return status;
}

static int32_t architecture_of_card(void) {
    GpuInfo card = {0};
    Text error = {0};
    if (!gpu_find(&card, &error))
        usage_error(
            "bench needs an NVIDIA GPU, and %s.\nWithout one, `./lab profile NN` shows what your "
            "kernel costs and estimates its time, and docs/benchmarks.md has measured times.",
            text_string(&error));
    return (int32_t)card.architecture;
}

static Status run_programs(BenchRequest *request, int32_t architecture, const char *folder) {
    char *nvcc = nvcc_find();
    if (!nvcc) usage_error("cannot find nvcc; set LAB_NVCC to it, or see docs/setup.md");
    char *root = realpath(workbook_root(), NULL);
    if (!root) usage_error("cannot open %s: %s", workbook_root(), strerror(errno));
    BenchProgram *programs = request->programs.items;
    const uint32_t count = request->programs.count;

    Status status = STATUS_PASS;
    for (uint32_t i = 0; i < count; i++)
        if (programs[i].yours) status = worse(status, screen(&programs[i]));
    printf("Compiling for sm_%d...\n", architecture);
    programs_build(&(Toolchain){root, nvcc, architecture}, programs, count);
    for (BenchProgram *program = programs; program < programs + count; program++) {
        if (program->status != STATUS_SETUP && request->compile_only)
            printf("The benchmark of lab %s compiles.\n", program->lab);
        else if (program->status != STATUS_SETUP)
            status = worse(status, measure(program, request, folder));
        if (program->errors.length)
            fprintf(stderr, "Lab %s: %s", program->lab, text_string(&program->errors));
        status = worse(status, program->status);
        program_free(program);
    }
    free(nvcc);
    free(root);
    return status;
}

Status verb_bench(const Options *options) {
    // Progress must show at once, and in order with errors, even through a pipe.
    setvbuf(stdout, NULL, _IOLBF, 0);
    BenchRequest request = make_request(options);
    choose_files(&request);
    const int32_t architecture =
        request.from || request.compile_only ? OLDEST_ARCHITECTURE : architecture_of_card();
    char *folder =
        request.out ? copy_string(request.out) : format_string("%s/.lab/bench", workbook_root());
    if (!request.compile_only && !folder_make(folder))
        usage_error("cannot make the folder %s: %s", folder, strerror(errno));
    const Status status =
        request.from ? redraw(request.from, folder) : run_programs(&request, architecture, folder);
    free(request.programs.items);
    free(folder);
    return status;
}
