/** @file
 * The race rule. Two overlapping accesses, one of them a write, race unless causality order relates
 * them or they are morally strong: both atomic, of one size, each within the other's scope.
 */
#include "sim/race.h"

static const Site *site_of(const Access *access, Record record) {
    return access->sim->sites.items[record.site];
}

/** Whether they can synchronise. For this, as in PTX, a volatile access counts as an atomic. */
static bool can_pair(const Access *access, Record record) {
    const Site *earlier = site_of(access, record);
    const Site *later = access->site;
    return earlier->strength != STRENGTH_PLAIN && earlier->size == later->size &&
           (record.block == access->record.block ||
            MIN(earlier->scope, later->scope) > SCOPE_BLOCK);
}

static bool is_morally_strong(const Access *access, Record record) {
    return access->site->strength == STRENGTH_ATOMIC && !access->region->needs_order &&
           site_of(access, record)->strength == STRENGTH_ATOMIC && can_pair(access, record);
}

static bool is_strong_with_all(const History *history, const Access *access) {
    const Site *site = access->site;
    return site->strength == STRENGTH_ATOMIC && !access->region->needs_order &&
           history->only_size == site->size &&
           (history->only_block == access->record.block ||
            (!history->has_block_scope && site->scope > SCOPE_BLOCK));
}

static bool has_observer(const Entries *entries, const Entry *write, const Access *access) {
    for (uint32_t i = entries->count; i--;) {
        const Entry *entry = &entries->items[i];
        if (entry->chain == write->chain && entry->version >= write->version &&
            precedes(entry->record, access))
            return true;
    }
    return false;
}

/** Observation order: a write also comes before all that follows an access which saw it, directly
 * or through a chain of atomics. So the last block may reset the ticket with a plain store. */
static bool write_precedes(const History *history, const Entry *write, const Access *access) {
    return precedes(write->record, access) ||
           (write->chain && (has_observer(&history->writes, write, access) ||
                             has_observer(&history->reads, write, access) ||
                             has_observer(&history->witnesses, write, access)));
}

static Entry store_entry(const Cell *cell) {
    const uint32_t chain = cell->history ? cell->history->store_chain : 0;
    return (Entry){cell->store, chain, chain};
}

/** A list that is searched again and again is worth thinning now and then. */
static void prepare_scan(History *history, Entries *entries, const Access *access) {
    if (entries->count <= 4) return;
    history->scans++;
    if ((history->scans & (history->scans - 1)) == 0) entries_thin(entries, access);
}

static void check_twins(History *history, const Access *access) {
    prepare_scan(history, &history->twins, access);
    for (uint32_t i = history->twins.count; i--;) {
        if (precedes(history->twins.items[i].record, access)) continue;
        report_race(access, history->twins.items[i].record, EARLIER_WRITE);
        return;
    }
}

static void check_atomic_writes(const History *history, const Access *access) {
    if (is_strong_with_all(history, access)) return;
    for (uint32_t i = history->writes.count; i--;) {
        const Entry *write = &history->writes.items[i];
        if (is_morally_strong(access, write->record) || write_precedes(history, write, access))
            continue;
        report_race(access, write->record, EARLIER_WRITE);
        return;
    }
}

/** A read that has raced with this write has been reported, and is dropped. */
static void check_reads(Entries *entries, const Access *access) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < entries->count; i++) {
        const Entry entry = entries->items[i];
        if (precedes(entry.record, access) || is_morally_strong(access, entry.record))
            entries->items[kept++] = entry;
        else
            report_race(access, entry.record, EARLIER_READ);
    }
    entries->count = kept;
}

static void check_all_reads(Cell *cell, History *history, const Access *access) {
    for (uint32_t i = 0; i < 2; i++) {
        if (precedes(cell->loads[i], access)) continue;
        report_race(access, cell->loads[i], EARLIER_READ);
        cell->loads[i] = (Record){0};
    }
    if (!history) return;
    if (history->loads.count) {
        if (access->site->strength == STRENGTH_ATOMIC)
            prepare_scan(history, &history->loads, access);
        check_reads(&history->loads, access);
    }
    if (!history->reads.count ||
        (is_strong_with_all(history, access) && !history->has_volatile_read))
        return;
    check_reads(&history->reads, access);
    history->has_volatile_read = false;
    for (uint32_t i = 0; i < history->reads.count; i++)
        history->has_volatile_read |=
            site_of(access, history->reads.items[i].record)->strength == STRENGTH_VOLATILE;
}

