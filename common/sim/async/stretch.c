/** @file
 * Shows the bytes that a copy or an mbarrier touches to the observers of ordinary accesses.
 */
#include "sim/async/async.h"
#include "sim/count/count.h"
#include "sim/detect/host_order.h"
#include "sim/detect/race.h"
#include "sim/detect/taint.h"
#include "sim/exec/memory.h"
#include "sim/weak/weak.h"

enum { LARGEST_PIECE = 16 };

bool find_stretch(Sim *sim, const Thread *thread, uint64_t address, uint32_t size, uint32_t grain,
                  Stretch *found) {
    Region *region = space_of(address) == SPACE_SHARED ? shared_region_near(sim, thread, address)
                                                       : nearest_region(sim, address);
    if (!is_live_at(region, address, 1)) {
        fault_outside(sim, thread, address);
    } else if (address % grain) {
        fault_misaligned(sim, thread, region, address);
    } else if (!region_holds(region, address, size)) {
        fault_outside(sim, thread, (region->address + region->size) / grain * grain);
    } else {
        *found = (Stretch){region, address - region->address, size};
        return true;
    }
    return false;
}

Access first_piece(Sim *sim, Thread *thread, Stretch stretch, Record record) {
    const Region *region = stretch.region;
    Access access = {.sim = sim,
                     .thread = thread,
                     .site = current_site(thread),
                     .region = stretch.region,
                     .offset = stretch.offset,
                     .size = LARGEST_PIECE,
                     .floor = region->is_shared ? thread->block->serial : sim->detect.retired_below,
                     .record = record,
                     .reads = true};
    while (access.size > stretch.size || access.offset % access.size) access.size /= 2;
    access.finds_undefined =
        region->undefined && taint_among(region->undefined + access.offset, access.size);
    if (access.finds_undefined && region->is_host_visible)
        access.finds_undefined = is_still_undefined(access);
    return access;
}

/** Weak memory keeps no version for this write, so it must offer none from before it. It gives up
 * the cells that an access of another size overlaps. */
static void hide_older_values(const Access *access) {
    const uint64_t skew = (access->region->address + access->offset) % LARGEST_PIECE;
    Site wide = {.size = LARGEST_PIECE};
    Intent intent = {access->thread, &wide, access->region, access->offset - skew, NULL};
    find_weak_cell(access->sim, &intent, false);
}

void observe_piece(const Access *access) {
    const Run *run = &access->sim->run;
    const Region *region = access->region;
    count_access(access, access->writes ? OP_STORE : OP_LOAD);
    if (access->writes && run->weak.values) hide_older_values(access);
    if (region->is_read_only || region->is_unwatched || run->is_unwatched) return;
    if (run->uses & USES_READ_ONLY_CACHE) watch_read_only_cache(*access);
    detect_races(access);
    if (run->has_met_host && region->is_host_visible) follow_host_touches(*access);
    if (region->is_system_shared) report_system_race(*access);
}
