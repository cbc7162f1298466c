#include "grade/report/feedback_zip.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "grade/gradebook/gradebook.h"
#include "grade/intake/adjustments.h"
#include "grade/intake/file_kind.h"
#include "grade/report/feedback.h"
#include "grade/support/escape.h"

FeedbackZip feedback_zip_open(const Grading *grading, bool has_worksheet) {
    const char *path = keep("%s/feedback.zip", grading->out);
    // Only the worksheet tells a participant's number from a team's, which would be a stranger's.
    FeedbackZip zip = {grading, .system = has_worksheet                             ? LAYOUT_MOODLE
                                          : grading->roster.layout == LAYOUT_CANVAS ? LAYOUT_CANVAS
                                                                                    : LAYOUT_COUNT};
    unlink(path);
    if (zip.system != LAYOUT_COUNT) zip.writer = zip_writer_open(path);
    return zip;
}

/** Moodle splits the folder's name at underscores, and takes the second part for the participant.
 */
static bool add_for_moodle(FeedbackZip *zip, const Sheet *sheet) {
    if (!sheet->student->row) return false;
    Text name = {0};
    Text page = {0};
    append_file_name(&name, sheet->student->name);
    for (char *bar = strchr(name.data, '_'); bar; bar = strchr(bar, '_')) *bar = ' ';
    text_printf(&name, "_%s_assignsubmission_file_/feedback.html", sheet->student->row->id);
    feedback_as_page(sheet, &zip->grading->course, &page);
    zip_writer_add(&zip->writer, name.data, &page, false);
    text_free(&name);
    text_free(&page);
    return true;
}

static bool has_ending(const char *name, const char *ending) {
    return strlen(name) > strlen(ending) &&
           strcasecmp(strchr(name, '\0') - strlen(ending), ending) == 0;
}

/** The upload under whose name the feedback will open best. */
static const Upload *best_attachment(const Student *student) {
    const Upload *best = NULL;
    uint32_t best_rank = 0;
    for (uint32_t i = 0; i < student->uploads.count; i++) {
        const Upload *upload = &student->uploads.items[i];
        const char *name = upload->carrier;
        const uint32_t rank = kind_of_file(name) == ENTRY_SOURCE                       ? 3
                              : has_ending(name, ".zip") || has_ending(name, ".ipynb") ? 2
                                                                                       : 1;
        if (upload->sequence && rank > best_rank) best = upload, best_rank = rank;
    }
    return best;
}

static void wrap_in_zip(Text *text, const char *scratch_path) {
    ZipWriter inner = zip_writer_open(scratch_path);
    zip_writer_add(&inner, "feedback.txt", text, false);
    zip_writer_finish(&inner);
    text_clear(text);
    read_or_stop(scratch_path, (size_t)64 * MIB, text);
}

static void wrap_in_notebook(Text *text) {
    json_t *notebook =
        json_pack("{si si s{} s[{ss s{} ss}]}", "nbformat", 4, "nbformat_minor", 4, "metadata",
                  "cells", "cell_type", "raw", "metadata", "source", text_string(text));
    char *encoded = json_dumps(notebook, JSON_INDENT(1));
    if (!encoded) stop("cannot encode feedback as a notebook");
    text_clear(text);
    text_append(text, encoded);
    free(encoded);
    json_decref(notebook);
}

/** Canvas takes the first two numbers in the name for the user and an attachment. It shows the file
 * under that attachment's name, so it must be of the same kind, and gives it to the whole group. */
static bool add_for_canvas(FeedbackZip *zip, const Sheet *sheet) {
    const Student *student = sheet->student;
    const Upload *upload = best_attachment(student);
    uint64_t user = 0;
    if (!upload || equals(student->name, "anon") || !parse_unsigned(student->submitter_id, &user))
        return false;
    for (uint32_t i = 0; i < zip->served.count; i++)
        if (zip->served.items[i] == student->submission) return true;
    if (*student->submitter && has_personal_adjustment(student)) return false;
    PUSH(zip->served, student->submission);
    Text text = {0};
    feedback_as_text(sheet, &zip->grading->course, &text);
    const char *ending = "txt";
    if (has_ending(upload->carrier, ".zip")) {
        wrap_in_zip(&text, keep("%s/feedback.zip", zip->grading->download.store));
        ending = "zip";
    } else if (has_ending(upload->carrier, ".ipynb")) {
        wrap_in_notebook(&text);
        ending = "ipynb";
    }
    zip_writer_add(
        &zip->writer,
        keep("feedback_%" PRIu64 "_%" PRIu64 "_feedback.%s", user, upload->sequence, ending), &text,
        false);
    text_free(&text);
    return true;
}

void feedback_zip_add(FeedbackZip *zip, const Sheet *sheet) {
    if (zip->system == LAYOUT_COUNT) return;
    const bool is_settled = !sheet->under_review && !sheet->student->unplaced;
    if (is_settled &&
        (zip->system == LAYOUT_MOODLE ? add_for_moodle(zip, sheet) : add_for_canvas(zip, sheet)))
        zip->students++;
    else if (is_settled)
        PUSH(zip->left_out, sheet->student->label);
}

void feedback_zip_finish(FeedbackZip *zip, Strings *notes) {
    if (zip->system == LAYOUT_COUNT) {
        if (zip->grading->roster.layout == LAYOUT_MOODLE)
            PUSH(*notes,
                 "there is no feedback.zip: it needs the grading worksheet, as --gradebook");
        return;
    }
    zip_writer_finish(&zip->writer);
    if (zip->students == 0)
        unlink(zip->writer.draft.path);
    else
        printf("Feedback for %u student%s, to upload: %s\n", zip->students, plural(zip->students),
               zip->writer.draft.path);
    if (zip->left_out.count)
        PUSH(*notes,
             keep("feedback.zip has nothing for these, who are anonymous, uploaded no file, or "
                  "have a mark that is not their whole team's: %s",
                  strings_listing(&zip->left_out)));
    free(zip->served.items);
    free(zip->left_out.items);
}
