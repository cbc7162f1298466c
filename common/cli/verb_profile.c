/** @file
 * `./lab profile`: what a lab's kernels or a whole program cost, line by line, with no GPU.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/file.h"
#include "base/leftovers.h"
#include "bench/results.h"
#include "cli/activity.h"
#include "cli/program_request.h"
#include "cli/verbs.h"
#include "cli/workbook.h"
#include "profile/show.h"

static void run_lab(const Options *options, const CatalogEntry *entry, const char *path,
                    BenchmarkRows rows, ProfiledRun *run) {
    Recipe recipe = options->program.recipe;
    recipe.sources = (Words){&path, 1, 0};
    recipe.prelude = options->macros.data;
    Settings settings = options->settings;
    Text problem = {0};
    activity_follow(&settings);
    activity_begin(path);
    const bool has_run = profile_lab(entry, &recipe, &settings, rows, run, &problem);
    activity_end();
    if (!has_run) usage_error("%s", text_string(&problem));
    run->result.replay = format_string("./lab check %.2s", entry->folder);
}

static char *path_of_column(const CatalogEntry *entry, FigureColumn column) {
    return column == COLUMN_STARTER ? lab_path(entry, "labs", ".starter")
                                    : lab_source_path(entry, "solutions");
}

/** A lab that has stored none for this input has its files profiled now, if they are here. */
static Figures figures_beside(const Options *options, const CatalogEntry *entry,
                              FigureColumn column, const char *input) {
    char *path = lab_path(entry, "labs", FIGURES_FILE);
    Text csv = {0};
    Figures figures = {0};
    if (file_read_text(path, MOST_LAB_BYTES, &csv))
        figures = figures_find(text_string(&csv), column_name(column), input);
    text_free(&csv);
    free(path);
    path = path_of_column(entry, column);
    if (figures.outcome == RUN_IS_UNKNOWN && is_file(path) && !is_interrupted()) {
        ProfiledRun run;
        run_lab(options, entry, path, (BenchmarkRows){VERSION_YOURS, input, false}, &run);
        if (!is_interrupted()) figures = figures_of(&run, input);
        profiled_run_free(&run);
    }
    free(path);
    return figures;
}

static Status store_figures(const Options *options, const CatalogEntry *entry) {
    static const FigureColumn columns[] = {COLUMN_STARTER, COLUMN_SOLUTION};
    ProfiledRun runs[COUNT_OF(columns)];
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        char *path = path_of_column(entry, columns[i]);
        if (!is_file(path)) usage_error("--store needs %s, which is not there", path);
        run_lab(options, entry, path, (BenchmarkRows){VERSION_YOURS, NULL, true}, &runs[i]);
        free(path);
    }
    const ProfiledRun *solved = &runs[1];
    if (result_verdict(&solved->result) != VERDICT_PASS)
        usage_error("the solution cannot be profiled; see `./lab profile %.2s --solution`",
                    entry->folder);
    if (!solved->works.count || !solved->works.items[0].input)
        usage_error("lab %.2s gives its kernels, so it has no figures to store", entry->folder);
    Text csv = {0};
    figures_append_header(&csv);
    for (uint32_t k = 0; k < solved->works.count; k++) {
        const char *input = solved->works.items[k].input;
        for (size_t i = 0; input && i < COUNT_OF(columns); i++) {
            const Figures figures = figures_of(&runs[i], input);
            figures_append_row(&csv, column_name(columns[i]), input, &figures);
        }
    }
    char *path = lab_path(entry, "labs", FIGURES_FILE);
    if (!file_write(path, csv.data, csv.length))
        usage_error("cannot write %s: %s", path, strerror(errno));
    printf("Wrote %s\n", path);
    free(path);
    text_free(&csv);
    for (size_t i = 0; i < COUNT_OF(columns); i++) profiled_run_free(&runs[i]);
    return STATUS_PASS;
}

static Status deliver(const Options *options, const ProfileReport *report) {
    profile_to_terminal(report, stdout);
    fflush(stdout);
    Text text = {0};
    if (options->reports.json) profile_as_json(report, &text);
    write_report_text(options->reports.json, &text);
    if (options->reports.html) profile_as_html(report, &text);
    write_report_text(options->reports.html, &text);
    return result_status(&report->run->result);
}

static void require_input(const Options *options, const ProfiledRun *run) {
    if (!options->input || run->works.count || result_verdict(&run->result) != VERDICT_PASS) return;
    Text names = {0};
    for (uint32_t i = 0; i < run->inputs.count; i++) {
        text_append_char(&names, ' ');
        text_append_shell_word(&names, run->inputs.items[i]);
    }
    usage_error("the benchmark has no input `%s`. It has:%s", options->input, text_string(&names));
}

static Status profile_lab_file(const Options *options, const CatalogEntry *entry) {
    if (options->operands.count > 1)
        usage_error("profile takes one lab. For another file than yours, give `--file %s`",
                    options->operands.items[1]);
    if (*options->after_dashes) usage_error("a lab chooses its own inputs, so it takes no `--`");
    if (options->input && !entry->lab->benchmark)
        usage_error("lab %.2s has no benchmark, so there is no --input to choose", entry->folder);
    if (options->stores_figures) return store_figures(options, entry);
    if (options->wants_solution && !lab_has_solution(entry))
        usage_error("this copy of the workbook has no solution for %s", entry->folder);
    char *path = options->file
                     ? copy_string(options->file)
                     : lab_source_path(entry, options->wants_solution ? "solutions" : "labs");
    guard_report_paths(&options->reports, path);
    defer_interrupts();
    ProfiledRun run;
    run_lab(options, entry, path, (BenchmarkRows){VERSION_YOURS, options->input, false}, &run);
    require_input(options, &run);
    ProfileReport report = {&run, run.works.count ? run.works.items : NULL, {{0}}};
    // Where the student writes the host's code, the kernels are given, and so is what they cost.
    for (FigureColumn i = 0; i < COLUMN_COUNT && report.work && report.work->input; i++)
        report.columns[i] = i == COLUMN_YOURS
                                ? figures_of(&run, NULL)
                                : figures_beside(options, entry, i, report.work->input);
    const Status status = deliver(options, &report);
    profiled_run_free(&run);
    free(path);
    obey_interrupts();
    return status;
}

static Status profile_whole_program(const Options *options) {
    if (options->file || options->wants_solution || options->input || options->stores_figures)
        usage_error(
            "--file, --solution, --input and --store are for a lab, as in `./lab profile 06`");
    ProgramCommand command = program_command_from(options);
    Settings settings = options->settings;
    ProfiledRun run;
    Text problem = {0};
    activity_follow(&settings);
    defer_interrupts();
    activity_begin(command.request.recipe.sources.items[0]);
    const bool has_run = profile_program(&command.request, &settings, &run, &problem);
    activity_end();
    program_command_finish(&command, &run.result);
    if (!has_run) warning("%s", text_string(&problem));
    const ProfileReport report = {&run, run.works.count ? run.works.items : NULL, {{0}}};
    const Status status = has_run ? deliver(options, &report) : STATUS_SETUP;
    profiled_run_free(&run);
    text_free(&problem);
    obey_interrupts();
    return status;
}

Status verb_profile(const Options *options) {
    if (!options->operands.count)
        usage_error("profile needs a lab or a source file, as in `./lab profile 06` or "
                    "`./lab profile program.cu`");
    const char *first = options->operands.items[0];
    if (strpbrk(first, "./")) return profile_whole_program(options);
    require_usable_workbook();
    return profile_lab_file(options, lab_named(first));
}
