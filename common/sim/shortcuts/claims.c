/** @file
 * Looks for races between operations by ranges, not word by word.
 *
 * A copy claims the bytes that it moves, and a launch all from the first to the last that it reads,
 * or writes, in each buffer. Nearly always the claims of unordered operations do not overlap, so
 * nothing races, and no shadow memory is needed to show it. If they do, the caller is told, and
 * runs the program again with this shortcut off.
 */
#include "sim/shortcuts/shortcuts.h"

enum { MOST_CLAIMS = 64 };

static bool is_void(const Sim *sim, const Claim *claim) {
    return claim->operation < sim->shortcuts.retired_operations;
}

static bool is_before(const Sim *sim, const Claim *claim) {
    const uint32_t current = sim->operations.count - 1;
    return claim->operation == current || is_void(sim, claim) ||
           sim->options.precedes(sim->options.context, claim->operation, current);
}

bool meets_claim(const Sim *sim, const Region *region, Reach reach, bool writes) {
    for (uint32_t i = 0; i < region->claims.count; i++) {
        const Claim *claim = &region->claims.items[i];
        if ((writes || claim->writes) && claim->reach.begin < reach.end &&
            reach.begin < claim->reach.end && !is_before(sim, claim))
            return *sim->options.has_doubt = true;
    }
    return false;
}

void claim_range(Sim *sim, Region *region, Reach reach, bool writes) {
    if (reach.begin >= reach.end || meets_claim(sim, region, reach, writes) ||
        !(sim->options.shortcuts & SHORTCUT_RANGES))
        return;
    // A later claim can stand for one that it follows. Where there are many, it does so even for
    // bytes that it did not touch, which can only raise a doubt too many.
    const bool is_crowded = region->claims.count >= MOST_CLAIMS / 2;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < region->claims.count; i++) {
        const Claim claim = region->claims.items[i];
        const bool is_covered = reach.begin <= claim.reach.begin && claim.reach.end <= reach.end &&
                                (writes || !claim.writes);
        const bool can_join = is_crowded && writes == claim.writes &&
                              claim.reach.begin <= reach.end && reach.begin <= claim.reach.end;
        if (is_void(sim, &claim)) continue;
        if ((is_covered || can_join) && is_before(sim, &claim))
            reach = (Reach){MIN(reach.begin, claim.reach.begin), MAX(reach.end, claim.reach.end)};
        else
            region->claims.items[kept++] = claim;
    }
    region->claims.count = kept;
    if (kept < MOST_CLAIMS)
        PUSH(region->claims, (Claim){reach, sim->operations.count - 1, writes});
    else
        *sim->options.has_doubt = true;
}

void claim_launch(Sim *sim) {
    for (uint32_t i = 0; i < sim->count.tallied.count; i++) {
        Region *region = sim->count.tallied.items[i];
        for (uint32_t writes = 0; !region->is_freed && writes < 2; writes++)
            claim_range(sim, region, region->reach[writes], writes);
    }
}

void sim_stop_shortcuts(Sim *sim) {
    sim->options.shortcuts = 0;
}
