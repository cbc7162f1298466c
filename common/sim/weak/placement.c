/** @file
 * Where among a cell's writes an access may go, by the axioms of the PTX memory model.
 *
 * A cell lists its writes in coherence order, and an access is placed just after one of them. That
 * is the newest, or with a "lag" an older one:
 *
 *     x:  0 ---- 1            thread A:  x = 1; flag = 1;
 *          ^                  thread B:  sees flag == 1, and then x == 0: a lag of one
 *
 * - No access goes before a write that its thread is ordered after, or that it is ordered after a
 *   reader of. That is the floor, and fences and barriers work by raising it.
 * - A load may go anywhere from the floor up.
 * - A write goes into the list, so an atomic that came next now reads from it. That rewrites the
 *   past, which is sound only where nobody can tell: no thread has used a value that depends on
 *   that read, and none has acquired what the new write would have released to it.
 *
 * An atomic that changes nothing, such as atomicAdd(p, 0) or a failed CAS, is still a write.
 */
#include <assert.h>
#include <string.h>

#include "sim/exec/arithmetic.h"
#include "sim/weak/weak.h"

/** A volatile read stands in for an acquire: see IDIOM_VOLATILE_DATA. */
static bool follows(const Sim *sim, const Intent *intent, Record record) {
    const Ordering *ordering = &intent->thread->detect.ordering;
    return is_ordered(sim, intent->thread, &record, sim->detect.first_block) ||
           (intent->site->strength == STRENGTH_VOLATILE &&
            (clock_knows(sim, ordering->overheard, record) ||
             clock_knows(sim, ordering->pending[FOR_BLOCK], record) ||
             clock_knows(sim, ordering->pending[FOR_DEVICE], record)));
}

static bool is_floor(const Sim *sim, const Intent *intent, const Version *version) {
    bool is_known = follows(sim, intent, version->writer);
    for (uint32_t i = 0; i < version->reader_count && !is_known; i++)
        is_known = follows(sim, intent, version->readers[i]);
    return is_known;
}

/** Whether the later can synchronise with the earlier. */
static bool can_pair(const Sim *sim, Record earlier, Record later) {
    const Site *first = site_of_record(sim, earlier), *second = site_of_record(sim, later);
    return MIN(first->strength, second->strength) != STRENGTH_PLAIN &&
           (earlier.block == later.block || MIN(first->scope, second->scope) > SCOPE_BLOCK);
}

static const Instruction *write_of(const Sim *sim, const Version *version) {
    return site_of_record(sim, version->writer)->instruction;
}

/** How far the order goes that the write would hand to the atomics after `before`. */
static Scope news_scope(const Sim *sim, const Intent *intent, const Version *before) {
    const Instruction *write = intent->site->instruction;
    const Published *inherited = &before->published;
    if ((inherited->to_device || inherited->to_blocks.count) &&
        !can_pair(sim, before->writer, before[1].writer))
        return SCOPE_DEVICE;
    const Scope own =
        order_released_scope(intent->thread, intent->region->address + intent->offset);
    return write->order & ORDER_RELEASE ? MAX(own, (Scope)write->scope) : own;
}

static bool has_missed_news(const Sim *sim, const Version *version, Scope news, uint32_t from) {
    const bool writer_hears = !(write_of(sim, version)->flags & FLAG_REDUCTION);
    for (uint32_t i = 0; news && i < version->reader_count + (uint32_t)writer_hears; i++) {
        const Record hearer = i < version->reader_count ? version->readers[i] : version->writer;
        if ((news > SCOPE_BLOCK || hearer.block == from) && has_acquired_since(sim, hearer, from))
            return true;
    }
    return false;
}

static bool can_write_after(const Sim *sim, const Intent *intent, const Version *before) {
    if (intent->site->strength != STRENGTH_ATOMIC) return false;
    const Scope news = news_scope(sim, intent, before);
    bool depends = true; // The value that `next` reads comes from the new write.
    for (const Version *next = before + 1; next <= version_at(intent->cell, 0); next++) {
        const Instruction *update = write_of(sim, next);
        if (update->opcode == OP_STORE) break;
        if (depends && !instruction_is_blind(update)) return false;
        depends &= update->mode != ATOMIC_EXCH;
        if ((depends && next->reader_count) ||
            has_missed_news(sim, next, news, intent->thread->block->serial))
            return false;
    }
    return true;
}

uint32_t allowed_lags(const Sim *sim, const Intent *intent) {
    uint32_t lags = 1;
    const bool only_reads = intent->site->instruction->opcode == OP_LOAD;
    for (uint32_t lag = 1; has_versions(intent) && lag < intent->cell->versions.count; lag++) {
        const Version *before = version_at(intent->cell, lag);
        if (is_floor(sim, intent, before + 1)) break;
        if (only_reads || can_write_after(sim, intent, before)) lags |= 1U << lag;
    }
    return lags;
}

static bool is_same_thread(Record a, Record b) {
    return a.block == b.block && a.thread == b.thread;
}