/** A read that seeds a CAS is excused, so it cannot stand in for a read from another site. */
static bool stands_for(const Access *access, Record load) {
    return !(access->sim->run.uses & USES_CAS) || load.site == access->record.site ||
           load.block < MAX(access->floor, access->sim->first_block);
}

/** Whether no access of this launch can come after both, because nothing in it could order them. */
static bool are_apart(const Sim *sim, Record a, Record b) {
    const uint32_t uses = sim->run.uses;
    if (uses & USES_FENCE) return false;
    return a.block != b.block || (a.thread != b.thread && !(uses & (USES_BARRIER | USES_SYNCWARP)));
}

static void record_plain_load(Cell *cell, const Access *access) {
    Record *loads = cell->loads;
    for (uint32_t i = 0; i < 2; i++) {
        if (!precedes(loads[i], access) || !stands_for(access, loads[i])) continue;
        loads[i] = access->record;
        return;
    }
    // Any later write races with one of two such loads, so they make a third redundant.
    const Sim *sim = access->sim;
    for (uint32_t i = 0; i < 2; i++) {
        if (MIN(loads[0].block, loads[1].block) < sim->first_block ||
            !stands_for(access, loads[0]) || !stands_for(access, loads[1]) ||
            !are_apart(sim, loads[i], access->record))
            continue;
        loads[1 - i] = access->record;
        return;
    }
    entries_add(&history_for(cell, access)->loads, (Entry){.record = access->record}, access);
}

static Entry latest_write(const Cell *cell) {
    const Entries *writes = &cell->history->writes;
    return writes->count ? LAST(*writes) : store_entry(cell);
}

/** The chain of the latest write, if this access can pair with that write; else 0. */
static uint32_t chain_seen(const Cell *cell, const Access *access) {
    const Entry latest = latest_write(cell);
    return latest.chain && can_pair(access, latest.record) ? latest.chain : 0;
}

static uint32_t order_of(const Access *access) {
    return access->site->instruction->order;
}

static void publish(History *history, const Access *access) {
    if (access->sim->run.uses & USES_FENCE)
        order_publish(access->sim, access->thread, &history->published, access->site->scope,
                      order_of(access));
}

static void record_store(Cell *cell, History *history, const Access *access) {
    cell->store = access->record;
    cell->loads[0] = cell->loads[1] = (Record){0};
    if (history) history_restart(history);
    if (access->site->strength != STRENGTH_VOLATILE) return;
    history = history_for(cell, access);
    history->store_chain = ++history->version;
    publish(history, access);
}

/** The newest write of a chain has seen all the others. Only an atomic of narrow scope can race
 * with one of them and not with it, so one from another block and one narrow one are enough. */
static void shorten_chain(History *history, uint32_t chain, const Access *access) {
    Entries *writes = &history->writes;
    uint32_t first = writes->count;
    uint32_t foreign = UINT32_MAX;
    uint32_t narrow = UINT32_MAX;
    for (; first && writes->items[first - 1].chain == chain; first--) {
        const Record record = writes->items[first - 1].record;
        if (foreign == UINT32_MAX && record.block != access->record.block) foreign = first - 1;
        if (narrow == UINT32_MAX && history->has_block_scope && access->site->scope > SCOPE_BLOCK &&
            site_of(access, record)->scope == SCOPE_BLOCK)
            narrow = first - 1;
    }
    const bool keeps_witnesses =
        access->sim->run.uses & USES_BLOCK_ATOMIC && !access->region->is_shared;
    const uint32_t end = writes->count;
    writes->count = first;
    for (uint32_t i = first; i < end; i++) {
        if (i == foreign || i == narrow)
            writes->items[writes->count++] = writes->items[i];
        else if (keeps_witnesses && (foreign < i || narrow < i || history->store_chain == chain))
            entries_add(&history->witnesses, writes->items[i], access);
    }
}

