#include "sim/exec/memory.h"

#include <stdlib.h>
#include <string.h>

#include "base/filled.h"
#include "sim/count/count.h"
#include "sim/detect/taint.h"
#include "sim/exec/footprint.h"

/** The first buffers lie so far apart that no 32-bit index reaches from one to another. */
#define WIDE_SPACING (UINT64_C(1) << 36)
#define WIDE_SPACING_END (SIM_HEAP_BEGIN + (SIM_HEAP_END - SIM_HEAP_BEGIN) / 2)

/** How many regions start at or below `address`. */
static uint32_t rank_of(const Sim *sim, uint64_t address) {
    uint32_t low = 0;
    for (uint32_t high = sim->exec.regions.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (sim->exec.regions.items[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Region *nearest_region(const Sim *sim, uint64_t address) {
    const uint32_t rank = rank_of(sim, address);
    Region *below = rank ? sim->exec.regions.items[rank - 1] : NULL;
    Region *above = rank < sim->exec.regions.count ? sim->exec.regions.items[rank] : NULL;
    if (!below || !above) return below ? below : above;
    const uint64_t end = below->address + below->size;
    return address < end || address - end < above->address - address ? below : above;
}

Region *add_region(Sim *sim, Region region) {
    Region *added = arena_copy(&sim->arena, &region, 1, sizeof region);
    // The host may map memory again where freed memory was.
    uint32_t rank = rank_of(sim, region.address + region.size - (region.size != 0));
    while (rank && sim->exec.regions.items[rank - 1]->is_freed &&
           sim->exec.regions.items[rank - 1]->address + sim->exec.regions.items[rank - 1]->size >
               region.address) {
        memmove(&sim->exec.regions.items[rank - 1], &sim->exec.regions.items[rank],
                (sim->exec.regions.count-- - rank) * sizeof(Region *));
        rank--;
    }
    PUSH(sim->exec.regions, added);
    memmove(&sim->exec.regions.items[rank + 1], &sim->exec.regions.items[rank],
            (sim->exec.regions.count - 1 - rank) * sizeof(Region *));
    if (region.bytes) sim->exec.bytes_allocated += region.size;
    return sim->exec.regions.items[rank] = added;
}

static bool has_room(const Sim *sim, uint64_t size) {
    const uint64_t limit = sim->options.limits.of[LIMIT_MEMORY];
    return size <= limit && sim->exec.bytes_allocated <= limit - size;
}

void load_variables(Sim *sim) {
    for (uint32_t i = 0; i < sim->module->variables.count; i++) {
        const PtxVariable *variable = &sim->module->variables.items[i];
        if (variable->space == SPACE_SHARED || !variable->is_defined) continue;
        if (!has_room(sim, variable->size)) {
            sim->exec.variables_exceed_memory = true;
            continue;
        }
        Region *region = add_region(sim, (Region){
                                             .address = variable->address,
                                             .size = variable->size,
                                             .bytes = allocate_padded(variable->size),
                                             .name = variable->name,
                                             .element_size = variable->element_size,
                                             .type = variable->type,
                                             .has_name = true,
                                         });
        memcpy(region->bytes, variable->initial, variable->initial_size);
    }
}

static const char *name_buffer(Sim *sim, const SimAllocation *allocation) {
    char *name = allocation->name ? copy_string(allocation->name)
                 : allocation->origin.line
                     ? format_string("buffer from line %u", allocation->origin.line)
                     : format_string("buffer %u", sim->exec.regions.count + 1);
    return arena_take(&sim->arena, name);
}

uint64_t sim_allocate(Sim *sim, const SimAllocation *allocation) {
    const uint64_t size = allocation->size;
    const uint64_t spacing = sim->exec.next_address < WIDE_SPACING_END ? WIDE_SPACING : GUARD_BYTES;
    const uint64_t address =
        allocation->address ? allocation->address : sim->exec.next_address + spacing;
    if (!has_room(sim, size) || (!allocation->address && address + 2 * size >= SIM_HEAP_END))
        return 0;
    const uint64_t padded = round_up(size, sizeof(uint32_t));
    uint8_t *undefined =
        allocation->has_values ? NULL : allocate_filled(size, padded, NEVER_WRITTEN);
    uint8_t *bytes = allocation->bytes
                         ? allocation->bytes
                         : allocate_filled(size, padded, undefined ? SLOT_POISON & 0xFF : 0);
    if (!bytes || (!undefined && !allocation->has_values)) {
        if (!allocation->bytes) free(bytes);
        free(undefined);
        return 0;
    }
    if (!allocation->address)
        sim->exec.next_address = address + 2 * size / GUARD_BYTES * GUARD_BYTES;

    Region *region = add_region(sim, (Region){
                                         .address = address,
                                         .size = size,
                                         .bytes = bytes,
                                         .undefined = undefined,
                                         .name = name_buffer(sim, allocation),
                                         .element_size = allocation->element_size,
                                         .origin = keep_host_line(sim, allocation->origin),
                                         .is_buffer = true,
                                         .has_name = allocation->name != NULL,
                                         .is_read_only = allocation->read_only,
                                         .is_system_shared = allocation->system_shared,
                                         .is_borrowed = allocation->bytes != NULL,
                                         .is_host_visible = allocation->bytes != NULL,
                                     });
    if (sim->options.counts_traffic) place_on_card(sim, region);
    if (size < LAZY_BYTES) footprint_use(sim, region, size);
    if (undefined && region->is_host_visible)
        mark_unwritten(region, 0, MIN(size, SIM_MARKED_BYTES));
    return address;
}

HostLine keep_host_line(Sim *sim, HostLine line) {
    if (line.file) line.file = arena_string(&sim->arena, line.file, strlen(line.file));
    return line;
}

void region_release(Sim *sim, Region *region) {
    if (!region->bytes) return;
    sim->exec.bytes_allocated -= region->size;
    shadow_free(region);
    footprint_release(sim, region);
    free(region->claims.items);
    region->claims.items = NULL;
    region->claims.count = 0;
    if (!region->is_borrowed && !region->is_lent) free(region->bytes);
    if (!region->is_lent) free(region->undefined);
    region->bytes = region->undefined = NULL;
    region->is_freed = true;
}

void region_own(Sim *sim, Region *region) {
    footprint_use(sim, region, region->size);
    region->bytes = memcpy(allocate_padded(region->size), region->bytes, region->size);
    if (region->undefined)
        region->undefined = memcpy(allocate_padded(region->size), region->undefined, region->size);
    region->is_lent = false;
}

void learn_from_arguments(Sim *sim) {
    const PtxFunction *kernel = sim->run.launch.kernel;
    const PtxFile *file =
        &sim->module->files.items[sim->module->locations.items[kernel->location].file];
    // Backward, so that of two pointers into one buffer the first has the last word.
    for (uint32_t i = kernel->arguments.count; i--;) {
        const PtxDeclared *argument = &kernel->arguments.items[i];
        const SourceType *type = argument->type;
        if (!type || !type->size || kernel->parameters.items[i].size != sizeof(uint64_t)) continue;
        const uint64_t address = load_bytes(sim->run.launch.arguments[i], sizeof address);
        Region *region = nearest_region(sim, address);
        if (!is_live_at(region, address, 1) || !region->is_buffer ||
            (address - region->address) % type->size)
            continue;
        region->type = type;
        if (region->has_name || !argument->name || address != region->address || file->is_library)
            continue;
        region->name = argument->name;
        region->has_name = true;
        region->watch_bit = 0;
    }
}

static Region *region_starting_at(const Sim *sim, uint64_t address) {
    const uint32_t rank = rank_of(sim, address);
    Region *region = rank ? sim->exec.regions.items[rank - 1] : NULL;
    return region && region->address == address && !region->is_freed ? region : NULL;
}

bool sim_free(Sim *sim, uint64_t address) {
    Region *region = region_starting_at(sim, address);
    if (!region || !region->is_buffer) return false;
    report_unread_results(sim, region);
    remove_from_card(sim, region);
    region->is_freed = true;
    // A parked thread may be watching the bytes, so they stay until the launch ends.
    if (sim->run.root)
        PUSH(sim->exec.freed_by_kernel, region);
    else
        region_release(sim, region);
    return true;
}

void sim_require_order(Sim *sim, uint64_t address) {
    Region *region = region_starting_at(sim, address);
    if (region) region->needs_order = true;
}

bool sim_share(Sim *sim, uint64_t address, void *bytes) {
    Region *region = region_starting_at(sim, address);
    if (!region || region->is_borrowed) return false;
    memcpy(bytes, region->bytes, region->size);
    free(region->bytes);
    free(region->undefined);
    region->bytes = bytes;
    region->undefined = NULL;
    region->is_borrowed = region->is_host_visible = true;
    return true;
}

bool sim_locate(const Sim *sim, uint64_t address, SimExtent *extent) {
    const Region *region = nearest_region(sim, address);
    if (!region || !region_holds(region, address, 1)) return false;
    *extent = (SimExtent){region->name, region->address, region->size, region->is_freed};
    return true;
}
