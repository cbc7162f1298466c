#include "grade/report/class_page.h"

#include <stdlib.h>
#include <string.h>

#include "grade/report/page.h"
#include "grade/support/escape.h"

enum { BANDS = 11, TALLEST_BAR = 72, FINDINGS_SHOWN = 5 };

typedef VECTOR(Points) Scores;

typedef struct {
    const char *kind;
    uint32_t students;
} FindingCount;

typedef struct {
    Scores scores; ///< Of those who attempted the lab and have a mark.
    uint32_t standings[LAB_STANDING_COUNT];
    uint32_t *passes; ///< For each rubric item.
    VECTOR(FindingCount) findings;
} LabTally;

struct ClassPage {
    const Grading *grading;
    LabTally *labs;
    Scores totals;
    Strings confinements;
    Text reviews;
    Text notes;
    Text rows;
};

ClassPage *class_page_create(const Grading *grading) {
    ClassPage *page = allocate(1, sizeof *page);
    page->grading = grading;
    page->labs = allocate(grading->course.labs.count, sizeof(LabTally));
    for (uint32_t i = 0; i < grading->course.labs.count; i++)
        page->labs[i].passes =
            allocate(grading->course.labs.items[i].lab->rubric.count, sizeof(uint32_t));
    return page;
}

static void count_finding(LabTally *tally, const char *kind) {
    for (uint32_t i = 0; i < tally->findings.count; i++) {
        if (!equals(tally->findings.items[i].kind, kind)) continue;
        tally->findings.items[i].students++;
        return;
    }
    PUSH(tally->findings, (FindingCount){keep("%s", kind), 1});
}

static void tally_lab(ClassPage *page, LabTally *tally, const LabMark *mark) {
    const RubricOutcome *outcome = &mark->outcome;
    tally->standings[mark->standing]++;
    if (mark->standing == LAB_GRADED || mark->standing == LAB_OVERRIDDEN)
        PUSH(tally->scores, mark->earned);
    for (uint32_t i = 0; mark->standing == LAB_GRADED && i < mark->lab->rubric.count; i++)
        tally->passes[i] += outcome->items[i].state == ITEM_PASSED;
    for (uint32_t i = 0; i < outcome->findings.count; i++)
        count_finding(tally, outcome->findings.items[i]);
    if (outcome->items && !strings_have(&page->confinements, outcome->confinement))
        PUSH(page->confinements, keep("%s", outcome->confinement));
}

static void append_link(Text *text, const Student *student) {
    markup_printf(text, "<a href=\"feedback/%s.html\"><bdi>%s</bdi></a>", student->file_name,
                  student->label);
}

void class_page_add(ClassPage *page, const Sheet *sheet, const Strings *reviews) {
    const Student *student = sheet->student;
    text_append(&page->rows, "<tr><td>");
    append_link(&page->rows, student);
    text_append(&page->rows, sheet->late ? " <span class=\"soft\">late</span></td>" : "</td>");
    for (uint32_t i = 0; i < sheet->lab_count; i++) {
        const LabMark *mark = &sheet->labs[i];
        tally_lab(page, &page->labs[i], mark);
        const char *standing = standing_name(mark->standing);
        const bool absent = mark->standing == LAB_MISSING || mark->standing == LAB_UNTOUCHED;
        markup_printf(&page->rows, "<td class=\"number %s\">%s</td>", standing,
                      absent ? standing : lab_mark_text(mark).text);
    }
    for (uint32_t i = 0; i < reviews->count; i++) {
        text_append(&page->reviews, "<li>");
        append_link(&page->reviews, student);
        markup_printf(&page->reviews, "%s</li>\n", reviews->items[i]);
    }
    markup_printf(&page->rows, "<td class=\"number%s\"><b>%s</b></td></tr>\n",
                  sheet->under_review ? " review" : "", sheet_total_text(sheet).text);
    if (!sheet->under_review) PUSH(page->totals, sheet->earned);
    for (uint32_t i = 0; i < student->notes.count; i++) {
        text_append(&page->notes, "<li>");
        append_link(&page->notes, student);
        markup_printf(&page->notes, ": %s</li>\n", student->notes.items[i]);
    }
}

static int compare_points(const void *a, const void *b) {
    return (*(const Points *)a > *(const Points *)b) - (*(const Points *)a < *(const Points *)b);
}

static void append_averages(Text *html, Scores *scores, Points possible) {
    const uint32_t count = scores->count;
    if (count == 0) {
        text_append(html, "No marks.");
        return;
    }
    qsort(scores->items, count, sizeof(Points), compare_points);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += scores->items[i];
    const Points median = (scores->items[(count - 1) / 2] + scores->items[count / 2] + 1) / 2;
    markup_printf(html, "%u marked: median %s, mean %s, of %s.", count, points_text(median).text,
                  points_text((Points)((sum + count / 2) / count)).text,
                  points_text(possible).text);
}

/** A bar for each tenth of the points, and one for full marks. */
static void append_spread(Text *html, const Scores *scores, Points possible) {
    uint32_t bands[BANDS] = {0};
    uint32_t fullest = 1;
    for (uint32_t i = 0; i < scores->count; i++) {
        const Points score = MIN(scores->items[i], possible); // Without any extra credit.
        const uint64_t band = possible ? (uint64_t)score * (BANDS - 1) / possible : 0;
        bands[band]++;
        fullest = MAX(fullest, bands[band]);
    }
    text_append(html, "<div><h4>Students by score, in percent</h4><div class=\"spread\">");
    for (uint32_t i = 0; i < BANDS; i++) {
        text_append(html, "<div>");
        if (bands[i])
            markup_printf(html, "%u<i style=\"height: %upx\"></i>", bands[i],
                          MAX(1U, bands[i] * TALLEST_BAR / fullest));
        markup_printf(html, "<span>%u</span></div>", i * 10);
    }
    text_append(html, "</div></div>\n");
}

