/** @file
 * Thrust's and CUB's compactions, such as remove_if and unique, may write over their own input. A
 * block does so only after the earlier blocks have read it, but it learns that with no fence. Such
 * a race is NVIDIA's to answer for, so it is a note.
 */
#include <stdlib.h>
#include <string.h>

#include "judge/vigil.h"
#include "program/model.h"

static bool may_work_in_place(const PtxModule *module, const PtxFunction *kernel) {
    static const char *const names[] = {"DeviceSelectSweepKernel", "DeviceUniqueByKeySweepKernel",
                                        "UniqueAgent", "UniqueByKeyAgent", "CopyIfAgent"};
    for (size_t i = 0; is_toolkits(module, kernel) && i < COUNT_OF(names); i++)
        if (strstr(kernel->symbol, names[i])) return true;
    return false;
}

/** The toolkit's code has no line of the user's but the call's, and so is named by its kernel. */
static bool is_within_toolkit(const Finding *race, const PtxFunction *kernel, HostLine call) {
    for (uint32_t i = 0; i < race->places.count; i++) {
        const Place *place = &race->places.items[i];
        if (place->line != call.line || !place->thread || !strstr(place->thread, kernel->name))
            return false;
    }
    return race->places.count != 0;
}

LaunchEnd launch_under(const Trial *trial, Sim *sim, const SimLaunch *launch) {
    vigil_defer_errors(trial->vigil, may_work_in_place(trial->build->module, launch->kernel));
    const LaunchEnd end = sim_launch(sim, launch);
    vigil_defer_errors(trial->vigil, false);
    return end;
}

void excuse_work_in_place(const Runtime *runtime, const PtxFunction *kernel, Findings *findings) {
    if (!may_work_in_place(runtime->module, kernel)) return;
    for (uint32_t i = 0; i < findings->count; i++) {
        Finding *race = &findings->items[i];
        // A race with another stream's work has no blame.
        const bool is_of_one_launch = race->blame != BLAME_UNKNOWN || runtime->streams.count == 1;
        if (race->kind != FINDING_GLOBAL_RACE || !is_of_one_launch ||
            !is_within_toolkit(race, kernel, runtime->site.line))
            continue;
        race->severity = SEVERITY_NOTE;
        free(race->cause);
        race->cause = copy_string(
            "Both accesses are NVIDIA's own, in an algorithm that writes over its input. That "
            "works on its cards, provided that the algorithm's reference allows it in place.");
    }
}