bool has_seen_version(const WeakCell *cell, const Version *version, Record reader) {
    bool has_seen = false;
    for (; version <= version_at(cell, 0); version++) {
        has_seen |= is_same_thread(version->writer, reader);
        for (uint32_t i = 0; i < version->reader_count; i++)
            has_seen |= is_same_thread(version->readers[i], reader);
    }
    return has_seen;
}

/** A thread that reads its own atomic counts too, since it then knows what that one found. */
static void add_reader(WeakCell *cell, Version *version, Record reader) {
    if (version == cell->versions.items) return;
    for (uint32_t i = 0; i < version->reader_count; i++)
        if (is_same_thread(version->readers[i], reader)) return;
    if (version->reader_count < MOST_READERS)
        version->readers[version->reader_count++] = reader;
    else // Nobody can go before the oldest, so its readers do not matter.
        forget_versions(cell, (uint32_t)(version - cell->versions.items));
}

static void tell_hearer(Sim *sim, Record hearer, const Published *news, uint64_t address) {
    for (uint32_t i = 0; i < sim->run.sched.resident.count; i++) {
        const Block *block = sim->run.sched.resident.items[i];
        if (block->serial == hearer.block && block->threads[hearer.thread].stack)
            order_hear(sim, &block->threads[hearer.thread], news, address);
    }
}

static uint64_t redo_update(const Instruction *update, const Region *region,
                            const Version *version) {
    const uint64_t found = version[-1].value;
    if (update->mode == ATOMIC_CAS) return found == version->operand ? version->swap : found;
    return apply_atomic(update, region->is_shared, found, version->operand);
}

/** The atomics after a write that was placed early now build on it. */
static void rebuild_after(const Intent *intent, const Version *early, const Access *access) {
    Sim *sim = access->sim;
    const Region *region = intent->region;
    Version *const newest = version_at(intent->cell, 0);
    bool depends = true;
    for (Version *next = newest - (newest - early) + 1; next <= newest; next++) {
        const Instruction *update = write_of(sim, next);
        if (update->opcode == OP_STORE) break;
        depends &= update->mode != ATOMIC_EXCH;
        if (depends) next->value = redo_update(update, region, next);
        published_merge(sim, &next->published, &early->published);
        if (!(update->flags & FLAG_REDUCTION))
            tell_hearer(sim, next->writer, &early->published, region->address + intent->offset);
        for (uint32_t i = 0; i < next->reader_count; i++)
            tell_hearer(sim, next->readers[i], &early->published, region->address + intent->offset);
    }
    store_bytes(region->bytes + intent->offset, newest->value, intent->cell->size);
}

/** A thread that polls with an atomic would soon push every older value out. */
static bool repeats_poll(const WeakCell *cell, const Access *access) {
    const Version *newest = version_at(cell, 0);
    return cell->versions.count > 1 && access->reads && access->after == access->before &&
           newest[-1].value == newest->value && is_same_thread(newest->writer, access->record) &&
           newest->writer.site == access->record.site &&
           !instruction_is_blind(access->site->instruction);
}

static Version *insert_version(WeakCell *cell, uint32_t lag, Version version) {
    PUSH(cell->versions, version);
    Version *place = version_at(cell, lag);
    memmove(place + 1, place, lag * sizeof *place);
    *place = version;
    return place;
}

static void place_write(const Intent *intent, uint32_t lag, const Access *access) {
    Sim *sim = access->sim;
    WeakCell *cell = intent->cell;
    const Instruction *write = access->site->instruction;
    Version *version = version_at(cell, lag);
    if (lag || !repeats_poll(cell, access)) {
        version = insert_version(cell, lag,
                                 (Version){.value = access->after,
                                           .operand = access->operand,
                                           .name = next_name(sim, intent->thread),
                                           .writer = access->record});
        if (instruction_is_blind(write) && write->mode == ATOMIC_CAS)
            preview_access(intent, access->operand, &version->swap);
        // A release goes on through atomics, which see it. A store puts an end to it.
        if (access->reads && can_pair(sim, version[-1].writer, access->record))
            published_merge(sim, &version->published, &version[-1].published);
    }
    if (access->site->strength != STRENGTH_PLAIN && sim->run.uses & USES_FENCE)
        order_publish(sim, intent->thread, &version->published,
                      intent->region->address + intent->offset);
    if (lag) rebuild_after(intent, version, access);
    if (cell->versions.count > MOST_VERSIONS) forget_versions(cell, 1);
}

void place_access(const Intent *intent, uint32_t lag, const Access *access) {
    Sim *sim = access->sim;
    const Instruction *instruction = access->site->instruction;
    assert(has_versions(intent) && lag < intent->cell->versions.count);
    Version *seen = version_at(intent->cell, lag);
    const bool is_reduction =
        instruction->opcode == OP_ATOMIC && instruction->flags & FLAG_REDUCTION;
    if (access->reads && !is_reduction && access->site->strength != STRENGTH_PLAIN &&
        sim->run.uses & USES_FENCE)
        order_subscribe(sim, intent->thread,
                        can_pair(sim, seen->writer, access->record) ? &seen->published : NULL,
                        intent->region->address + intent->offset);
    if (instruction->opcode == OP_LOAD)
        add_reader(intent->cell, seen, access->record);
    else
        place_write(intent, lag, access);
}