/** A release goes on through atomics, and through the next stores that its own thread makes. */
static bool extends_release(const Entries *writes, const Access *access) {
    if (access->reads || !writes->count) return access->reads;
    const Record latest = LAST(*writes).record;
    return latest.block == access->record.block && latest.thread == access->record.thread &&
           site_of(access, latest)->instruction->opcode == OP_STORE;
}

static void record_atomic_write(const Cell *cell, uint32_t chain, const Access *access) {
    History *history = cell->history;
    if (!chain || !extends_release(&history->writes, access)) published_clear(&history->published);
    history->version++;
    // Whoever sees a store cannot see the writes that were ordered before it, so they join its
    // chain.
    if (chain && (access->reads || precedes(latest_write(cell).record, access)))
        shorten_chain(history, chain, access);
    else
        chain = history->version;
    entries_add(&history->writes, (Entry){access->record, history->version, chain}, access);
    publish(history, access);
}

static void record_strong_access(Cell *cell, const Access *access) {
    History *history = cell->history ? cell->history : history_for(cell, access);
    const Site *site = access->site;
    const uint32_t chain = chain_seen(cell, access);
    if (access->reads && chain && access->sim->run.uses & USES_FENCE)
        order_subscribe(access->thread, &history->published, site->scope, order_of(access));
    if (access->writes)
        record_atomic_write(cell, chain, access);
    else
        entries_add(&history->reads, (Entry){access->record, history->version, chain}, access);

    if (site->strength == STRENGTH_VOLATILE) {
        history->has_volatile_read = true;
        return;
    }
    const uint32_t block = access->record.block;
    history->only_block =
        !history->only_block || history->only_block == block ? block : MANY_BLOCKS;
    history->only_size =
        !history->only_size || history->only_size == site->size ? site->size : MIXED_SIZES;
    history->has_block_scope |= site->scope == SCOPE_BLOCK;
    if (site->instruction->opcode == OP_ATOMIC) count_atomic(&history->atomics, access);
}

static void check_cell(Cell *cell, const Access *access) {
    History *history = cell->history ? history_for(cell, access) : NULL;
    const Strength strength = access->site->strength;
    const bool is_store = access->writes && strength != STRENGTH_ATOMIC;
    const bool repeats = is_store && !access->changes && !(history && history->writes.count);

    if (!precedes(cell->store, access)) {
        const Entry store = store_entry(cell);
        if (!history || !write_precedes(history, &store, access)) {
            report_race(access, cell->store, repeats ? EARLIER_SAME_VALUE : EARLIER_WRITE);
            if (repeats) {
                history = history_for(cell, access);
                entries_add(&history->twins, (Entry){.record = cell->store}, access);
            }
        }
    }
    if (history && history->twins.count && !repeats) {
        check_twins(history, access);
        if (is_store) history->twins.count = 0;
    }
    if (history && history->writes.count) check_atomic_writes(history, access);
    if (access->writes) check_all_reads(cell, history, access);

    if (is_store)
        record_store(cell, history, access);
    else if (strength == STRENGTH_PLAIN)
        record_plain_load(cell, access);
    else
        record_strong_access(cell, access);
}

/** After an atomic in a kernel with no fences, at an address that has not been read since, the next
 * one from the same site and block has only the cell's store to be checked against. */
static void consider_streak(Cell *cell, const Access *access) {
    const History *history = cell->history;
    if (history->writes.count != 1 || access->sim->run.uses & USES_FENCE ||
        access->region->needs_order || history->store_chain || history->loads.count ||
        history->twins.count || history->reads.count ||
        MAX(cell->loads[0].block, cell->loads[1].block) >= access->floor)
        return;
    cell->streak = (Streak){access->record, history->atomics};
    cell->has_streak = true;
}

void check_access(Access access) {
    const bool is_load = is_plain_load(&access);
    const ShadowPage *page =
        shadow_prepare_page(access.region, access.offset, access.size, is_load);
    if (page->is_light && record_first_loads(page, &access)) return;
    if (page->is_light) shadow_prepare_page(access.region, access.offset, access.size, false);
    Cell *cell = &page->cells[cell_index(page, access.offset)];
    for (const Cell *end = cell + (access.size >> page->cell_bits); cell < end; cell++) {
        if (record_common_access(cell, &access)) continue;
        end_streak(cell);
        check_cell(cell, &access);
        if (access.reads && access.writes) consider_streak(cell, &access);
    }
}
