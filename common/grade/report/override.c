/** @file
 * An override that gives `work` is for that work. Any other is for the work of the last run before
 * it appeared, which is what the instructor was looking at. With no such run, it is taken to be for
 * the present work unless it lowers that work's mark, as one left from an earlier attempt would.
 */
#include "grade/report/override.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "grade/support/person.h"

static const char no_work[] = "none";
static const char unknown_work[] = "unknown";

static void describe_upload(Text *text, const Upload *upload) {
    if (upload->entry->kind == ENTRY_SOURCE)
        text_printf(text, "%s\n", upload->entry->detail);
    else
        text_printf(text, "%s %" PRIu64 " %" PRIu64 "\n", upload->path, upload->sequence,
                    upload->entry->size);
}

static void describe_work(Text *text, const Student *student, const LabAnswer *answer) {
    if (answer->kind == ANSWER_CHOSEN) describe_upload(text, answer->upload);
    for (uint32_t i = 0; answer->kind == ANSWER_CHOSEN && i < answer->headers.count; i++)
        text_printf(text, "%s\n", answer->headers.items[i].entry->detail);
    for (uint32_t i = 0; answer->kind == ANSWER_IN_DOUBT && i < student->uploads.count; i++)
        describe_upload(text, &student->uploads.items[i]);
}

WorkRecord work_record(Grading *grading, const Student *student, uint32_t lab) {
    const CourseLabs *labs = &grading->course.labs;
    Text name = {0};
    Text contents = {0};
    bool has_answer = false;
    text_printf(&name, "%s\n%s\n%s\n", lab == ALL_LABS ? "total" : "lab", student->submitter,
                *student->id ? student->id : student->name);
    for (uint32_t i = 0; i < labs->count; i++) {
        if (lab != ALL_LABS && i != lab) continue;
        const LabAnswer *answer = grading_answer(grading, student, i);
        text_printf(&name, "%s\n", labs->items[i].lab->name);
        describe_work(&contents, student, answer);
        has_answer = has_answer || answer->kind == ANSWER_CHOSEN;
    }
    WorkRecord work = {.key = digest_string(name.data)};
    snprintf(work.now, sizeof work.now, "%.*s", PIN_LENGTH,
             contents.length ? digest_string(contents.data).hex : no_work);

    // The ledger has the work after a plus if any run has seen an answer, and else after a minus.
    const char *known = ledger_get(&grading->ledger, work.key);
    const bool had_answer = known && *known == '+';
    snprintf(work.before, sizeof work.before, "%s", known && *known ? known + 1 : "");
    work.is_gone = had_answer && !contents.length;
    text_clear(&name);
    text_printf(&name, "%c%s", has_answer || had_answer ? '+' : '-', work.now);
    ledger_set(&grading->ledger, work.key, name.data);
    text_free(&name);
    text_free(&contents);
    return work;
}

const char *override_doubt(Grading *grading, const Adjustment *override, const WorkRecord *work,
                           Points earned) {
    const Digest key = digest_string(keep("override\n%s\n%u", work->key.hex, override->amount));
    const char *meant = override->pin ? override->pin : ledger_get(&grading->ledger, key);
    if (!meant) {
        meant = *work->before ? work->before : override->amount < earned ? unknown_work : work->now;
        ledger_set(&grading->ledger, key, meant);
    }
    if (same_text(meant, work->now)) return NULL;
    const PointsText amount = points_text(override->amount);
    return keep(
        "the override of %s at %s %s. Remove it, or to keep it write `%s: {points: %s, work: %s}`",
        amount.text, override->origin,
        equals(meant, unknown_work)
            ? keep("is less than the %s that this work earns, so it may be for an earlier attempt",
                   points_text(earned).text)
            : "was written for other work than this",
        adjustment_key(override), amount.text, work->now);
}
