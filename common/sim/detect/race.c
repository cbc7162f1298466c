/** @file
 * The race rule. Two overlapping accesses, one of them a write, race unless causality order relates
 * them or they are morally strong: both atomic, of one size, each within the other's scope.
 * docs/race-detector.md follows one kernel through this file.
 *
 * Each access is compared with what its cell remembers, and is then remembered in its turn. A cell
 * may forget an access only when another that it keeps is certain to show the same race:
 *
 * - A plain or volatile store is compared with everything, and then replaces everything. Whatever
 *   did not race with it came before it, so a later access that follows the store follows those
 * too.
 * - Twins are the exception. A store of the value that is already there is excused, so it cannot
 *   stand for the store that it raced with, and that one is kept.
 * - A chain is a write together with the atomics that built on it, each having seen the one before.
 *   Whoever follows an access that saw a link follows all earlier links. So a chain keeps only its
 *   newest link, and those that an atomic of block scope could still race with.
 * - Witnesses are dropped links that are kept only as proof that their thread saw the chain.
 * - A streak is a run of atomics from one site and block, in a kernel with no fences. Each only
 *   replaces the one before, so the cell holds the latest and its History is not touched.
 * - Two loads that nothing can order make a third redundant: any write races with one of the two.
 */
#include "sim/detect/race.h"

#include <assert.h>

#include "sim/detect/fence_order.h"
#include "sim/detect/narrow.h"

static const Site *site_of(const Access *access, Record record) {
    return access->sim->exec.sites.items[record.site];
}

/** Whether they can synchronise. For this, as in PTX, a volatile access counts as an atomic. */
static bool can_pair(const Access *access, Record record) {
    const Site *earlier = site_of(access, record);
    const Site *later = access->site;
    const Sim *sim = access->sim;
    return earlier->strength != STRENGTH_PLAIN &&
           (earlier->grain == later->grain ||
            (earlier->strength == later->strength &&
             (is_loop_around(sim, earlier, later) || is_loop_around(sim, later, earlier)))) &&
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
           history->only_size == site->grain &&
           (history->only_block == access->record.block ||
            (!history->has_block_scope && site->scope > SCOPE_BLOCK));
}

static bool has_observer(const StampedList *entries, const Stamped *write, const Access *access) {
    for (uint32_t i = entries->count; i--;) {
        const Stamped *entry = &entries->items[i];
        // A read that was excused its fence may be stale, and vouches for no write after it.
        if (entry->chain == write->chain && entry->version >= write->version &&
            !(access->writes && site_of(access, entry->record)->detect.lacks_acquire) &&
            precedes(entry->record, access))
            return true;
    }
    return false;
}

/** Observation order: a write also comes before all that follows an access which saw it, directly
 * or through a chain of atomics. So the last block may reset the ticket with a plain store. */
static bool write_precedes(const History *history, const Stamped *write, const Access *access) {
    return precedes(write->record, access) ||
           (write->chain &&
            (history->has_stale_access || has_observer(&history->writes, write, access) ||
             has_observer(&history->reads, write, access) ||
             has_observer(&history->witnesses, write, access)));
}

static bool follows_changers(const Access *access) {
    const uint32_t both = USES_CAS | USES_NARROW_ACCESS;
    return (access->sim->run.uses & both) == both;
}

static bool changes_byte(const Access *access, uint32_t in_word) {
    return (uint8_t)((access->before ^ access->after) >> 8 * in_word) != 0;
}

static bool follows_changes(const History *history, uint32_t byte, const Access *access) {
    const Changers *changers = history ? history->changers : NULL;
    return !changers || (write_precedes(history, &changers[byte].latest, access) &&
                         write_precedes(history, &changers[byte].overwritten, access));
}

/** Whether one of the two is a word loop that leaves the other's bytes as they are. */
static bool is_beside(const History *history, const Access *access, Record record, bool wrote) {
    if (!follows_changers(access) || record.block < access->sim->detect.first_block) return false;
    const Site *earlier = site_of(access, record);
    const bool loop_is_later = is_loop_around(access->sim, access->site, earlier);
    if (!loop_is_later && !is_loop_around(access->sim, earlier, access->site)) return false;
    const uint32_t size = loop_is_later ? earlier->size : access->size;
    for (uint32_t byte = access->in_word / size * size, end = byte + size; byte < end; byte++)
        if (loop_is_later ? changes_byte(access, byte)
                          : wrote && !follows_changes(history, byte, access))
            return false;
    return true;
}

static Stamped store_entry(const Cell *cell) {
    const uint32_t chain = cell->history ? cell->history->store_chain : 0;
    return (Stamped){cell->store, chain, chain};
}

