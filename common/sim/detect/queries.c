/** @file
 * Questions about shadow memory that leave it as it is.
 */
#include "sim/detect/race.h"
#include "sim/exec/memory.h"
#include "sim/explain/describe.h"
#include "sim/shortcuts/shortcuts.h"

static bool is_pending(const Sim *sim, Record record) {
    return record.block && record.block >= sim->detect.retired_below &&
           record.block < sim->detect.first_block &&
           !clock_knows(sim, sim->host_thread.detect.ordering.known, record) &&
           !sim->options.precedes(sim->options.context, log_of(sim, record.block)->operation,
                                  sim->operations.count - 1);
}

static bool any_is_pending(const Sim *sim, const StampedList *entries) {
    for (uint32_t i = 0; i < entries->count; i++)
        if (is_pending(sim, entries->items[i].record)) return true;
    return false;
}

static bool cell_would_race(const Sim *sim, const Cell *cell, bool writes) {
    const History *history = cell->history;
    if (is_pending(sim, cell->store) || (history && (any_is_pending(sim, &history->twins) ||
                                                     any_is_pending(sim, &history->writes))))
        return true;
    return writes && (is_pending(sim, cell->loads[0]) || is_pending(sim, cell->loads[1]) ||
                      (history && (any_is_pending(sim, &history->loads) ||
                                   any_is_pending(sim, &history->reads))));
}

bool sim_would_race(const Sim *sim, uint64_t address, uint64_t size, bool writes) {
    const Region *region = nearest_region(sim, address);
    if (!sim->options.precedes || !region || !region_holds(region, address, size)) return false;
    const uint64_t end = address - region->address + size;
    if (meets_claim(sim, region, (Reach){end - size, end}, writes)) return true;
    for (uint64_t offset = end - size; region->shadow && offset < end;) {
        const ShadowPage *page = shadow_page(region, offset);
        const Cell cell = shadow_cell(page, offset);
        if (cell_would_race(sim, &cell, writes)) return true;
        offset = round_up(offset + 1, page && page->cells ? 1U << page->cell_bits : PAGE_BYTES);
    }
    return false;
}

Record latest_writer(const Region *region, uint64_t offset) {
    const Cell cell = shadow_cell(shadow_page(region, offset), offset);
    return cell.history && cell.history->writes.count ? LAST(cell.history->writes).record
                                                      : cell.store;
}

bool sim_last_writer(const Sim *sim, uint64_t address, HostLine *line) {
    const Region *region = nearest_region(sim, address);
    if (!is_live_at(region, address, 1)) return false;
    const Record record = latest_writer(region, address - region->address);
    const Site *site = region->writer ? region->writer
                       : record.block ? sim->exec.sites.items[record.site]
                                      : NULL;
    if (!site || !site->instruction) return false;
    const Operation *operation =
        &sim->operations.items[region->writer ? region->writer_operation
                                              : log_of(sim, record.block)->operation];
    const SourceLine source = source_line_in(sim, operation, site->context, site->instruction);
    *line = (HostLine){source.file, source.line};
    return source.line != 0;
}
