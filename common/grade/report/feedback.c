#include "grade/report/feedback.h"

#include <jansson.h>
#include <stdlib.h>

#include "grade/report/page.h"
#include "grade/support/escape.h"

static const char *const item_words[] = {"pass", "fail", "review"};
static const char review_notice[] =
    "A lab marked \"review\" could not be judged automatically. That is not a zero: it is for your "
    "instructor to mark.";

static PointsText item_earned(const LabMark *mark, uint32_t item) {
    const ItemStanding state = mark->outcome.items[item].state;
    if (state == ITEM_UNJUDGED) return (PointsText){"?"};
    return points_text(state == ITEM_PASSED ? item_points(mark, item) : 0);
}

/** An item's message, unless it adds nothing to the lab's remark. */
static const char *item_message(const LabMark *mark, uint32_t item) {
    const ItemOutcome *outcome = &mark->outcome.items[item];
    return outcome->state == ITEM_PASSED || equals(outcome->message, mark->remark)
               ? ""
               : outcome->message;
}

static bool shows_report(const LabMark *mark) {
    return mark->outcome.items && *mark->outcome.report &&
           (mark->standing != LAB_GRADED || mark->outcome.findings.count ||
            mark->earned < mark->possible);
}

static void append_labelled(Text *text, const char *label, const char *string) {
    if (!*string) return;
    text_append(text, label);
    append_line(text, string);
    text_append_char(text, '\n');
}

static void lab_as_text(const LabMark *mark, Text *text) {
    if (mark->answer->upload) append_labelled(text, "File: ", mark->answer->upload->path);
    append_labelled(text, mark->standing == LAB_REVIEW ? "Needs review: " : "Note: ", mark->remark);
    for (uint32_t i = 0; mark->outcome.items && i < mark->lab->rubric.count; i++) {
        const RubricRow *row = &mark->lab->rubric.items[i];
        text_printf(text, "  %-6s %5s / %-5s %s: %s\n", item_words[mark->outcome.items[i].state],
                    item_earned(mark, i).text, points_text(item_points(mark, i)).text, row->name,
                    row->summary);
        append_labelled(text, "                       ", item_message(mark, i));
    }
    if (shows_report(mark)) text_printf(text, "\n%s", mark->outcome.report);
}

/** What besides the labs' marks makes the total, a sentence each. Free `items`. */
static Strings total_remarks(const Sheet *sheet) {
    Strings remarks = {0};
    if (sheet->under_review)
        PUSH(remarks, sheet->waits_for_a_lab ? review_notice
                                             : "Your instructor has yet to settle the total.");
    if (sheet->has_total_override) PUSH(remarks, "Your instructor set the total.");
    Strings dropped = {0};
    for (const LabMark *mark = sheet->labs; mark < sheet->labs + sheet->lab_count; mark++)
        if (!mark->counts) PUSH(dropped, mark->lab->name);
    if (dropped.count)
        PUSH(remarks,
             keep("The best %u of these labs count%s, which leaves out %s.",
                  sheet->lab_count - dropped.count,
                  sheet->lab_count - dropped.count == 1 ? "s" : "", strings_join(&dropped, ", ")));
    free(dropped.items);
    if (sheet->written)
        PUSH(remarks,
             keep("Points for the written answers: %s.", points_text(sheet->written->amount).text));
    if (sheet->days_late)
        PUSH(remarks, keep("Handed in late, by up to %u day%s.", sheet->days_late,
                           plural(sheet->days_late)));
    else if (sheet->late)
        PUSH(remarks, "Handed in late.");
    if (sheet->penalty)
        PUSH(remarks, keep("Points taken off for that: %s.", points_text(sheet->penalty).text));
    return remarks;
}

static void notes_as_text(const Sheet *sheet, Text *text) {
    const Strings remarks = total_remarks(sheet);
    for (uint32_t i = 0; i < remarks.count; i++) append_labelled(text, "", remarks.items[i]);
    free(remarks.items);
    for (uint32_t i = 0; i < sheet->student->notes.count; i++)
        append_labelled(text, "Note: ", sheet->student->notes.items[i]);
}

static void remarks_as_paragraphs(const Sheet *sheet, Text *html) {
    const Strings remarks = total_remarks(sheet);
    for (uint32_t i = 0; i < remarks.count; i++)
        markup_printf(html,
                      i == 0 && sheet->under_review ? "<p class=\"review\">%s</p>" : "<p>%s</p>",
                      remarks.items[i]);
    free(remarks.items);
}

void feedback_as_comment(const Sheet *sheet, Text *html) {
    markup_printf(html, "<p>Total: %s / %s</p>", sheet_total_text(sheet).text,
                  points_text(sheet->possible).text);
    remarks_as_paragraphs(sheet, html);
    for (const LabMark *mark = sheet->labs; mark < sheet->labs + sheet->lab_count; mark++) {
        markup_printf(html, "<p>%s: %s / %s%s%s", mark->lab->name, lab_mark_text(mark).text,
                      points_text(mark->possible).text, *mark->remark ? ": " : "", mark->remark);
        for (uint32_t i = 0; mark->standing == LAB_GRADED && i < mark->lab->rubric.count; i++)
            if (mark->outcome.items[i].state == ITEM_FAILED)
                markup_printf(html, "<br>Failed %s: %s", mark->lab->rubric.items[i].name,
                              item_message(mark, i));
        text_append(html, "</p>");
    }
}

