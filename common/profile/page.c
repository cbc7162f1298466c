/** @file
 * The profile as a web page. The user's text goes into it only as JSON, which
 * report/html/profile.js sets as text.
 */
#include <stdlib.h>

#include "profile/advice.h"
#include "profile/json.h"
#include "report/html/assets.h"
#include "report/page.h"
#include "report/report.h"

enum { MOST_LAUNCHES = 24 };

static void put_words(JsonWriter *json, const char *key, Text *words) {
    json_put_string(json, key, text_string(words));
    text_free(words);
}

static void put_group(JsonWriter *json, const LaunchGroup *group, bool is_costliest) {
    Text words = {0};
    json_begin_object(json, NULL);
    append_launch(&words, group->launch);
    put_words(json, "name", &words);
    append_bottleneck(&words, &group->launch->estimate);
    put_words(json, "bottleneck", &words);
    json_put_unsigned(json, "count", group->count);
    json_put_bool(json, "costliest", is_costliest);
    put_launch_members(json, group->launch, true);
    json_end_object(json);
}

static void put_page_data(const ProfileReport *report, Text *text) {
    uint32_t left_out = 0;
    LaunchGroups groups = group_launches(report, MOST_LAUNCHES, &left_out);
    JsonWriter json = {.text = text};
    SourcePaths paths = {0};
    Text setting = {0};
    PUSH(paths, report->run->result.file);
    json_begin_object(&json, NULL);
    append_setting(&setting, report);
    put_words(&json, "setting", &setting);
    json_put_string(&json, "file", report->run->result.file);
    json_put_bool(&json, "stopped", result_verdict(&report->run->result) != VERDICT_PASS);
    json_put_unsigned(&json, "leftOut", left_out);
    put_columns(&json, report);
    json_begin_array(&json, "launches");
    for (uint32_t i = 0; i < groups.count; i++) {
        const LaunchProfile *launch = groups.items[i].launch;
        put_group(&json, &groups.items[i], launch == costliest_launch(&groups));
        for (uint32_t k = 0; k < launch->line_count; k++)
            page_add_path(&paths, launch->lines[k].file);
    }
    json_end_array(&json);
    page_put_sources(&json, &paths);
    json_end_object(&json);
    free(paths.items);
    free(groups.items);
}

void profile_as_html(const ProfileReport *report, Text *text) {
    if (!report->work) {
        report_as_html(&report->run->result, text);
        return;
    }
    Text data = {0};
    put_page_data(report, &data);
    const char *frame = page_copy_up_to(text, (const char *)profile_frame, "{{style}}");
    text_append(text, (const char *)profile_style);
    frame = page_copy_up_to(text, frame, "{{profile}}");
    page_append_json(text, text_string(&data));
    frame = page_copy_up_to(text, frame, "{{script}}");
    text_append(text, (const char *)profile_script);
    text_append(text, frame);
    text_free(&data);
}
