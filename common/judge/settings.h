/** @file
 * How a file is to be checked.
 */
#ifndef JUDGE_SETTINGS_H
#define JUDGE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "judge/itinerary.h"

enum { DEFAULT_SEED = 1, ALL_SCHEDULES = (1 << SCHEDULE_COUNT) - 1 };

typedef struct {
    uint64_t seed;
    uint32_t schedules;         ///< Bit `1 << schedule` for each one to run.
    const Itinerary *itinerary; ///< The one execution to replay, under `search`; or NULL.
    uint32_t jobs;              ///< How many may run at once. It never changes the result.
    bool screens_for_card; ///< Run every trial, so that `Result.screening` can vouch for the code.
    bool takes_no_shortcuts;
    bool on_gpu;      ///< Run on the card after the simulator.
    bool is_for_page; ///< Fill in `Result.heat` and `Result.game`.
    Profile *profile; ///< Unless NULL, only the optimised build runs, and is profiled into this.
    bool keeps_going; ///< Check all of a program, however long it runs after an error.
    /** Hears what is going on, perhaps on another thread; `total` may be 0. May be NULL. */
    void (*tell_stage)(const char *stage, uint32_t done, uint32_t total);
    /** Likewise hear which trial and launch is running, and each error, perhaps more than once. */
    void (*tell_position)(const char *position);
    void (*tell_error)(const Finding *finding);
    Limits limits;
} Settings;

Settings settings_default(void);
void settings_tell_stage(const Settings *settings, const char *stage);
/** Tells that trials are running, and how many have ended. */
void settings_tell_trials(const Settings *settings, uint32_t done, uint32_t total);

#endif
