/** @file
 * The profile for programs to read. docs/formats.md lists its fields.
 */
#include "profile/json.h"

#include "profile/advice.h"
#include "report/report.h"

static void put_counters(JsonWriter *json,
                         const Traffic traffic[MEMORY_SPACE_COUNT][ACCESS_KIND_COUNT]) {
    json_begin_object(json, "counters");
    for (Figure counter = 0; counter < COUNTER_COUNT; counter++)
        json_put_unsigned(json, figure_name(counter), counter_of(traffic, counter));
    json_end_object(json);
}

static void put_sample(JsonWriter *json, const WarpSample *sample) {
    json_begin_object(json, "sample");
    json_put_string(json, "variable", sample->variable);
    json_put_unsigned(json, "size", sample->size);
    json_put_unsigned(json, "pieces", sample->pieces);
    json_put_unsigned(json, "fewest", sample->fewest);
    json_begin_array(json, "offsets");
    for (uint32_t lane = 0; lane < COUNT_OF(sample->offsets); lane++) {
        // A lane in another variable than the first lane's is left out.
        if (sample->lanes >> lane & 1 && sample->offsets[lane] <= UINT32_MAX)
            json_put_unsigned(json, NULL, sample->offsets[lane]);
        else
            json_put_string(json, NULL, NULL);
    }
    json_end_array(json);
    json_end_object(json);
}

static void put_access(JsonWriter *json, const LineProfile *line, MemorySpace space,
                       AccessKind kind, bool for_page) {
    static const char *const kinds[] = {"load", "store", "atomic"};
    const Traffic *traffic = &line->traffic[space][kind];
    if (!traffic->requests) return;
    json_begin_object(json, NULL);
    json_put_string(json, "space", space == SHARED_MEMORY ? "shared" : "global");
    json_put_string(json, "kind", kinds[kind]);
    json_put_unsigned(json, "requests", traffic->requests);
    json_put_unsigned(json, "lanes", traffic->lanes);
    json_put_unsigned(json, space == SHARED_MEMORY ? "wavefronts" : "sectors", traffic->pieces);
    json_put_unsigned(json, "fewest", traffic->fewest);
    json_put_unsigned(json, "bytes_used", traffic->bytes_used);
    if (for_page && line->costliest[space][kind]) put_sample(json, line->costliest[space][kind]);
    json_end_object(json);
}

static void put_line(JsonWriter *json, const LaunchProfile *launch, const LineProfile *line,
                     bool for_page) {
    json_begin_object(json, NULL);
    json_put_string(json, "file", line->file);
    json_put_unsigned(json, "line", line->line);
    put_counters(json, line->traffic);
    json_begin_array(json, "accesses");
    for (MemorySpace space = 0; space < MEMORY_SPACE_COUNT; space++)
        for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++)
            put_access(json, line, space, kind, for_page);
    json_end_array(json);
    json_put_unsigned(json, figure_name(FIGURE_BUSIEST_ADDRESS), line->busiest_address);
    json_put_unsigned(json, figure_name(FIGURE_FAILED_CAS), line->failed_cas);
    json_put_unsigned(json, "instructions", line->instructions);
    uint64_t lanes = line->lane_instructions, runs = line->instructions;
    for (MemorySpace space = 0; !line->instructions && space < MEMORY_SPACE_COUNT; space++) {
        for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
            lanes += line->traffic[space][kind].lanes;
            runs += line->traffic[space][kind].requests;
        }
    }
    json_put_number(json, "active_lanes", (double)lanes / (double)MAX(runs, 1));
    json_put_number(json, "share", share_of_time(launch, line));
    if (for_page) {
        Text remarks = {0};
        append_remarks(&remarks, line);
        json_put_string(json, "remarks", text_string(&remarks));
        text_free(&remarks);
    }
    json_end_object(json);
}

static void put_shape(JsonWriter *json, const char *key, const uint32_t size[3]) {
    json_begin_array(json, key);
    for (uint32_t axis = 0; axis < 3; axis++) json_put_unsigned(json, NULL, size[axis]);
    json_end_array(json);
}

static void put_estimate(JsonWriter *json, const Estimate *estimate) {
    json_begin_object(json, "estimate");
    json_put_string(json, "card", PROFILED_CARD);
    json_put_number(json, "microseconds",
                    estimate_between_events(estimate->nanoseconds, 1, 0, 0) / 1e3);
    json_put_string(json, "bottleneck", resource_name(estimate->bottleneck));
    json_put_bool(json, "rough", estimate->is_rough);
    json_put_bool(json, "stalled", estimate->has_stalled);
    json_begin_object(json, "busy");
    for (Resource resource = 0; resource < RESOURCE_LATENCY; resource++)
        json_put_number(json, resource_name(resource), estimate->busy[resource]);
    json_end_object(json);
    json_end_object(json);
}

void put_launch_members(JsonWriter *json, const LaunchProfile *launch, bool for_page) {
    json_put_string(json, "kernel", launch->kernel);
    put_shape(json, "grid", launch->grid);
    put_shape(json, "block", launch->block);
    put_counters(json, launch->traffic);
    put_estimate(json, &launch->estimate);
    Advice advice = advise(launch);
    json_begin_object(json, "advice");
    json_put_string(json, "file", advice.line ? advice.line->file : NULL);
    json_put_unsigned(json, "line", advice.line ? advice.line->line : 0);
    json_put_string(json, "message", text_string(&advice.words));
    json_end_object(json);
    text_free(&advice.words);
    json_begin_array(json, "lines");
    for (uint32_t i = 0; i < launch->line_count; i++)
        put_line(json, launch, &launch->lines[i], for_page);
    json_end_array(json);
}

void put_columns(JsonWriter *json, const ProfileReport *report) {
    if (!report->columns[COLUMN_YOURS].outcome) return;
    json_begin_object(json, "figures");
    for (FigureColumn column = 0; column < COLUMN_COUNT; column++) {
        const Figures *figures = &report->columns[column];
        if (figures->outcome == RUN_IS_UNKNOWN) continue;
        json_begin_object(json, column_name(column));
        json_put_string(json, "outcome", outcome_name(figures->outcome));
        if (figures->outcome != RUN_WAS_STOPPED) {
            json_put_number(json, "estimated_microseconds", (double)figures->nanoseconds / 1e3);
            json_put_string(json, "bottleneck", resource_name(figures->bottleneck));
            for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
                json_put_unsigned(json, figure_name(figure), figures->counts[figure]);
        }
        json_end_object(json);
    }
    json_end_object(json);
}

void profile_as_json(const ProfileReport *report, Text *text) {
    const ProfiledRun *run = report->run;
    JsonWriter json = {.text = text};
    json_begin_object(&json, NULL);
    report_put_members(&json, &run->result, result_verdict(&run->result) != VERDICT_PASS);
    if (report->work && report->work->input) json_put_string(&json, "input", report->work->input);
    if (run->scale) json_put_unsigned(&json, "sample_scale", run->scale);
    put_columns(&json, report);
    json_begin_array(&json, "profile");
    for (uint32_t i = 0; report->work && i < report->work->launch_count; i++) {
        json_begin_object(&json, NULL);
        put_launch_members(&json, &launches_of(run, report->work)[i], false);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}
