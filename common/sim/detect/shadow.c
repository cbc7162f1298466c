/** @file
 * Keeps shadow memory small.
 *
 * A page of 256 bytes gets cells when it is first accessed, one for each word. A narrower access
 * splits them, and each part starts with a copy of what the whole knew. A page that has only been
 * loaded from is light: one record for each cell.
 *
 * The lists in a History would grow with every thread, so they are thinned. Two records of one site
 * are alike if any later access comes after both or after neither; of those, the newest is enough.
 */
#include "sim/detect/shadow.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "sim/detect/narrow.h"
#include "sim/exec/footprint.h"

/** With the first entries of its lists, and what malloc() adds. */
enum { HISTORY_FOOTPRINT = sizeof(History) + 64 };

static void copy_entries(StampedList *to, const StampedList *from) {
    *to = (StampedList){0};
    for (uint32_t i = 0; i < from->count; i++) PUSH(*to, from->items[i]);
}

static History *history_copy(const History *history) {
    History *copy = allocate(1, sizeof *copy);
    *copy = *history;
    copy_entries(&copy->loads, &history->loads);
    copy_entries(&copy->twins, &history->twins);
    copy_entries(&copy->writes, &history->writes);
    copy_entries(&copy->reads, &history->reads);
    copy_entries(&copy->witnesses, &history->witnesses);
    if (history->changers)
        copy->changers = memcpy(allocate(LOOP_BYTES, sizeof(Changers)), history->changers,
                                LOOP_BYTES * sizeof(Changers));
    copy->published = (Published){0};
    copy->fences = NULL;
    clock_assign(&copy->fences, history->fences);
    clock_assign(&copy->published.to_device, history->published.to_device);
    clock_assign(&copy->published.to_host, history->published.to_host);
    for (uint32_t i = 0; i < history->published.to_blocks.count; i++) {
        const BlockClock *original = &history->published.to_blocks.items[i];
        PUSH(copy->published.to_blocks, (BlockClock){original->block, NULL});
        clock_assign(&LAST(copy->published.to_blocks).clock, original->clock);
    }
    return copy;
}

static void page_free(const ShadowPage *page) {
    if (!page->cells) return;
    for (uint32_t i = 0; !page->is_light && i < (uint32_t)PAGE_BYTES >> page->cell_bits; i++) {
        History *history = page->cells[i].history;
        if (!history) continue;
        published_free(&history->published);
        clock_assign(&history->fences, NULL);
        free(history->loads.items);
        free(history->twins.items);
        free(history->writes.items);
        free(history->reads.items);
        free(history->witnesses.items);
        free(history->changers);
        free(history);
    }
    free(page->cells);
}

static uint64_t page_count(const Region *region) {
    return round_up(region->size, PAGE_BYTES) >> PAGE_BITS;
}

void end_streak(Cell *cell) {
    if (!cell->has_streak) return;
    History *history = cell->history;
    assert(history && history->writes.count == 1 && "a streak stands for the only atomic write");
    history->version += cell->streak.atomics - history->atomics;
    history->atomics = cell->streak.atomics;
    history->writes.items[0].record = cell->streak.latest;
    history->writes.items[0].version = history->version;
    cell->has_streak = false;
    cell->loads[0] = cell->loads[1] = (Record){0};
}

Cell shadow_cell(const ShadowPage *page, uint64_t offset) {
    if (!page || !page->cells) return (Cell){0};
    const uint32_t index = cell_index(page, offset);
    if (page->is_light) return (Cell){.loads = {page->loads[index]}};
    end_streak(&page->cells[index]);
    return page->cells[index];
}

static uint64_t page_footprint(const ShadowPage *page) {
    const uint64_t count = (uint64_t)PAGE_BYTES >> page->cell_bits;
    return page->cells ? sizeof *page + count * (page->is_light ? sizeof(Record) : sizeof(Cell))
                       : 0;
}

ShadowPage *shadow_prepare_page(const Access *access, bool may_be_light) {
    Region *region = access->region;
    const uint64_t offset = access->offset;
    const uint32_t size = access->size;
    if (!region->shadow) region->shadow = allocate(page_count(region), sizeof(ShadowPage));
    assert(offset < region->size && offset % PAGE_BYTES + size <= PAGE_BYTES);
    ShadowPage *page = shadow_page(region, offset);
    const ShadowPage old = *page;
    const uint8_t cell_bits = (uint8_t)(size >= 4 ? 2 : size / 2);
    page->cell_bits = old.cells ? MIN(old.cell_bits, cell_bits) : cell_bits;
    page->is_light = may_be_light && (old.is_light || !old.cells);
    if (old.cells && page->cell_bits == old.cell_bits && page->is_light == old.is_light)
        return page;

    const uint32_t count = (uint32_t)PAGE_BYTES >> page->cell_bits;
    page->cells = allocate(count, page->is_light ? sizeof(Record) : sizeof(Cell));
    uint64_t added = page_footprint(page) - page_footprint(&old);
    for (uint32_t i = 0; old.cells && i < count; i++) {
        Cell cell = shadow_cell(&old, i << page->cell_bits);
        if (cell.history) cell.history = history_copy(cell.history);
        if (cell.history && (i << page->cell_bits) % (1U << old.cell_bits))
            added += HISTORY_FOOTPRINT;
        if (page->is_light)
            page->loads[i] = cell.loads[0];
        else
            page->cells[i] = cell;
    }
    page_free(&old);
    if (!old.cells) footprint_use(access->sim, region, PAGE_BYTES);
    footprint_add_to(access->sim, region, added);
    return page;
}

