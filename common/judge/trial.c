#include "judge/trial.h"

#include <stdlib.h>

#include "base/random.h"
#include "judge/vigil.h"

/** A few milliseconds, which are lost if the launch is then shared among cores. */
enum { STEPS_BEFORE_SHARING = 1 << 18 };

Trial trial_for(const Build *build, uint64_t seed, Schedule schedule) {
    // Tiny, huge and NaN as a float; negative, positive and zero as an integer. Any one pattern
    // would let some forgotten `= 0` pass where unset values are not followed.
    static const uint8_t unset_bytes[SCHEDULE_COUNT] = {0xA5, 0x5A, 0xFF, 0x00, 0xDB,
                                                        0x7E, 0x3C, 0xC3, 0xA5};
    const uint64_t input_seed = hash_string(hash_combine(0, seed), schedule_name(schedule));
    return (Trial){.build = build,
                   .input_seed = input_seed + build->target.is_optimized,
                   .schedule = schedule,
                   .schedule_seed = seed,
                   .unset_byte = unset_bytes[schedule],
                   .device_lags = schedule == SCHEDULE_REVERSE};
}

SimOptions trial_sim_options(const Trial *trial, const Limits *limits) {
    SimOptions options = {.schedule = trial->schedule,
                          .seed = trial->schedule_seed,
                          .unset_byte = trial->unset_byte,
                          .limits = *limits,
                          .shortcuts = trial->is_plain ? 0 : SHORTCUT_WARPS,
                          .jobs = trial->jobs,
                          .steps_before_sharing = STEPS_BEFORE_SHARING,
                          .heat = trial->heat,
                          .counts_traffic = trial->profile != NULL,
                          .profile = trial->profile,
                          .monitor = vigil_monitor(trial->vigil)};
    if (trial->guide) guide_simulator(trial->guide, &options);
    return options;
}

void evidence_free(Evidence *evidence) {
    for (uint32_t i = 0; i < evidence->failures.count; i++)
        free(evidence->failures.items[i].reason);
    free(evidence->failures.items);
    free(evidence->output_case);
    findings_free(&evidence->findings);
    refusal_free(&evidence->refusal);
    text_free(&evidence->problem);
    text_free(&evidence->output);
    finding_free(&evidence->own_failure);
    finding_free(&evidence->tale);
    finding_free(&evidence->writers);
    finding_free(&evidence->effect);
    *evidence = (Evidence){0};
}
