/** @file
 * A libFuzzer target for the names in a download. `tests/fuzz/fuzz names FOLDER` runs it.
 */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "grade/intake/submission_name.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool lies_within(NamePart part, const char *name) {
    return !part.length || (part.start >= name && part.start + part.length <= name + strlen(name));
}

static bool part_is(NamePart part, const char *text) {
    return part.length == strlen(text) &&
           (!part.length || memcmp(part.start, text, part.length) == 0);
}

/** Whatever a student calls a file, it stays that student's. */
static void check_owner(const char *prefix, const char *file, Layout layout, const char *id) {
    char *name = NULL;
    if (asprintf(&name, "%s%s", prefix, file) < 0) abort();
    const SubmissionName parsed = submission_name_parse(name);
    assert(parsed.layout == layout && part_is(parsed.id, id) && part_is(parsed.file, file));
    assert(!parsed.late);
    free(name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *name = strndup(size ? (const char *)data : "", size);
    if (!name) abort();
    const SubmissionName parsed = submission_name_parse(name);
    assert(parsed.layout < LAYOUT_COUNT);
    assert(lies_within(parsed.student, name) && lies_within(parsed.id, name) &&
           lies_within(parsed.file, name));
    assert(parsed.layout != LAYOUT_CANVAS || (parsed.id.length && parsed.file.length));

    for (Layout layout = LAYOUT_BLACKBOARD; layout < LAYOUT_COUNT; layout++) {
        SubmissionName timed;
        if (submission_name_read(name, layout, &timed))
            assert(lies_within(timed.student, name) && lies_within(timed.file, name));
    }
    SubmissionName second;
    if (parsed.layout == LAYOUT_CANVAS && canvas_second_reading(&parsed, &second))
        assert(lies_within(second.student, name) && lies_within(second.file, name));

    const FileName file = file_name_parse(name);
    assert(lies_within(file.stem, name) && lies_within(file.extension, name));
    assert(file.stem.length || !*name);

    if (*name) {
        check_owner("doejane_81_990_", name, LAYOUT_CANVAS, "81");
        check_owner("doejane_4410_99021_", name, LAYOUT_CANVAS, "4410");
        check_owner("anon_Xy12z_990_", name, LAYOUT_CANVAS, "Xy12z");
        check_owner("Jane Doe_55_assignsubmission_file_", name, LAYOUT_MOODLE, "55");
    }
    free(name);
    return 0;
}
