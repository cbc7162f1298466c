/** @file
 * The read-only cache, which `__ldg` and `ld.global.nc` load through. Nothing refreshes it while a
 * launch runs: no barrier, no fence and no write. So order does not matter here, and it is a fault
 * for one launch to both load a byte that way and write it.
 */
#include <stdlib.h>
#include <string.h>

#include "sim/detect/race.h"

/** Numbers the launch's cached loads from 1. Past the last number, they share it. */
static uint8_t number_of(Detector *detector, const Site *load) {
    for (uint32_t i = 0; i < detector->cached_loads.count; i++)
        if (detector->cached_loads.items[i] == load) return (uint8_t)(i + 1);
    if (detector->cached_loads.count < UINT8_MAX) PUSH(detector->cached_loads, load);
    return (uint8_t)detector->cached_loads.count;
}

static void check_load(const Access *access) {
    Sim *sim = access->sim;
    Region *region = access->region;
    if (!region->cached_by) region->cached_by = allocate(region->size + sizeof(uint32_t), 1);
    memset(region->cached_by + access->offset, number_of(&sim->detect, access->site), access->size);
    for (uint32_t i = 0; (region->tally->stores || region->tally->atomics) && i < access->size;
         i++) {
        const Record write = latest_writer(region, access->offset + i);
        if (write.block < sim->detect.first_block) continue;
        report_cached_race(access, sim->exec.sites.items[write.site], access->site);
        return;
    }
}

void watch_read_only_cache(Access access) {
    const uint8_t *cached_by = access.region->cached_by;
    if (access.region->is_shared) return;
    if (access.site->is_cached) check_load(&access);
    for (uint32_t i = 0; cached_by && access.writes && i < access.size; i++) {
        if (!cached_by[access.offset + i]) continue;
        report_cached_race(&access, access.site,
                           access.sim->detect.cached_loads.items[cached_by[access.offset + i] - 1]);
        return;
    }
}

void clear_read_only_cache(Sim *sim) {
    for (uint32_t i = 0; i < sim->count.tallied.count; i++) {
        free(sim->count.tallied.items[i]->cached_by);
        sim->count.tallied.items[i]->cached_by = NULL;
    }
    sim->detect.cached_loads.count = 0;
}
