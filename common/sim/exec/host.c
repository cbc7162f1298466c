/** @file
 * The host's accesses to device memory: copies, fills, and its own reads of shared memory.
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "sim/detect/race.h"
#include "sim/detect/taint.h"
#include "sim/exec/footprint.h"
#include "sim/exec/memory.h"
#include "sim/sched/launch.h"
#include "sim/shortcuts/shortcuts.h"

static Region *live_region(const Sim *sim, uint64_t address, uint64_t size) {
    Region *region = nearest_region(sim, address);
    if (!region || region->is_freed) return NULL;
    const bool is_empty = size == 0 && address - region->address <= region->size;
    return is_empty || region_holds(region, address, size) ? region : NULL;
}

/** To the race detector, an operation of the host is one block of one thread. */
static void check_host_access(Sim *sim, Region *region, uint64_t address, uint64_t size,
                              bool writes) {
    if (writes) footprint_use(sim, region, size);
    region->generation += writes;
    if (writes && size == region->size) region->writer = NULL;
    if (!sim->options.precedes || region->is_read_only) return;
    if (!sim->detect.operation_is_open) sim_begin_operation(sim, NULL, (HostLine){0});
    if (sim->detect.operation_is_alone) return;
    const uint64_t offset = address - region->address;
    if (sim->options.has_doubt) claim_range(sim, region, (Reach){offset, offset + size}, writes);
    if (sim->options.shortcuts & SHORTCUT_RANGES) return;
    if (sim->host_block.serial < sim->detect.first_block) {
        sim->host_block.serial = log_block(sim, 0);
        log_of(sim, sim->host_block.serial)->has_ended = true;
    }
    Access access = {.sim = sim,
                     .thread = &sim->host_thread,
                     .site = sim->exec.host_sites[writes],
                     .region = region,
                     .offset = offset,
                     .floor = sim->detect.retired_below,
                     .record = {.block = sim->host_block.serial, .site = 1U + writes},
                     .reads = !writes,
                     .writes = writes,
                     .changes = writes};
    for (; size && !sim->exec.footprint.is_exceeded;
         size -= access.size, access.offset += access.size) {
        access.size = 16;
        while (access.size > size || access.offset % access.size) access.size /= 2;
        detect_races(&access);
    }
}

/** Where the host's write goes, now checked and marked as initialised; NULL if it misses. */
static uint8_t *prepare_write(Sim *sim, uint64_t address, uint64_t size) {
    Region *region = live_region(sim, address, size);
    if (!region) return NULL;
    assert(!region->is_lent && "a borrowing simulator only launches");
    check_host_access(sim, region, address, size, true);
    const uint64_t offset = address - region->address;
    if (size == region->size) {
        free(region->undefined);
        region->undefined = NULL;
    }
    if (region->undefined) memset(region->undefined + offset, 0, size);
    return region->bytes + offset;
}

bool sim_write(Sim *sim, uint64_t address, const void *bytes, uint64_t size) {
    uint8_t *to = prepare_write(sim, address, size);
    if (to && size) memmove(to, bytes, size);
    return to != NULL;
}

bool sim_fill(Sim *sim, uint64_t address, uint8_t byte, uint64_t size) {
    uint8_t *to = prepare_write(sim, address, size);
    if (to) memset(to, byte, size);
    return to != NULL;
}

bool sim_read(Sim *sim, uint64_t address, void *bytes, uint64_t size) {
    Region *region = live_region(sim, address, size);
    if (!region) return false;
    check_host_access(sim, region, address, size, false);
    if (size) memmove(bytes, region->bytes + (address - region->address), size);
    return true;
}

bool sim_touch(Sim *sim, uint64_t address, uint64_t size, bool writes) {
    Region *region = live_region(sim, address, size);
    if (region) check_host_access(sim, region, address, size, writes);
    return region != NULL;
}

bool sim_copy(Sim *sim, uint64_t to, uint64_t from, uint64_t size) {
    Region *target = live_region(sim, to, size);
    Region *source = live_region(sim, from, size);
    if (!target || !source) return false;
    check_host_access(sim, source, from, size, false);
    check_host_access(sim, target, to, size, true);
    const uint64_t to_offset = to - target->address;
    const uint64_t from_offset = from - source->address;
    notice_host_writes(source, from_offset, size);
    memmove(target->bytes + to_offset, source->bytes + from_offset, size);
    if (source->undefined && !target->undefined &&
        taint_among(source->undefined + from_offset, size))
        target->undefined = allocate_padded(target->size);
    target->took_undefined |= source->took_undefined;
    if (target->undefined && source->undefined)
        memmove(target->undefined + to_offset, source->undefined + from_offset, size);
    else if (target->undefined)
        memset(target->undefined + to_offset, 0, size);
    if (target->undefined && target->is_host_visible) mark_unwritten(target, to_offset, size);
    return true;
}
