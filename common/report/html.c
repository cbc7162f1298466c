/** @file
 * The page that shows the findings and the game. The user's text goes into it only as JSON, which
 * the page's script (in html/) sets as text and never as markup.
 */
#include <stdlib.h>
#include <string.h>

#include "report/game.h"
#include "report/html/assets.h"
#include "report/page.h"
#include "report/report.h"

enum { MOST_OUTPUT_BYTES = 1 << 16, MOST_PAGE_BYTES = 1000000 };

static void put_sources(JsonWriter *json, const Result *result) {
    SourcePaths paths = {0};
    if (result->file) PUSH(paths, result->file);
    page_add_path(&paths, result->refusal.file);
    page_add_path(&paths, result->game.file);
    for (uint32_t i = 0; i < result->findings.count; i++)
        for (uint32_t k = 0; k < result->findings.items[i].places.count; k++)
            page_add_path(&paths, result->findings.items[i].places.items[k].file);
    page_put_sources(json, &paths);
    free(paths.items);
}

static void put_array(JsonWriter *json, const HeatArray *array) {
    json_begin_object(json, NULL);
    json_put_string(json, "name", array->name);
    json_put_bool(json, "shared", array->is_shared);
    json_put_unsigned(json, "length", array->length);
    json_put_unsigned(json, "atomics", array->atomics);
    json_put_unsigned(json, "hit", array->elements_hit);
    json_put_unsigned(json, "hottest", array->hottest_element);
    json_put_unsigned(json, "perCell", array->elements_per_cell);
    json_begin_array(json, "cells");
    for (uint32_t i = 0; i < array->cells.count; i++)
        json_put_unsigned(json, NULL, array->cells.items[i]);
    json_end_array(json);
    json_end_object(json);
}

static void put_heat(JsonWriter *json, const Heat *heat) {
    json_begin_object(json, "heat");
    json_put_string(json, "schedule", heat->schedule);
    json_begin_array(json, "launches");
    for (uint32_t i = 0; i < heat->launches.count; i++) {
        const HeatMap *map = &heat->launches.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "kernel", map->kernel);
        json_put_string(json, "label", map->label);
        json_put_unsigned(json, "blocks", map->blocks);
        json_put_unsigned(json, "atomics", map->atomics);
        json_put_unsigned(json, "arraysLeftOut", map->arrays_left_out);
        json_begin_array(json, "arrays");
        for (uint32_t k = 0; k < map->arrays.count; k++) put_array(json, &map->arrays.items[k]);
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

/** What the page shows beyond the JSON report. */
static void put_extras(const Result *result, Text *text) {
    JsonWriter json = {.text = text};
    json_begin_object(&json, NULL);
    put_sources(&json, result);
    put_heat(&json, &result->heat);
    char *output = format_string("%.*s", MOST_OUTPUT_BYTES, text_string(&result->output));
    json_put_string(&json, "output", output);
    json_put_bool(&json, "outputIsCut", result->output.length > strlen(output));
    json_put_string(&json, "outputSource", result->output_source);
    free(output);
    json_end_object(&json);
}

static void append_json(Text *text, const Result *result,
                        void (*render)(const Result *result, Text *text)) {
    Text json = {0};
    render(result, &json);
    page_append_json(text, text_string(&json));
    text_free(&json);
}

void report_as_html(const Result *result, Text *text) {
    const size_t start = text->length;
    const char *frame = page_copy_up_to(text, (const char *)html_frame, "{{style}}");
    text_append(text, (const char *)html_style);
    frame = page_copy_up_to(text, frame, "{{report}}");
    append_json(text, result, report_as_json);
    frame = page_copy_up_to(text, frame, "{{extras}}");
    append_json(text, result, put_extras);
    frame = page_copy_up_to(text, frame, "{{game}}");
    const size_t others = text->length - start + strlen(frame) + strlen((const char *)html_script);
    game_append_json(text, &result->game, MOST_PAGE_BYTES - MIN(others, MOST_PAGE_BYTES));
    frame = page_copy_up_to(text, frame, "{{script}}");
    text_append(text, (const char *)html_script);
    text_append(text, frame);
}
