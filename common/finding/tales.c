/** @file
 * A tale stays apart from its finding until all trials are merged, since another trial may tell the
 * same fault better, or show that the tale does not explain it.
 */
#include <stdlib.h>

#include "finding/finding.h"

void finding_keep_better_tale(Finding *tale, Finding *other) {
    if (other->telling > tale->telling) {
        const Finding worse = *tale;
        *tale = *other;
        *other = worse;
    }
    finding_free(other);
}

void finding_drop_tale(Finding *finding) {
    if (finding->tale) finding_free(finding->tale);
    free(finding->tale);
    finding->tale = NULL;
}

static void append_tale(Finding *finding, const Finding *tale) {
    const uint32_t first = finding->places.count;
    for (uint32_t i = 0; i < tale->places.count; i++)
        PUSH(finding->places, place_copy(&tale->places.items[i]));
    for (const Step *step = tale->steps.items; step && step <= &LAST(tale->steps); step++)
        PUSH(finding->steps,
             (Step){first + step->place, step->line, copy_string(step->action),
                    copy_string(step->cell), copy_string(step->before), copy_string(step->after),
                    copy_string(step->remark), step->racing, step->stale});
    if (!tale->cause) return;
    char *cause = finding->cause ? format_string("%s %s", finding->cause, tale->cause)
                                 : copy_string(tale->cause);
    free(finding->cause);
    finding->cause = cause;
}

void finding_offer_tale(Finding *finding, const Finding *tale) {
    if (finding->severity != SEVERITY_ERROR || finding_is_race(finding->kind) ||
        finding->steps.count || tale->telling <= telling_of(finding))
        return;
    finding_drop_tale(finding);
    finding->tale = allocate(1, sizeof *tale);
    finding->tale->telling = tale->telling;
    append_tale(finding->tale, tale);
}

void findings_offer_tale(Findings *findings, const Finding *tale) {
    for (uint32_t i = 0; i < findings->count; i++) finding_offer_tale(&findings->items[i], tale);
}

void findings_tell_tales(Findings *findings) {
    for (uint32_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        if (finding->tale) append_tale(finding, finding->tale);
        finding_drop_tale(finding);
    }
}
