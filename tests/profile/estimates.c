/** @file
 * Holds the estimate of time to the measurements in docs/benchmarks, for every version and input.
 *
 *     estimates [LAB...]
 *
 * It prints a row for each. With no lab it also writes estimates.csv and estimates.svg there.
 */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/csv.h"
#include "base/file.h"
#include "bench/results.h"
#include "cli/workbook.h"
#include "profile/figures.h"
#include "scatter_plot.h"

typedef struct {
    VECTOR(Comparison) rows;
    Arena strings;
    uint32_t unmatched;
} Comparisons;

static const char *keep(Comparisons *all, const char *string) {
    return arena_take(&all->strings, copy_string(string));
}

static bool is_row_for(const Measurement *row, const ProfiledWork *work) {
    char *full_name = format_string("%s:%s", row->chart.name, row->input);
    const bool is_same = equals(row->version, work->label) &&
                         (equals(full_name, work->input) || equals(row->input, work->input));
    free(full_name);
    return is_same && row->outcome == OUTCOME_TIMED;
}

static void compare_version(Comparisons *all, const CatalogEntry *entry, const Results *measured,
                            const char *version, const char *path) {
    const Settings settings = settings_default();
    ProfiledRun run;
    Text problem = {0};
    if (!profile_lab(entry, &(Recipe){.sources = {&path, 1, 0}}, &settings,
                     (BenchmarkRows){version, NULL, true}, &run, &problem) ||
        result_verdict(&run.result) != VERDICT_PASS)
        printf("%s was stopped. %s\n", path, text_string(&problem));
    for (const ProfiledWork *work = run.works.items; work < run.works.items + run.works.count;
         work++) {
        const Measurement *row = measured->rows.items, *end = row + measured->rows.count;
        while (row < end && !is_row_for(row, work)) row++;
        if (row == end) continue;
        const Estimate *estimate = &longest_launch(&run, work)->estimate;
        PUSH(all->rows, (Comparison){keep(all, row->lab), keep(all, work->input),
                                     keep(all, work->label), resource_name(estimate->bottleneck),
                                     row->timing.median, work->nanoseconds / 1e6});
        const Comparison *new = &LAST(all->rows);
        printf("%s %-22s %-16s measured %9.4f estimated %9.4f ms  %5.2f %s%s%s%s\n", new->lab,
               new->input, new->version, new->measured, new->estimated,
               new->estimated / new->measured, new->bottleneck, estimate->is_rough ? ", rough" : "",
               work->is_wrong ? ", wrong output" : "", is_within_two(new) ? "" : "  MISS");
    }
    profiled_run_free(&run);
    text_free(&problem);
}

static void compare_lab(Comparisons *all, const CatalogEntry *entry) {
    char *path = format_string("docs/benchmarks/%.2s.csv", entry->folder);
    Text csv = {0}, error = {0};
    Results measured = {0};
    if (!file_read(path, MOST_LAB_BYTES, &csv) || !results_from_csv(csv.data, &measured, &error))
        usage_error("cannot use %s. %s", path, text_string(&error));
    free(path);
    const uint32_t before = all->rows.count;
    path = format_string("{labs,solutions}/%s/bench/*.cu", entry->folder);
    glob_t found = {0};
    glob(path, GLOB_BRACE, NULL, &found);
    free(path);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = path_name(found.gl_pathv[i]);
        char *version = copy_substring(name, strlen(name) - strlen(".cu"));
        if (!equals(version, "library"))
            compare_version(all, entry, &measured, version, found.gl_pathv[i]);
        free(version);
    }
    path = lab_source_path(entry, "solutions");
    compare_version(all, entry, &measured, VERSION_SOLUTION, path);
    for (uint32_t i = 0; i < measured.rows.count; i++)
        all->unmatched += !equals(measured.rows.items[i].version, VERSION_LIMIT);
    all->unmatched -= all->rows.count - before;
    free(path);
    globfree(&found);
    results_free(&measured);
    text_free(&csv);
}

static void sum_up(const Comparisons *all) {
    const Comparison *rows = all->rows.items, *end = rows + all->rows.count;
    uint32_t near = 0, pairs[2] = {0}, reversed[2] = {0};
    for (const Comparison *slow = rows; slow < end; slow++) {
        near += is_within_two(slow);
        for (const Comparison *fast = rows; fast < end; fast++) {
            if (slow->measured < 2 * fast->measured) continue;
            const bool are_rivals =
                equals(slow->lab, fast->lab) && equals(slow->input, fast->input);
            pairs[are_rivals]++;
            if (slow->estimated > fast->estimated) continue;
            reversed[are_rivals]++;
            if (are_rivals)
                printf("Reversed: %s %s, %s and %s\n", slow->lab, slow->input, slow->version,
                       fast->version);
        }
    }
    printf("%u of %u are within a factor of two. %u rows, such as a library's, have no estimate.\n"
           "Of the pairs that differ by a factor of two, these are in the wrong order:\n"
           "%u of %u on one input, and %u of %u others.\n",
           near, all->rows.count, all->unmatched, reversed[true], pairs[true], reversed[false],
           pairs[false]);
}

static bool publish(const Comparisons *all) {
    Text csv = {0}, svg = {0};
    text_append(&csv, "lab,input,version,measured_ms,estimated_ms,bottleneck\n");
    for (const Comparison *row = all->rows.items; row < all->rows.items + all->rows.count; row++) {
        const char *const cells[] = {row->lab, row->input, row->version};
        for (size_t i = 0; i < COUNT_OF(cells); i++) {
            csv_append_cell(&csv, cells[i], ',');
            text_append_char(&csv, ',');
        }
        text_printf(&csv, "%.4g,%.4g,%s\n", row->measured, row->estimated, row->bottleneck);
    }
    append_scatter_plot(&svg, all->rows.items, all->rows.count);
    const bool is_written = file_write("docs/benchmarks/estimates.csv", csv.data, csv.length) &&
                            file_write("docs/benchmarks/estimates.svg", svg.data, svg.length);
    text_free(&csv);
    text_free(&svg);
    return is_written;
}

int main(int count, char **words) {
    if (chdir(workbook_root()) != 0) usage_error("cannot enter %s", workbook_root());
    setvbuf(stdout, NULL, _IOLBF, 0);
    Comparisons all = {0};
    for (int i = 1; i < count; i++) compare_lab(&all, lab_named(words[i]));
    for (const CatalogEntry *entry = lab_catalog; count == 1 && entry->folder; entry++)
        if (entry->lab->benchmark) compare_lab(&all, entry);
    sum_up(&all);
    const bool is_done = count > 1 || publish(&all);
    free(all.rows.items);
    arena_free(&all.strings);
    return is_done ? STATUS_PASS : STATUS_SETUP;
}
