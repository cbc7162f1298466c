/** @file
 * Hidden cases leave their evidence apart, and a few facts are copied from it. No text is: the
 * student's code chooses its output, exit status and addresses, and could spell its input in them.
 */
#include "check/hidden.h"

enum { MOST_PLACES_TOLD = 2 };

static bool has_error_of_kind(const Findings *findings, FindingKind kind) {
    for (uint32_t i = 0; i < findings->count; i++)
        if (findings->items[i].kind == kind && findings->items[i].severity == SEVERITY_ERROR)
            return true;
    return false;
}

static Finding concealed(const Finding *secret) {
    Finding told = {
        .kind = secret->kind,
        .idiom = secret->idiom,
        .blame = secret->blame,
        .message =
            format_string(HIDDEN_FAILURE ", with the finding %s", finding_kind_name(secret->kind)),
        .cause = copy_string("Its input is not shown, and a student's copy cannot replay it. Think "
                             "of inputs that the lab allows and that your own cases lack."),
        .topic = copy_string("hidden")};
    for (uint32_t i = 0; i < MIN(secret->places.count, MOST_PLACES_TOLD); i++)
        finding_add_place(&told, secret->places.items[i].file, secret->places.items[i].line, NULL,
                          NULL);
    return told;
}

void tell_of_hidden_cases(Evidence *evidence, const Evidence *secret) {
    for (uint32_t i = 0; i < secret->findings.count; i++) {
        const Finding *finding = &secret->findings.items[i];
        if (finding->severity != SEVERITY_ERROR) continue;
        if (!has_error_of_kind(&evidence->findings, finding->kind))
            findings_add(&evidence->findings, concealed(finding));
        else // It is not told, but must still keep the code from a card.
            evidence->is_cut_short |= finding->blame >= BLAME_SPIN;
    }
    if (secret->refusal.message)
        refusal_set(&evidence->refusal, secret->refusal.kind, NULL, 0,
                    "a hidden case could not be judged; the instructor's `./lab check --reveal` "
                    "says why");
    if (!evidence->problem.length) text_append(&evidence->problem, text_string(&secret->problem));
    evidence->is_cut_short |= secret->is_cut_short;
}
