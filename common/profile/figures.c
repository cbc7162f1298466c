#include "profile/figures.h"

#include <inttypes.h>

#include "base/csv.h"

enum { CELL_VERSION, CELL_INPUT, CELL_OUTCOME, CELL_BOTTLENECK, CELL_TIME, FIRST_COUNT };

static const char *const figure_names[FIGURE_COUNT][2] = {
    {"global_load_requests", "global load requests"},
    {"global_load_sectors", "global load sectors"},
    {"global_store_requests", "global store requests"},
    {"global_store_sectors", "global store sectors"},
    {"global_atomic_requests", "global atomic requests"},
    {"global_atomic_sectors", "global atomic sectors"},
    {"shared_load_wavefronts", "shared load wavefronts"},
    {"shared_store_wavefronts", "shared store wavefronts"},
    {"shared_atomic_wavefronts", "shared atomic wavefronts"},
    {"busiest_address", "atomics on one address"},
    {"failed_cas", "failed CAS"},
};

const char *figure_name(Figure figure) {
    return figure_names[figure][0];
}

const char *figure_words(Figure figure) {
    return figure_names[figure][1];
}

const char *outcome_name(RunOutcome outcome) {
    static const char *const names[RUN_OUTCOME_COUNT] = {"", "ended", "wrong", "stalled",
                                                         "stopped"};
    return names[outcome];
}

const char *resource_name(Resource resource) {
    static const char *const names[RESOURCE_COUNT] = {"bandwidth",  "L2 cache",     "contention",
                                                      "wavefronts", "instructions", "blocks",
                                                      "latency",    "launch"};
    return names[resource];
}

uint64_t counter_of(const Traffic traffic[MEMORY_SPACE_COUNT][ACCESS_KIND_COUNT], Figure counter) {
    if (counter >= FIGURE_SHARED_LOAD_WAVEFRONTS)
        return traffic[SHARED_MEMORY][counter - FIGURE_SHARED_LOAD_WAVEFRONTS].pieces;
    const Traffic *global = &traffic[GLOBAL_MEMORY][counter / 2];
    return counter % 2 ? global->pieces : global->requests;
}

const LaunchProfile *longest_launch(const ProfiledRun *run, const ProfiledWork *work) {
    const LaunchProfile *launches = launches_of(run, work), *longest = launches;
    for (uint32_t i = 1; i < work->launch_count; i++)
        if (launches[i].estimate.nanoseconds > longest->estimate.nanoseconds)
            longest = &launches[i];
    return longest;
}

static void add_launch(Figures *figures, const LaunchProfile *launch) {
    uint64_t *counts = figures->counts;
    if (launch->estimate.has_stalled) figures->outcome = RUN_HAS_STALLED;
    for (Figure counter = 0; counter < COUNTER_COUNT; counter++)
        counts[counter] += counter_of(launch->traffic, counter);
    for (const LineProfile *line = launch->lines; line < launch->lines + launch->line_count;
         line++) {
        counts[FIGURE_BUSIEST_ADDRESS] = MAX(counts[FIGURE_BUSIEST_ADDRESS], line->busiest_address);
        counts[FIGURE_FAILED_CAS] += line->failed_cas;
    }
}

Figures figures_of(const ProfiledRun *run, const char *input) {
    for (uint32_t k = 0; k < run->works.count; k++) {
        const ProfiledWork *work = &run->works.items[k];
        if (input && !(work->input && equals(work->input, input))) continue;
        Figures figures = {work->is_wrong ? RUN_IS_WRONG : RUN_HAS_ENDED,
                           (uint64_t)work->nanoseconds,
                           longest_launch(run, work)->estimate.bottleneck,
                           {0}};
        for (uint32_t i = 0; i < work->launch_count; i++)
            add_launch(&figures, &launches_of(run, work)[i]);
        return figures;
    }
    return (Figures){.outcome = RUN_WAS_STOPPED};
}

void figures_append_header(Text *csv) {
    text_append(csv, "version,input,outcome,bottleneck,estimated_nanoseconds");
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        text_printf(csv, ",%s", figure_name(figure));
    text_append_char(csv, '\n');
}

void figures_append_row(Text *csv, const char *version, const char *input, const Figures *figures) {
    text_printf(csv, "%s,", version);
    csv_append_cell(csv, input, ',');
    text_printf(csv, ",%s,%s,%" PRIu64, outcome_name(figures->outcome),
                resource_name(figures->bottleneck), figures->nanoseconds);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        text_printf(csv, ",%" PRIu64, figures->counts[figure]);
    text_append_char(csv, '\n');
}

static Figures read_row(const char *const *cells) {
    Figures figures = {0};
    bool is_read = parse_unsigned(cells[CELL_TIME], &figures.nanoseconds);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        is_read &= parse_unsigned(cells[FIRST_COUNT + figure], &figures.counts[figure]);
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (equals(cells[CELL_BOTTLENECK], resource_name(resource))) figures.bottleneck = resource;
    for (RunOutcome outcome = 0; is_read && outcome < RUN_OUTCOME_COUNT; outcome++)
        if (equals(cells[CELL_OUTCOME], outcome_name(outcome))) figures.outcome = outcome;
    return figures;
}

Figures figures_find(const char *csv, const char *version, const char *input) {
    CsvTable table = {0};
    Text error = {0};
    Figures figures = {0};
    const bool is_read = csv_table_read(&table, csv, &error);
    for (uint32_t i = 0; is_read && i < table.rows.count; i++) {
        const CsvRow *row = &table.rows.items[i];
        if (row->cells.count == FIRST_COUNT + FIGURE_COUNT &&
            equals(row->cells.items[CELL_VERSION], version) &&
            equals(row->cells.items[CELL_INPUT], input))
            figures = read_row(row->cells.items);
    }
    csv_table_free(&table);
    text_free(&error);
    return figures;
}