void feedback_as_text(const Sheet *sheet, const Course *course, Text *text) {
    append_labelled(text, "", course->title);
    append_labelled(text, "Feedback for ", sheet->student->label);
    text_printf(text, "Total: %s / %s\n", sheet_total_text(sheet).text,
                points_text(sheet->possible).text);
    notes_as_text(sheet, text);
    for (const LabMark *mark = sheet->labs; mark < sheet->labs + sheet->lab_count; mark++) {
        text_printf(text, "\n== %s: %s / %s\n", mark->lab->name, lab_mark_text(mark).text,
                    points_text(mark->possible).text);
        lab_as_text(mark, text);
    }
}

static void items_as_table(const LabMark *mark, Text *page) {
    text_append(page, "<table>\n");
    for (uint32_t i = 0; i < mark->lab->rubric.count; i++) {
        const RubricRow *row = &mark->lab->rubric.items[i];
        const char *word = item_words[mark->outcome.items[i].state];
        markup_printf(page,
                      "<tr><td class=\"result %s\">%s</td><td><b>%s</b>: %s"
                      "<div class=\"soft\">%s</div></td><td class=\"number\">%s / %s</td></tr>\n",
                      word, word, row->name, row->summary, item_message(mark, i),
                      item_earned(mark, i).text, points_text(item_points(mark, i)).text);
    }
    text_append(page, "</table>\n");
}

static void lab_as_section(const LabMark *mark, Text *page) {
    const char *standing = standing_name(mark->standing);
    markup_printf(page,
                  "<section id=\"lab-%s\">\n<h3><span class=\"mark %s\">%s / %s</span>%s</h3>\n",
                  mark->lab->number, standing, lab_mark_text(mark).text,
                  points_text(mark->possible).text, mark->lab->name);
    if (mark->answer->upload)
        markup_printf(page, "<p class=\"soft\">File: <code>%s</code></p>\n",
                      mark->answer->upload->path);
    if (*mark->remark)
        markup_printf(page, "<p class=\"%s\">%s: %s</p>\n", standing,
                      mark->standing == LAB_REVIEW ? "Needs review" : "Note", mark->remark);
    if (mark->outcome.items) items_as_table(mark, page);
    if (shows_report(mark)) markup_printf(page, "<pre>%s</pre>\n", mark->outcome.report);
    text_append(page, "</section>\n");
}

void feedback_as_page(const Sheet *sheet, const Course *course, Text *page) {
    page_begin(page, sheet->student->label, course->title);
    markup_printf(page, "<h2>Total: %s / %s</h2>\n", sheet_total_text(sheet).text,
                  points_text(sheet->possible).text);
    remarks_as_paragraphs(sheet, page);
    for (uint32_t i = 0; i < sheet->student->notes.count; i++)
        markup_printf(page, "<p>Note: %s</p>\n", sheet->student->notes.items[i]);
    for (uint32_t i = 0; i < sheet->lab_count; i++) lab_as_section(&sheet->labs[i], page);
    page_end(page);
}

static double as_number(Points points) {
    return (double)points / ONE_POINT;
}

static json_t *lab_as_test(const LabMark *mark) {
    const bool review = mark->standing == LAB_REVIEW;
    Text output = {0};
    lab_as_text(mark, &output);
    json_t *test =
        json_pack("{ss ss ss ss ss sf}", "name",
                  keep("%s%s", mark->lab->name, review ? " (NEEDS REVIEW)" : ""), "number",
                  mark->lab->number, "output", text_string(&output), "output_format", "text",
                  "visibility", "visible", "max_score", as_number(mark->possible));
    text_free(&output);
    if (review) {
        json_object_set_new(test, "tags", json_pack("[s]", "review"));
    } else {
        json_object_set_new(test, "score", json_real(as_number(mark->earned)));
        json_object_set_new(test, "status",
                            json_string(mark->earned == mark->possible ? "passed" : "failed"));
    }
    return test;
}

void feedback_for_gradescope(const Sheet *sheet, Text *json) {
    json_t *tests = json_array();
    for (uint32_t i = 0; i < sheet->lab_count; i++)
        json_array_append_new(tests, lab_as_test(&sheet->labs[i]));
    Text output = {0};
    // Gradescope has no way to hold a score back.
    if (sheet->under_review)
        text_append(&output, "NEEDS REVIEW: this score is provisional. Ask for a regrade.\n");
    notes_as_text(sheet, &output);
    json_t *results =
        json_pack("{sf ss ss ss s{sb} so}", "score", as_number(sheet->earned), "output",
                  text_string(&output), "output_format", "text", "stdout_visibility", "hidden",
                  "extra_data", "needs_review", sheet->under_review, "tests", tests);
    char *encoded = json_dumps(results, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    if (!encoded) stop("cannot encode the results for Gradescope");
    text_printf(json, "%s\n", encoded);
    free(encoded);
    json_decref(results);
    text_free(&output);
}
