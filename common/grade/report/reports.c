#include "grade/report/reports.h"

#include <stdlib.h>

#include "grade/report/class_page.h"
#include "grade/report/feedback.h"
#include "grade/report/feedback_zip.h"
#include "grade/report/junit.h"
#include "grade/report/sources.h"
#include "grade/support/escape.h"

enum { MOST_LINES_SHOWN = 10 };

/** The lines of problems.txt, by urgency. */
typedef struct {
    Text reviews;
    Text missing;
    Text notes;
    uint32_t review_count;
    uint32_t missing_count;
    uint32_t note_count;
} Problems;

static void add_line(Text *lines, uint32_t *count, const char *format, ...) PRINTF_LIKE(3, 4);

static void add_line(Text *lines, uint32_t *count, const char *format, ...) {
    Text line = {0};
    TEXT_PRINTF_REST(&line, format);
    append_line(lines, text_string(&line));
    text_append_char(lines, '\n');
    text_free(&line);
    ++*count;
}

static void add_problems(Problems *problems, const Sheet *sheet, const Strings *reviews) {
    const Student *student = sheet->student;
    for (uint32_t i = 0; i < reviews->count; i++)
        add_line(&problems->reviews, &problems->review_count, "review: %s%s", student->label,
                 reviews->items[i]);
    for (const LabMark *mark = sheet->labs; mark < sheet->labs + sheet->lab_count; mark++)
        if (mark->standing == LAB_MISSING && mark->counts)
            add_line(&problems->missing, &problems->missing_count, "missing: %s, lab %s",
                     student->label, mark->lab->number);
    if (!sheet->under_review && sheet->earned > sheet->possible)
        add_line(&problems->notes, &problems->note_count, "note: %s: has extra credit, %s of %s",
                 student->label, points_text(sheet->earned).text,
                 points_text(sheet->possible).text);
    for (uint32_t i = 0; i < student->notes.count; i++)
        add_line(&problems->notes, &problems->note_count, "note: %s: %s", student->label,
                 student->notes.items[i]);
}

static void add_header(Text *csv, const Course *course) {
    text_append(csv, "student");
    for (uint32_t i = 0; i < course->labs.count; i++) {
        text_append_char(csv, ',');
        append_cell(csv, course->labs.items[i].lab->name, ',');
    }
    text_printf(csv, ",total,max,id,late%s%s\n", course->assignment.written ? ",written" : "",
                has_late_rule(&course->assignment) ? ",penalty" : "");
}

static void add_row(Text *csv, const Sheet *sheet, const Assignment *assignment) {
    append_cell(csv, sheet->student->label, ',');
    for (uint32_t i = 0; i < sheet->lab_count; i++)
        text_printf(csv, ",%s", lab_mark_text(&sheet->labs[i]).text);
    text_printf(csv, ",%s,%s,", sheet_total_text(sheet).text, points_text(sheet->possible).text);
    append_cell(csv, sheet->student->id, ',');
    text_printf(csv, ",%s", sheet->late ? "late" : "");
    if (assignment->written)
        text_printf(csv, ",%s",
                    sheet->written ? points_text(sheet->written->amount).text : "review");
    if (has_late_rule(assignment)) text_printf(csv, ",%s", points_text(sheet->penalty).text);
    text_append_char(csv, '\n');
}

static void write_and_clear(const char *path, Text *text) {
    write_or_stop(path, text->data, text->length);
    text_clear(text);
}

static void write_feedback(const Grading *grading, const Sheet *sheet, bool single_student) {
    const char *name = sheet->student->file_name;
    Text text = {0};
    feedback_as_text(sheet, &grading->course, &text);
    if (single_student) printf("\n%s\n", text.data);
    write_and_clear(keep("%s/feedback/%s.txt", grading->out, name), &text);
    feedback_as_page(sheet, &grading->course, &text);
    write_and_clear(keep("%s/feedback/%s.html", grading->out, name), &text);
    if (single_student) {
        feedback_for_gradescope(sheet, &text);
        write_and_clear(keep("%s/results.json", grading->out), &text);
    }
    text_free(&text);
}

