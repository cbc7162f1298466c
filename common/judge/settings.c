#include "judge/settings.h"

#include "base/parallel.h"

Settings settings_default(void) {
    return (Settings){.seed = DEFAULT_SEED,
                      .schedules = ALL_SCHEDULES,
                      .jobs = core_count(),
                      .limits = limits_default()};
}

void settings_tell_stage(const Settings *settings, const char *stage) {
    if (settings->tell_stage) settings->tell_stage(stage, 0, 0);
}

void settings_tell_trials(const Settings *settings, uint32_t done, uint32_t total) {
    if (settings->tell_stage) settings->tell_stage("running schedules", done, total);
}
