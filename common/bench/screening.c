#include "bench/screening.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { FIELD_COUNT = 5 };

/** Cuts `line` at its tabs. Missing fields are empty. */
static void split_fields(char *line, const char *fields[FIELD_COUNT]) {
    for (uint32_t i = 0; i < FIELD_COUNT; i++) fields[i] = line ? strsep(&line, "\t") : "";
}

static Screening screen_finding(const char *kind) {
    if (equals(kind, "wrong-answer")) return SCREEN_UNFINISHED;
    return ends_with(kind, "-race") ? SCREEN_RACY : SCREEN_UNSAFE;
}

Screening screen_marks(const char *marks, Text *reason) {
    if (!starts_with(marks, "version\t1\n")) return SCREEN_UNJUDGED;
    Screening worst = SCREEN_PASSED;
    bool judged = false;
    bool for_review = false;
    bool has_points = false;
    char *copy = copy_string(marks);
    for (char *rest = copy; rest;) {
        const char *fields[FIELD_COUNT];
        split_fields(strsep(&rest, "\n"), fields);
        if (equals(fields[0], "verdict")) {
            judged = equals(fields[1], "pass") || equals(fields[1], "fail");
            if (equals(fields[1], "fail")) worst = MAX(worst, SCREEN_UNFINISHED);
        } else if (equals(fields[0], "item")) {
            for_review |= equals(fields[2], "review");
            has_points |= equals(fields[2], "pass");
        } else if (equals(fields[0], "finding") && equals(fields[2], "error")) {
            const Screening found = screen_finding(fields[1]);
            if (found == SCREEN_UNSAFE && worst != SCREEN_UNSAFE)
                text_printf(reason, "%s: %s", fields[1], fields[4]);
            worst = MAX(worst, found);
        }
    }
    free(copy);
    if (!has_points) worst = MAX(worst, SCREEN_NO_POINTS);
    return worst == SCREEN_UNSAFE || (judged && !for_review) ? worst : SCREEN_UNJUDGED;
}
