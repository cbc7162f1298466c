/** @file
 * Finds, makes and frees the cells that keep older values. They last for one launch.
 */
#include <stdlib.h>
#include <string.h>

#include "sim/detect/race.h"
#include "sim/weak/weak.h"

enum { LINE_BITS = 4, FIRST_CAPACITY = 16 };

static WeakCell **line_of(const WeakMemory *weak, uint64_t address) {
    return &weak->lines[hash_combine(0, address >> LINE_BITS) & (weak->line_capacity - 1)];
}

static void link_cell(const WeakMemory *weak, WeakCell *cell) {
    WeakCell **line = line_of(weak, cell->address);
    cell->next = *line;
    *line = cell;
}

static void make_room(WeakMemory *weak) {
    if (weak->cells.count < weak->line_capacity) return;
    free(weak->lines);
    weak->line_capacity = MAX(4 * weak->line_capacity, FIRST_CAPACITY);
    weak->lines = allocate(weak->line_capacity, sizeof(WeakCell *));
    for (uint32_t i = 0; i < weak->cells.count; i++) link_cell(weak, weak->cells.items[i]);
}

/** What is there now. A kernel in another stream may have released something with it. */
static Version first_version(const Sim *sim, const Intent *intent, uint64_t address) {
    const Region *region = intent->region;
    const uint32_t size = intent->site->size;
    Version first = {.value = load_bytes(region->bytes + intent->offset, size), .name = address};
    first.is_undefined = region->undefined && !region->is_host_visible &&
                         load_bytes(region->undefined + intent->offset, size);
    if (region->is_shared) return first;
    first.writer = latest_writer(region, intent->offset);
    const History *history =
        shadow_cell(shadow_page(region, intent->offset), intent->offset).history;
    if (history) published_merge(sim, &first.published, &history->published);
    return first;
}

static WeakCell *add_cell(Sim *sim, const Intent *intent, uint64_t address, bool is_mixed) {
    WeakMemory *weak = &sim->run.weak;
    make_room(weak);
    WeakCell *cell = allocate(1, sizeof *cell);
    *cell = (WeakCell){NULL, address, intent->site->size, weak->cells.count, is_mixed, {0}};
    if (!is_mixed) PUSH(cell->versions, first_version(sim, intent, address));
    PUSH(weak->cells, cell);
    link_cell(weak, cell);
    intent->region->has_weak_cells = true;
    return cell;
}

void forget_versions(WeakCell *cell, uint32_t count) {
    if (!count) return;
    Version *versions = cell->versions.items;
    for (uint32_t i = 0; i < count; i++) published_free(&versions[i].published);
    cell->versions.count -= count;
    memmove(versions, versions + count, cell->versions.count * sizeof *versions);
}

void find_weak_cell(Sim *sim, Intent *intent, bool is_wanted) {
    WeakMemory *weak = &sim->run.weak;
    const Region *region = intent->region;
    intent->cell = NULL;
    if (!is_wanted && !region->has_weak_cells) return;
    const uint32_t size = intent->site->size;
    const uint64_t block = log_of(sim, intent->thread->block->serial)->number;
    uint64_t address = region->address + intent->offset;
    if (region->is_shared) address = ~block << 32 | (uint32_t)address;

    bool is_mixed = size > sizeof(uint64_t);
    for (WeakCell *cell = weak->lines ? *line_of(weak, address) : NULL; cell; cell = cell->next) {
        if (cell->address >= address + size || address >= cell->address + cell->size) continue;
        if (cell->address == address && cell->size == size) {
            intent->cell = cell;
            continue;
        }
        forget_versions(cell, cell->versions.count);
        is_mixed = cell->is_mixed = true;
    }
    if (!intent->cell && is_wanted && weak->cells.count < MOST_WEAK_CELLS)
        intent->cell = add_cell(sim, intent, address, is_mixed);
}

void weak_memory_clear(Sim *sim) {
    WeakMemory *weak = &sim->run.weak;
    for (uint32_t i = 0; i < weak->cells.count; i++) {
        WeakCell *cell = weak->cells.items[i];
        forget_versions(cell, cell->versions.count);
        free(cell->versions.items);
        free(cell);
    }
    for (uint32_t i = 0; i < weak->blocks.count; i++) {
        clock_assign(&weak->blocks.items[i].fences.clock, NULL);
        free(weak->blocks.items[i].acquired_at);
    }
    clock_assign(&weak->fences.clock, NULL);
    free(weak->blocks.items);
    free(weak->cells.items);
    free(weak->lines);
}
