#include "bench/screening.h"

Screening screen_result(const Result *result, Text *reason) {
    const Verdict verdict = result_verdict(result);
    Screening worst = verdict == VERDICT_PASS ? SCREEN_PASSED : SCREEN_UNFINISHED;
    for (uint32_t i = 0; i < result->findings.count; i++) {
        const Finding *finding = &result->findings.items[i];
        if (finding->severity != SEVERITY_ERROR || finding->kind == FINDING_WRONG_ANSWER) continue;
        if (!finding_is_race(finding->kind)) {
            text_printf(reason, "%s: %s", finding_kind_name(finding->kind), finding->message);
            return SCREEN_UNSAFE;
        }
        worst = SCREEN_RACY;
    }
    bool has_points = false;
    bool is_judged = !result->refusal.message;
    for (uint32_t i = 0; i < result->items.count; i++) {
        has_points |= result->items.items[i].mark == MARK_PASS;
        is_judged &= result->items.items[i].mark != MARK_REVIEW;
    }
    return !is_judged ? SCREEN_UNJUDGED : has_points ? worst : SCREEN_NO_POINTS;
}