void shadow_free(Region *region) {
    for (uint64_t i = 0; region->shadow && i < page_count(region); i++)
        page_free(&region->shadow[i]);
    free(region->shadow);
    region->shadow = NULL;
}

void history_restart(History *history) {
    history->loads.count = history->writes.count = history->reads.count = history->witnesses.count =
        0;
    history->store_chain = history->only_block = history->scans = 0;
    history->only_size = 0;
    history->has_block_scope = history->has_volatile_read = history->has_stale_access = false;
    published_clear(&history->published);
}

History *history_for(Cell *cell, const Access *access) {
    if (!cell->history) {
        cell->history = allocate(1, sizeof(History));
        footprint_add_to(access->sim, access->region, HISTORY_FOOTPRINT);
    }
    History *history = cell->history;
    if (history->newest_block < access->floor) {
        history_restart(history);
        history->twins.count = 0;
    }
    if (history->newest_block < MAX(access->floor, access->sim->detect.first_block))
        history->atomics = 0;
    history->newest_block = MAX(history->newest_block, access->record.block);
    return history;
}

/** Equal for records that any future access is ordered after either all or none of, and for those
 * of one thread, whose newest stands for the rest. Always of one site. */
static uint64_t likeness(const Sim *sim, Record record) {
    enum { PAST_BARRIER = SIM_THREADS_PER_BLOCK, NEVER_RELEASED };
    const BlockLog *log = log_of(sim, record.block);
    uint64_t owner = (uint64_t)record.block << 11 | record.thread;
    if (log->has_ended && record.tick >= log->device_fence_tick)
        owner = (uint64_t)log->operation << 11 | NEVER_RELEASED;
    else if (passed_barrier(sim, record, log->unfenced_barrier_tick))
        owner = (uint64_t)record.block << 11 | PAST_BARRIER;
    return owner << SITE_BITS | record.site;
}

/** Adds `key` to a hash set of `size` places; false if it was there. */
static bool remember(uint64_t *keys, uint32_t size, uint64_t key) {
    uint32_t place = (uint32_t)(hash_combine(0, key) >> 32) & (size - 1);
    for (; keys[place]; place = (place + 1) & (size - 1))
        if (keys[place] == key) return false;
    keys[place] = key;
    return true;
}

void entries_thin(StampedList *entries, const Access *access) {
    Sim *sim = access->sim;
    uint32_t size = 8;
    while (size < 2 * entries->count) size *= 2;
    while (sim->detect.scratch_keys.count < size) PUSH(sim->detect.scratch_keys, 0);
    memset(sim->detect.scratch_keys.items, 0, size * sizeof(uint64_t));

    uint32_t first_kept = entries->count;
    for (uint32_t i = entries->count; i--;) {
        const Stamped entry = entries->items[i];
        if (entry.record.block >= access->floor &&
            remember(sim->detect.scratch_keys.items, size, likeness(sim, entry.record)))
            entries->items[--first_kept] = entry;
    }
    entries->count -= first_kept;
    if (first_kept)
        memmove(entries->items, entries->items + first_kept, entries->count * sizeof(Stamped));
}

void entries_add(StampedList *entries, Stamped entry, const Access *access) {
    if (entries->count) {
        const Record last = LAST(*entries).record;
        if (last.block == entry.record.block && last.thread == entry.record.thread &&
            last.site == entry.record.site)
            entries->count--;
    }
    const uint32_t capacity = MAX(entries->capacity, 2);
    if (entries->count >= 8 && entries->count == entries->capacity) {
        entries_thin(entries, access);
        // Unless half is free, thinning would come round again too soon.
        if (entries->count > entries->capacity / 2)
            entries->items = vector_grow(entries->items, &entries->capacity, sizeof(Stamped));
    }
    PUSH(*entries, entry);
    if (RARELY(entries->capacity > capacity))
        footprint_add_to(access->sim, access->region,
                         (entries->capacity - capacity) * sizeof entry);
}