static void show_first_lines(const Text *lines) {
    uint32_t shown = 0;
    const char *end = text_string(lines);
    for (; *end && shown < MOST_LINES_SHOWN; end++) shown += *end == '\n';
    printf("%.*s%s", (int)(end - text_string(lines)), text_string(lines), *end ? "...\n" : "");
}

static void write_problems(const Grading *grading, Problems *problems) {
    const Strings *notes = &grading->roster.notes;
    Text all = {0};
    text_append(&all, text_string(&problems->reviews));
    for (uint32_t i = 0; i < notes->count; i++)
        add_line(&all, &problems->note_count, "note: %s", notes->items[i]);
    text_printf(&all, "%s%s", text_string(&problems->notes), text_string(&problems->missing));
    show_first_lines(&all);
    write_and_clear(keep("%s/problems.txt", grading->out), &all);
    printf("%u for review, %u missing, %u note%s: %s/problems.txt\n", problems->review_count,
           problems->missing_count, problems->note_count, plural(problems->note_count),
           grading->out);
    text_free(&all);
    text_free(&problems->reviews);
    text_free(&problems->missing);
    text_free(&problems->notes);
}

static void write_gradebook(Grading *grading, const Gradebook *gradebook) {
    const char *path = keep("%s/gradebook.csv", grading->out);
    if (!gradebook) {
        if (is_file(path))
            PUSH(grading->roster.notes,
                 "gradebook.csv is from an earlier run; add --gradebook to renew it");
        return;
    }
    gradebook_write(gradebook, grading, path);
    Text column = {0};
    append_line(&column, table_cell(&gradebook->table, 0, gradebook->grade_column));
    printf("Gradebook: %u mark%s entered under \"%s\" in %s%s\n", gradebook->entered,
           plural(gradebook->entered), text_string(&column), path,
           gradebook->unchanged ? keep("; %u there already", gradebook->unchanged) : "");
    text_free(&column);
}

void reports_write(Grading *grading, const ReportSettings *settings) {
    Roster *roster = &grading->roster;
    Gradebook *gradebook = settings->gradebook;
    grading->ledger = ledger_open(grading->out);
    sources_write(grading);
    ClassPage *page = class_page_create(grading);
    Draft junit = draft_open(keep("%s/junit.xml", grading->out));
    FeedbackZip zip = feedback_zip_open(grading, gradebook && gradebook->system == LAYOUT_MOODLE);
    Problems problems = {0};
    Text csv = {0};
    Text xml = {0};
    add_header(&csv, &grading->course);
    junit_begin(&xml, &grading->course);
    for (uint32_t i = 0; i < roster->students.count; i++) {
        Sheet sheet = sheet_make(grading, &roster->students.items[i]);
        if (gradebook) gradebook_enter(gradebook, grading, &sheet, settings->replaces_marks);
        const Strings reviews = sheet_reviews(&sheet);
        add_row(&csv, &sheet, &grading->course.assignment);
        add_problems(&problems, &sheet, &reviews);
        class_page_add(page, &sheet, &reviews);
        junit_add(&xml, &sheet);
        draft_flush(&junit, &xml);
        write_feedback(grading, &sheet, settings->single_student);
        feedback_zip_add(&zip, &sheet);
        free(reviews.items);
        sheet_free(&sheet);
    }
    junit_end(&xml);
    draft_flush(&junit, &xml);
    draft_finish(&junit);
    // Before the gradebook, so that no mark of ours can be imported and then look like another's.
    ledger_save(&grading->ledger);
    write_and_clear(keep("%s/grades.csv", grading->out), &csv);
    write_gradebook(grading, gradebook);
    feedback_zip_finish(&zip, &roster->notes);
    class_page_finish(page, &roster->notes, keep("%s/index.html", grading->out));
    write_problems(grading, &problems);
    printf("Marks: %s/grades.csv\nClass page: %s/index.html\n", grading->out, grading->out);
    text_free(&csv);
    text_free(&xml);
}