static int compare_findings(const void *first, const void *second) {
    const FindingCount *a = first;
    const FindingCount *b = second;
    return a->students == b->students  ? strcmp(a->kind, b->kind)
           : a->students < b->students ? 1
                                       : -1;
}

static void append_findings(Text *html, LabTally *tally) {
    text_append(html, "<div><h4>Commonest findings, in students</h4>");
    if (tally->findings.count == 0) {
        text_append(html, "None.</div>\n");
        return;
    }
    qsort(tally->findings.items, tally->findings.count, sizeof(FindingCount), compare_findings);
    text_append(html, "<table>");
    for (uint32_t i = 0; i < tally->findings.count && i < FINDINGS_SHOWN; i++)
        markup_printf(html, "<tr><td>%s</td><td class=\"number\">%u</td></tr>",
                      tally->findings.items[i].kind, tally->findings.items[i].students);
    text_append(html, "</table></div>\n");
}

static void append_lab(Text *html, const CourseLab *entry, LabTally *tally) {
    const WorkbookLab *lab = entry->lab;
    markup_printf(html, "<section>\n<h3>%s</h3>\n<p class=\"soft\">", lab->name);
    append_averages(html, &tally->scores, entry->points);
    for (LabStanding standing = LAB_MISSING; standing <= LAB_REVIEW; standing++)
        if (tally->standings[standing])
            markup_printf(html, " %u %s%s.", tally->standings[standing],
                          standing == LAB_REVIEW ? "for " : "", standing_name(standing));
    text_append(html, "</p>\n<div class=\"columns\">\n");
    append_spread(html, &tally->scores, entry->points);
    text_append(html, "<div><h4>Rubric items passed</h4><table>");
    for (uint32_t i = 0; i < lab->rubric.count; i++)
        markup_printf(html, "<tr><td title=\"%s\">%s</td><td class=\"number\">%u of %u</td></tr>",
                      lab->rubric.items[i].summary, lab->rubric.items[i].name, tally->passes[i],
                      tally->standings[LAB_GRADED]);
    text_append(html, "</table></div>\n");
    append_findings(html, tally);
    text_append(html, "</div>\n</section>\n");
}

static void append_students(Text *html, const ClassPage *page) {
    const Course *course = &page->grading->course;
    text_append(html, "<h2>Students</h2>\n<div class=\"wide\"><table>\n<tr><th>Student</th>");
    for (uint32_t i = 0; i < course->labs.count; i++)
        markup_printf(html, "<th class=\"number\" title=\"%s\">%s</th>",
                      course->labs.items[i].lab->name, course->labs.items[i].lab->number);
    text_printf(html, "<th class=\"number\">Total</th></tr>\n%s</table></div>\n",
                text_string(&page->rows));
}

static void class_page_free(ClassPage *page) {
    for (uint32_t i = 0; i < page->grading->course.labs.count; i++) {
        free(page->labs[i].scores.items);
        free(page->labs[i].passes);
        free(page->labs[i].findings.items);
    }
    free(page->labs);
    free(page->totals.items);
    free(page->confinements.items);
    text_free(&page->reviews);
    text_free(&page->notes);
    text_free(&page->rows);
    free(page);
}

void class_page_finish(ClassPage *page, const Strings *notes, const char *path) {
    const Course *course = &page->grading->course;
    const uint32_t students = page->grading->roster.students.count;
    Text html = {0};
    page_begin(&html, course->title,
               keep("%u student%s, %u lab%s", students, plural(students), course->labs.count,
                    plural(course->labs.count)));
    if (page->reviews.length)
        text_printf(
            &html,
            "<h2 class=\"review\">For you to review</h2>\n<p>These have no mark yet. Set one "
            "under <code>overrides</code> in the course file, and grade again.</p>\n"
            "<ul>\n%s</ul>\n",
            page->reviews.data);
    text_append(&html, "<h2>Scores</h2>\n<section>\n<h3>Totals</h3>\n<p class=\"soft\">");
    append_averages(&html, &page->totals, course_total(course));
    text_append(&html, "</p>\n");
    append_spread(&html, &page->totals, course_total(course));
    text_append(&html, "</section>\n");
    for (uint32_t i = 0; i < course->labs.count; i++)
        append_lab(&html, &course->labs.items[i], &page->labs[i]);
    append_students(&html, page);
    if (notes->count || page->notes.length) {
        text_append(&html, "<h2>Notes</h2>\n<ul>\n");
        for (uint32_t i = 0; i < notes->count; i++)
            markup_printf(&html, "<li>%s</li>\n", notes->items[i]);
        text_printf(&html, "%s</ul>\n", text_string(&page->notes));
    }
    for (uint32_t i = 0; i < page->confinements.count; i++)
        markup_printf(&html, "<p class=\"soft\">Confinement: %s.</p>\n",
                      page->confinements.items[i]);
    page_end(&html);
    write_or_stop(path, html.data, html.length);
    text_free(&html);
    class_page_free(page);
}
