/** @file
 * The pure parts of lab-grade: names, times, escaping and points.
 */
#include <stdlib.h>

#include "../unit/unit.h"
#include "base/memory.h"
#include "grade/intake/submission_name.h"
#include "grade/support/escape.h"
#include "grade/support/points.h"
#include "grade/support/timestamp.h"

#define PART(part) (int)(part).length, (part).length ? (part).start : ""

static void test_submission_names(void) {
    // Each gives "layout|student|id|file|sequence|late".
    static const char *const cases[][2] = {
        {"doejane_81_990_lost_update.cu", "1|doejane|81|lost_update.cu|990|0"},
        {"doejane_LATE_81_990_lost_update-1.cu", "1|doejane|81|lost_update-1.cu|990|1"},
        {"doejane_late_81_990_a.cu", "1|doejane|81|a.cu|990|1"},
        {"van_der_berg_81_990_00_lost.cu", "1|van_der_berg|81|00_lost.cu|990|0"},
        {"doejane_4410_99021_2026_01_a.cu", "1|doejane|4410|2026_01_a.cu|99021|0"},
        {"doejane_81_990_000_0", "1|doejane|81|000_0|990|0"},
        {"王芳_7_12_作业.cu", "1|王芳|7|作业.cu|12|0"},
        {"_7_12_a.cu", "1||7|a.cu|12|0"},
        {"doejane_81_text.html", "1|doejane|81|text.html|0|0"},
        {"anon_Xy12z_990_a.cu", "1|anon|Xy12z|a.cu|990|0"},
        {"LATE_anon_12345_990_a.cu", "1|anon|12345|a.cu|990|1"},
        {"anon_LATE_81_990_a.cu", "1|anon|81|a.cu|990|1"},
        {"Jane Doe_55_assignsubmission_file_", "2|Jane Doe|55||0|0"},
        {"Jane Doe_55_assignsubmission_file", "2|Jane Doe|55||0|0"},
        {"Jane Doe_55_assignsubmission_file_lost_update.cu", "2|Jane Doe|55|lost_update.cu|0|0"},
        {"Jane Doe_55_assignsubmission_onlinetext", "2|Jane Doe|55||0|0"},
        {"Default group_assignsubmission_file", "2|Default group|||0|0"},
        {"submission_123", "3|submission_123|123||123|0"},
        // A file's own name cannot make it someone else's.
        {"Jane Doe_55_assignsubmission_file_x_81_990_a.cu", "2|Jane Doe|55|x_81_990_a.cu|0|0"},
        {"doejane_81_990_Al_55_assignsubmission_file",
         "1|doejane|81|Al_55_assignsubmission_file|990|0"},
        {"doejane_81_990_LATE_roeal_82_991_a.cu", "1|doejane|81|LATE_roeal_82_991_a.cu|990|0"},
        {"doejane_81_990_assignsubmission_file", "1|doejane|81|assignsubmission_file|990|0"},
        {"Default group_assignsubmission_file_x_1_2_a", "2|Default group||x_1_2_a|0|0"},
        {"submission_metadata.yml", "0|submission_metadata.yml|||0|0"},
        {"doejane_81_990_", "0|doejane_81_990_|||0|0"},
        {"a_1_99999999999999999999_b", "0|a_1_99999999999999999999_b|||0|0"},
        {"", "0||||0|0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const SubmissionName name = submission_name_parse(cases[i][0]);
        char *found =
            format_string("%d|%.*s|%.*s|%.*s|%" PRIu64 "|%d", name.layout, PART(name.student),
                          PART(name.id), PART(name.file), name.sequence, name.late);
        EXPECT_STRING(found, cases[i][1]);
        free(found);
    }
}

static void test_timed_names(void) {
    // Each gives "student|id|file|time".
    static const struct {
        Layout layout;
        const char *name;
        const char *parts;
    } cases[] = {
        {LAYOUT_BLACKBOARD, "Lab 1_ada_attempt_1970-01-02-00-00-01_a.cu", "Lab 1_ada||a.cu|86401"},
        {LAYOUT_BLACKBOARD, "Lab_ada_poging_1970-01-02-00-00-01.txt", "Lab_ada|||86401"},
        {LAYOUT_BLACKBOARD, "L_ada_attempt_1970-01-02-00-00-01_L_bo_attempt_1970-01-03-00-00-01_a",
         "L_ada||L_bo_attempt_1970-01-03-00-00-01_a|86401"},
        {LAYOUT_BLACKBOARD, "ada_1970-01-02-00-00-01_a.cu", ""},
        {LAYOUT_BLACKBOARD, "Lab_ada_attempt_1970-13-02-00-00-01_a.cu", ""},
        {LAYOUT_BRIGHTSPACE, "1-2 - Al Roe - Jan 2, 1970 1201 AM", "Al Roe|1||86460"},
        {LAYOUT_BRIGHTSPACE, "1-2 - Al Roe - Jan 1, 1970 1201\u202FPM - a - b.cu",
         "Al Roe|1|a - b.cu|43260"},
        {LAYOUT_BRIGHTSPACE, "1-2 - N1 - Al Roe- 1 January 1970 13_00", "N1 - Al Roe|1||46800"},
        {LAYOUT_BRIGHTSPACE, "1-2 - Al - 1-2-1970 100", "Al - 1-2-1970 100|1||0"},
        {LAYOUT_BRIGHTSPACE, "2026-27 - spring", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SubmissionName name;
        char *found = submission_name_read(cases[i].name, cases[i].layout, &name)
                          ? format_string("%.*s|%.*s|%.*s|%" PRIu64, PART(name.student),
                                          PART(name.id), PART(name.file), name.sequence)
                          : copy_string("");
        EXPECT_STRING(found, cases[i].parts);
        free(found);
    }
}

static void test_timestamps(void) {
    static const char *const readable[][2] = {
        {"1970-01-01", "86399|0|0"},
        {"1970-01-01 0:01", "119|0|0"},
        {"1970-01-02T00:00:01Z", "86401|1|0"},
        {"1970-01-01 00:01:00.000000000 -05:30", "60|1|-19800"},
        {"1970-01-01 +0100", "86399|1|3600"}};
    static const char *const refused[] = {"",
                                          "01/02/2027",
                                          "2027-02-29",
                                          "2027-02-01 24:00",
                                          "2027-02-01 11:59 PM",
                                          "2027-02-01 23:59 EST"};
    Timestamp time;
    for (size_t i = 0; i < COUNT_OF(readable); i++) {
        if (!EXPECT(timestamp_parse(readable[i][0], &time))) continue;
        char *found = format_string("%" PRId64 "|%d|%d", time.clock, time.has_offset, time.offset);
        EXPECT_STRING(found, readable[i][1]);
        free(found);
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++) EXPECT(!timestamp_parse(refused[i], &time));
}

static void test_file_names(void) {
    static const char *const cases[][2] = {
        {"lost_update.cu", "lost_update|.cu|0"},
        {"lost_update-2.cu", "lost_update|.cu|2"},
        {"lost_update (3).CU", "lost_update|.CU|3"},
        {"lost_update(1)-2.cu", "lost_update|.cu|2"},
        {"sum-0a1b2c3d-0000-4000-8000-00000000abcd.cu", "sum|.cu|0"},
        {"lab-2026.cu", "lab-2026|.cu|0"},
        {"-1.cu", "-1|.cu|0"},
        {".starter", ".starter||0"},
        {"", "||0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const FileName name = file_name_parse(cases[i][0]);
        char *found =
            format_string("%.*s|%.*s|%" PRIu64, PART(name.stem), PART(name.extension), name.copy);
        EXPECT_STRING(found, cases[i][1]);
        free(found);
    }
}

static void test_escaping(void) {
    static const char *const cells[][2] = {
        {"=1+1", "'=1+1"},    {"+1", "'+1"},   {"@SUM(A1)", "'@SUM(A1)"},
        {"-2+3", "'-2+3"},    {" =1", "' =1"}, {"\t=1", "\"'\t=1\""},
        {"-2.5", "-2.5"},     {"-", "-"},      {"Doe, \"J\"", "\"Doe, \"\"J\"\"\""},
        {"a;=1", "\"a;=1\""}, {"", ""},
    };
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        text_clear(&text);
        append_cell(&text, cells[i][0], ',');
        EXPECT_STRING(text_string(&text), cells[i][1]);
    }
    text_clear(&text);
    markup_printf(&text, "<p title=\"%s\">%u%%</p>", "<\"&'\x1B\xFF>", 5U);
    EXPECT_STRING(text.data, "<p title=\"&lt;&quot;&amp;&#39;\uFFFD\uFFFD&gt;\">5%</p>");
    text_clear(&text);
    append_file_name(&text, "../Zoë $(x)#.");
    EXPECT_STRING(text.data, "_._Zoë___x__.");
    text_free(&text);
}

static void test_points(void) {
    static const char *const readable[][2] = {{"10", "10"},       {"7.5", "7.5"},
                                              {"7,50", "7.5"},    {"0.05", "0.05"},
                                              {"10.00000", "10"}, {"100.", "100"}};
    static const char *const refused[] = {"", "-1", "1,000", "1.234", "1e3", "ten", "99999999999"};
    Points points = 0;
    for (size_t i = 0; i < COUNT_OF(readable); i++)
        if (EXPECT(points_parse(readable[i][0], &points)))
            EXPECT_STRING(points_text(points).text, readable[i][1]);
    for (size_t i = 0; i < COUNT_OF(refused); i++) EXPECT(!points_parse(refused[i], &points));
    EXPECT_EQUAL(points_share(1000, 2, 3), 667);
    EXPECT_EQUAL(points_share(1000, 0, 0), 0);
}

int main(void) {
    test_submission_names();
    test_timed_names();
    test_timestamps();
    test_file_names();
    test_escaping();
    test_points();
    return unit_finish();
}
