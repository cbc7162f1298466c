/** @file
 * Some of Thrust's and CUB's kernels rely on what NVIDIA's cards do and CUDA does not promise. That
 * is not the user's to answer for.
 *
 * - In a scan, and all that is built on one, a block waits for those with lower numbers. So the
 *   blocks must start in order.
 * - A compaction, such as remove_if or unique, may write over its own input. A block does so only
 *   after the earlier blocks have read it, but it learns that with no fence. Such a race is a note.
 */
#include <stdlib.h>
#include <string.h>

#include "judge/vigil.h"
#include "program/model.h"

/** Each has a parameter of the type through which its blocks do so. */
static bool waits_for_earlier_blocks(const PtxModule *module, const PtxFunction *kernel) {
    return is_toolkits(module, kernel) && strstr(kernel->symbol, "ScanTileState");
}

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
    static const Route in_order; // With no cast, it is the serial schedule.
    const PtxModule *module = trial->build->module;
    SimLaunch routed = *launch;
    if (launch->grid.x > 1 && waits_for_earlier_blocks(module, launch->kernel))
        routed.route = &in_order;
    vigil_defer_errors(trial->vigil, may_work_in_place(module, launch->kernel));
    const LaunchEnd end = sim_launch(sim, &routed);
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