/** A list that is searched again and again is worth thinning now and then. */
static void prepare_scan(History *history, StampedList *entries, const Access *access) {
    if (entries->count <= 4) return;
    history->scans++;
    if ((history->scans & (history->scans - 1)) == 0) entries_thin(entries, access);
}

static void check_twins(History *history, const Access *access) {
    prepare_scan(history, &history->twins, access);
    for (uint32_t i = history->twins.count; i--;) {
        const Record twin = history->twins.items[i].record;
        if (precedes(twin, access) || is_beside(history, access, twin, true)) continue;
        report_race(access, history->twins.items[i].record, EARLIER_WRITE);
        return;
    }
}

static void check_atomic_writes(const History *history, const Access *access) {
    if (is_strong_with_all(history, access)) return;
    for (uint32_t i = history->writes.count; i--;) {
        const Stamped *write = &history->writes.items[i];
        if (is_morally_strong(access, write->record) || write_precedes(history, write, access) ||
            is_beside(history, access, write->record, true))
            continue;
        report_race(access, write->record, EARLIER_WRITE);
        return;
    }
}

/** A read that has raced with this write has been reported, and is dropped. */
static void check_reads(StampedList *entries, const Access *access) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < entries->count; i++) {
        const Stamped entry = entries->items[i];
        if (precedes(entry.record, access) || is_morally_strong(access, entry.record) ||
            is_beside(NULL, access, entry.record, false))
            entries->items[kept++] = entry;
        else
            report_race(access, entry.record, EARLIER_READ);
    }
    entries->count = kept;
}

static void check_all_reads(Cell *cell, History *history, const Access *access) {
    for (uint32_t i = 0; i < 2; i++) {
        if (precedes(cell->loads[i], access) || is_beside(NULL, access, cell->loads[i], false))
            continue;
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
           load.block < MAX(access->floor, access->sim->detect.first_block);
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
        if (MIN(loads[0].block, loads[1].block) < sim->detect.first_block ||
            !stands_for(access, loads[0]) || !stands_for(access, loads[1]) ||
            !are_apart(sim, loads[i], access->record))
            continue;
        loads[1 - i] = access->record;
        return;
    }
    entries_add(&history_for(cell, access)->loads, (Stamped){.record = access->record}, access);
}

static Stamped latest_write(const Cell *cell) {
    const StampedList *writes = &cell->history->writes;
    return writes->count ? LAST(*writes) : store_entry(cell);
}

/** The chain of the latest write, if this access can pair with that write; else 0. */
static uint32_t chain_seen(const Cell *cell, const Access *access) {
    const Stamped latest = latest_write(cell);
    return latest.chain && can_pair(access, latest.record) ? latest.chain : 0;
}

static uint64_t address_of(const Access *access) {
    return access->region->address + access->offset;
}

static void publish(History *history, const Access *access) {
    if (access->sim->run.uses & USES_FENCE)
        order_publish(access->sim, access->thread, &history->published, address_of(access));
    if (follows_fence_order(access->sim)) fence_order_write(access->thread, &history->fences);
}

