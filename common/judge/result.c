#include "judge/result.h"

#include <stdlib.h>

Verdict result_verdict(const Result *result) {
    bool has_failed = findings_have_error(&result->findings);
    for (uint32_t i = 0; i < result->items.count; i++)
        has_failed |= result->items.items[i].mark == MARK_FAIL;
    return has_failed ? VERDICT_FAIL : result->refusal.message ? VERDICT_UNSUPPORTED : VERDICT_PASS;
}

Status result_status(const Result *result) {
    static const Status statuses[] = {STATUS_PASS, STATUS_FAIL, STATUS_UNSUPPORTED};
    return statuses[result_verdict(result)];
}

bool result_has_race(const Result *result) {
    for (uint32_t i = 0; i < result->findings.count; i++)
        if (finding_is_race(result->findings.items[i].kind) &&
            result->findings.items[i].severity == SEVERITY_ERROR)
            return true;
    return false;
}

void lower_mark(ItemResult *item, Mark mark, const char *reason) {
    if (item->mark == MARK_FAIL || item->mark == mark) return;
    item->mark = mark;
    free(item->message);
    item->message = copy_string(reason);
}

const char *screening_reason(Screening screening) {
    static const char *const reasons[] = {
        [SCREENING_NOT_BUILT] = "the code does not build",
        [SCREENING_MAY_HANG] = "on the simulator this code hangs, or waits in a way that may",
        [SCREENING_CUT_SHORT] = "the simulator could not run every kernel to its end",
        [SCREENING_UNJUDGED] = "the simulator could not tell whether this code ends",
        [SCREENING_MAY_CRASH] = "it makes a bad access",
        [SCREENING_SAFE] = "nothing stands in the way"};
    return reasons[screening];
}

void append_build_words(Text *text, bool is_optimized, uint32_t architecture) {
    if (is_optimized || architecture)
        text_printf(text, "%sin the %sbuild", text->length ? ", " : "",
                    is_optimized ? "optimised " : "");
    if (architecture) text_printf(text, " for sm_%u", architecture);
}

char *result_replay(const Result *result, const Finding *finding) {
    Text command = {0};
    text_append(&command, result->replay ? result->replay : "./lab");
    if (finding->schedule)
        text_printf(&command, " --schedule %s",
                    finding->token ? finding->token : finding->schedule);
    if (result->replay_tail && *result->replay_tail)
        text_printf(&command, "%s%s", *result->replay_tail == ' ' ? "" : " ", result->replay_tail);
    return text_take(&command);
}

void result_free(Result *result) {
    for (uint32_t i = 0; i < result->items.count; i++) free(result->items.items[i].message);
    findings_free(&result->findings);
    text_free(&result->output);
    refusal_free(&result->refusal);
    free(result->unchecked.message);
    heat_free(&result->heat);
    game_free(&result->game);
    void *const owned[] = {result->lab,           result->file,          result->items.items,
                           result->targets.items, result->output_source, result->replay,
                           result->replay_tail,   result->gpu_name,      result->gpu_message};
    for (size_t i = 0; i < COUNT_OF(owned); i++) free(owned[i]);
    *result = (Result){0};
}
