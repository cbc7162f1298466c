/** @file
 * `./lab rubric`: prints what a lab is marked on, for scripts.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "check/case_files.h"
#include "check/rubric_forms.h"
#include "cli/verbs.h"
#include "cli/workbook.h"

/** The grader and the handout ask for the rubric first, and so stop at a lab that cannot be used.
 */
static void require_whole_cases(const CatalogEntry *entry) {
    LabCases cases = {0};
    Text problem = {0};
    if (!lab_cases_read(&cases, entry, &problem)) usage_error("%s", text_string(&problem));
    lab_cases_free(&cases);
}

static void append_notes(const CatalogEntry *entry, Text *text) {
    char *path = lab_path(entry, "labs", "README.md");
    Text notes = {0};
    if (!file_read_text(path, MOST_LAB_BYTES, &notes))
        usage_error("cannot read %s: %s", path, strerror(errno));
    rubric_into_notes(entry->lab, text_string(&notes), text);
    text_free(&notes);
    free(path);
}

Status verb_rubric(const Options *options) {
    const Lab *lab = options->lab->lab;
    if (options->wants_kernels + options->wants_bats + options->wants_notes > 1)
        usage_error("give one of --kernels, --bats and --notes");
    require_whole_cases(options->lab);
    Text text = {0};
    if (options->wants_bats)
        rubric_as_bats(options->lab, &text);
    else if (options->wants_notes)
        append_notes(options->lab, &text);
    else if (options->wants_kernels)
        for (const char *const *kernel = lab->kernels; kernel && *kernel; kernel++)
            text_printf(&text, "%.*s\n", (int)strcspn(*kernel, "("), *kernel);
    else
        for (const RubricItem *item = lab->rubric; item->name; item++)
            text_printf(&text, "%s\t%u\t%s\n", item->name, item->points, item->summary);
    fputs(text_string(&text), stdout);
    text_free(&text);
    return STATUS_PASS;
}