static void record_store(Cell *cell, History *history, const Access *access) {
    if (history && history->fences &&
        (access->site->strength != STRENGTH_VOLATILE || !chain_seen(cell, access) ||
         !has_heard_of_fence(access->thread)))
        clock_assign(&history->fences, NULL);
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
    StampedList *writes = &history->writes;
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

static void note_changer(History *history, Stamped write, const Access *access) {
    if (!history->changers) history->changers = allocate(LOOP_BYTES, sizeof(Changers));
    const bool is_loop = is_word_loop(access->sim, access->site);
    for (uint32_t i = 0; i < MIN(access->size, LOOP_BYTES); i++) {
        if (is_loop && !changes_byte(access, i)) continue;
        Changers *changers = &history->changers[(access->offset + i) % LOOP_BYTES];
        if (changers->latest.chain != write.chain && !precedes(changers->latest.record, access))
            changers->overwritten = changers->latest;
        changers->latest = write;
    }
}

static void record_atomic_write(const Cell *cell, uint32_t chain, const Access *access) {
    History *history = cell->history;
    // A release goes on through atomics, which see it. A store puts an end to it.
    if ((!chain || !access->reads) && !access->is_stale) published_clear(&history->published);
    if (history->fences && (!chain || (!access->reads && !has_heard_of_fence(access->thread))))
        clock_assign(&history->fences, NULL);
    history->version++;
    // Whoever sees a store cannot see the writes that were ordered before it, so they join its
    // chain.
    if (chain && (access->reads || precedes(latest_write(cell).record, access)))
        shorten_chain(history, chain, access);
    else
        chain = history->version;
    assert(chain && chain <= history->version && "a chain is named after its first version");
    const Stamped write = {access->record, history->version, chain};
    entries_add(&history->writes, write, access);
    if (follows_changers(access)) note_changer(history, write, access);
    publish(history, access);
}

static void record_strong_access(Cell *cell, const Access *access) {
    History *history = cell->history ? cell->history : history_for(cell, access);
    const Site *site = access->site;
    const uint32_t chain = chain_seen(cell, access);
    const bool is_reduction =
        site->instruction->opcode == OP_ATOMIC && site->instruction->flags & FLAG_REDUCTION;
    history->has_stale_access |= access->is_stale;
    if (access->reads && !is_reduction && !access->has_versions &&
        access->sim->run.uses & USES_FENCE)
        order_subscribe(access->sim, access->thread, chain ? &history->published : NULL,
                        address_of(access));
    if (access->reads && !is_reduction && chain && follows_fence_order(access->sim))
        fence_order_read(access->thread, history->fences);
    if (access->writes)
        record_atomic_write(cell, chain, access);
    else
        entries_add(&history->reads, (Stamped){access->record, history->version, chain}, access);

    if (site->strength == STRENGTH_VOLATILE) {
        history->has_volatile_read = true;
        return;
    }
    const uint32_t block = access->record.block;
    history->only_block =
        !history->only_block || history->only_block == block ? block : MANY_BLOCKS;
    history->only_size =
        !history->only_size || history->only_size == site->grain ? site->grain : MIXED_SIZES;
    history->has_block_scope |= site->scope == SCOPE_BLOCK;
    if (site->instruction->opcode == OP_ATOMIC) count_atomic(&history->atomics, access);
}

static bool is_store(const Access *access) {
    return access->writes && access->site->strength != STRENGTH_ATOMIC;
}

static void check_cell(Cell *cell, const Access *access) {
    assert(!cell->has_streak && "the loads are where a streak would be");
    History *history = cell->history ? history_for(cell, access) : NULL;
    const bool repeats =
        is_store(access) && !access->changes && !(history && history->writes.count);

    if (!precedes(cell->store, access) && !is_beside(history, access, cell->store, true)) {
        const Stamped store = store_entry(cell);
        if (!history || !write_precedes(history, &store, access)) {
            report_race(access, cell->store, repeats ? EARLIER_SAME_VALUE : EARLIER_WRITE);
            if (repeats) {
                history = history_for(cell, access);
                entries_add(&history->twins, (Stamped){.record = cell->store}, access);
            }
        }
    }
    if (history && history->twins.count && !repeats) {
        check_twins(history, access);
        if (is_store(access)) history->twins.count = 0;
    }
    if (history && history->writes.count) check_atomic_writes(history, access);
    if (access->writes) check_all_reads(cell, history, access);
}

static void record_in_cell(Cell *cell, const Access *access) {
    if (is_store(access))
        record_store(cell, cell->history, access);
    else if (access->site->strength == STRENGTH_PLAIN)
        record_plain_load(cell, access);
    else
        record_strong_access(cell, access);
}

/** After an atomic in a kernel with no fences, at an address that has not been read since, the next
 * one from the same site and block has only the cell's store to be checked against. */
static void consider_streak(Cell *cell, const Access *access) {
    const History *history = cell->history;
    if (history->writes.count != 1 || access->sim->run.uses & USES_FENCE ||
        follows_changers(access) || access->region->needs_order || history->store_chain ||
        history->loads.count || history->twins.count || history->reads.count ||
        MAX(cell->loads[0].block, cell->loads[1].block) >= access->floor)
        return;
    cell->streak = (Streak){access->record, history->atomics};
    cell->has_streak = true;
}

void check_access(Access access) {
    const bool is_load = is_plain_load(&access);
    const ShadowPage *page = shadow_prepare_page(&access, is_load);
    if (page->is_light && record_first_loads(page, &access)) return;
    if (page->is_light) shadow_prepare_page(&access, false);
    Cell *const first = &page->cells[cell_index(page, access.offset)];
    const Cell *const end = first + (access.size >> page->cell_bits);
    // What it acquires at one cell must not excuse it at the next.
    const bool records_later = end - first > 1 && access.site->strength == STRENGTH_ATOMIC &&
                               access.site->instruction->order & ORDER_ACQUIRE;
    for (Cell *cell = first; cell < end; cell++) {
        access.in_word = ((uint32_t)(cell - page->cells) << page->cell_bits) % LOOP_BYTES;
        if (!records_later && record_common_access(cell, &access)) continue;
        end_streak(cell);
        check_cell(cell, &access);
        if (records_later) continue;
        record_in_cell(cell, &access);
        if (access.reads && access.writes) consider_streak(cell, &access);
    }
    for (Cell *cell = first; records_later && cell < end; cell++) record_in_cell(cell, &access);
}
