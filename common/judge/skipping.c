#include "judge/skipping.h"

#include "judge/guide.h"

uint32_t skip_equal_trials(const Trial *trials, Evidence *evidence, uint32_t first,
                           uint32_t count) {
    const Evidence *known = &evidence[first];
    // Host code may have a fault that shows only now and then, and a failure is told by comparing.
    if (!known->is_order_free || known->has_doubt || known->own_failure.message ||
        known->refusal.message || known->problem.length || findings_have_error(&known->findings))
        return 0;
    uint32_t skipped = 0;
    for (uint32_t i = first + 1; i < first + count; i++) {
        if (trials[i].heat || (trials[i].device_lags && known->may_feel_lag)) continue;
        evidence[i] = (Evidence){.effect.message = copy_string(known->effect.message),
                                 .launches = known->launches,
                                 .input_digest = known->input_digest,
                                 .result_digest = known->result_digest,
                                 .is_order_free = true,
                                 .is_skipped = true};
        skipped++;
        if (trials[i].guide) guide_watch_from(trials[i].guide, known->launches);
    }
    return skipped;
}

bool needs_twin(const Evidence *evidence, uint32_t count) {
    bool differs = false;
    for (uint32_t i = 1; i < count; i++)
        differs |= evidence[i].result_digest != evidence->result_digest;
    return differs && evidence[1].is_skipped;
}
