/** @file
 * `cp.async` and `cp.async.bulk`, with their groups.
 */
#include <string.h>

#include "sim/async/async.h"
#include "sim/detect/race.h"
#include "sim/detect/taint.h"
#include "sim/exec/memory.h"
#include "sim/explain/describe.h"

/** The two ends of a copy. Where the source is the shorter, zeros make up the rest. */
typedef struct {
    Stretch from, to;
    Record reader, writer;
} CopyEnds;

static Stop fault_copy(Sim *sim, const Thread *thread, FindingKind kind, const char *message,
                       char *cause) {
    Finding finding = {.kind = kind, .message = copy_string(message)};
    finding.cause = cause;
    add_thread_place(sim, &finding, thread, "copies asynchronously");
    report_finding(sim, finding);
    return end_launch(sim, kind == FINDING_MISALIGNED ? LAUNCH_MISALIGNED : LAUNCH_BAD_ADDRESS);
}

static bool find_global(Sim *sim, const Thread *thread, uint64_t address, uint32_t size,
                        Stretch *found) {
    if (space_of(address) == SPACE_GLOBAL)
        return find_stretch(sim, thread, address, size, thread->pc->size, found);
    fault_copy(sim, thread, FINDING_BAD_ADDRESS, "asynchronous copy that has no global end",
               copy_string("An asynchronous copy goes between shared and global memory. This "
                           "address should be the global one, and is shared, local or constant."));
    return false;
}

static bool find_shared(Sim *sim, const Thread *thread, uint64_t slot, uint32_t size,
                        Stretch *found) {
    return find_stretch(sim, thread, shared_address(slot), size, thread->pc->size, found);
}

static void advance(Stretch *stretch, uint32_t size) {
    stretch->offset += size;
    stretch->size -= size;
}

/** A bulk copy reads shared memory by another path than the one that threads write it by. */
static void check_proxy_fence(const Access *read) {
    const uint32_t step = read->sim->run.uses & USES_NARROW_ACCESS ? 1 : sizeof(uint32_t);
    for (uint32_t i = 0; i < read->size; i += step) {
        const Record write = latest_writer(read->region, read->offset + i);
        if (write.block == read->thread->block->serial && precedes(write, read) &&
            !is_behind_proxy_fence(read->sim, read->thread, write))
            report_race(read, write, EARLIER_WRITE);
    }
}

static void move_bytes(Sim *sim, Thread *thread, CopyEnds ends) {
    static const uint8_t zeros[16];
    if (ends.to.region->is_lent) region_own(sim, ends.to.region);
    while (ends.to.size) {
        const bool has_source = ends.from.size;
        Access read = {0};
        Access write = first_piece(sim, thread, ends.to, ends.writer);
        if (has_source) {
            Stretch from = ends.from, to = ends.to;
            from.size = MIN(from.size, write.size);
            read = first_piece(sim, thread, from, ends.reader);
            if (read.region->is_shared) check_proxy_fence(&read);
            observe_piece(&read);
            to.size = read.size;
            if (read.size < write.size) write = first_piece(sim, thread, to, ends.writer);
            advance(&ends.from, read.size);
        }
        const uint8_t *bytes = has_source ? read.region->bytes + read.offset : zeros;
        uint8_t *target = write.region->bytes + write.offset;
        write.reads = false;
        write.writes = true;
        write.changes = write.finds_undefined || memcmp(target, bytes, write.size) != 0;
        observe_piece(&write);
        follow_through_copy(has_source ? &read : NULL, &write);
        memcpy(target, bytes, write.size);
        sim->run.sched.progress += write.changes;
        advance(&ends.to, write.size);
    }
}

static Stop copy_small(Sim *sim, Thread *thread) {
    const Instruction *copy = thread->pc;
    const uint64_t *slots = frame_slots(thread);
    const uint32_t bytes_read = (uint32_t)slots[copy->c];
    if (bytes_read > copy->size)
        return fault_copy(sim, thread, FINDING_OUT_OF_BOUNDS,
                          "asynchronous copy whose source is larger than the copy",
                          format_string("It is told to read %u bytes, and to write only %u.",
                                        bytes_read, copy->size));
    CopyEnds ends = {0};
    if (!find_shared(sim, thread, slots[copy->a], copy->size, &ends.to) ||
        (bytes_read && !find_global(sim, thread, slots[copy->b], bytes_read, &ends.from)))
        return STOP_ENDED;
    ends.reader = ends.writer =
        engine_record(sim, thread, &thread->block->async->engines[ENGINE_SMALL]);
    move_bytes(sim, thread, ends);
    return STOP_NONE;
}

static Stop copy_in(Sim *sim, Thread *thread, uint32_t size) {
    const Instruction *copy = thread->pc;
    const uint64_t *slots = frame_slots(thread);
    CopyEnds ends = {0};
    if (!find_shared(sim, thread, slots[copy->a], size, &ends.to) ||
        !find_global(sim, thread, slots[copy->b], size, &ends.from))
        return STOP_ENDED;
    Mbarrier *mbarrier = use_mbarrier(sim, thread, shared_address(slots[copy->e]));
    if (!mbarrier) return STOP_ENDED;
    ends.reader = ends.writer = engine_record(sim, thread, &mbarrier->engine);
    move_bytes(sim, thread, ends);
    add_flight(sim, mbarrier, (Flight){ends.writer, size});
    return STOP_NONE;
}

static Stop copy_out(Sim *sim, Thread *thread, uint32_t size) {
    const Instruction *copy = thread->pc;
    const uint64_t *slots = frame_slots(thread);
    CopyEnds ends = {0};
    if (!find_global(sim, thread, slots[copy->a], size, &ends.to) ||
        !find_shared(sim, thread, slots[copy->b], size, &ends.from))
        return STOP_ENDED;
    if (ends.to.region->is_read_only) return fault_read_only(sim, thread, ends.to.region);
    uint32_t *engines = thread->block->async->engines;
    ends.reader = engine_record(sim, thread, &engines[ENGINE_BULK_READS]);
    ends.writer = engine_record(sim, thread, &engines[ENGINE_BULK_WRITES]);
    move_bytes(sim, thread, ends);
    return STOP_NONE;
}

static Stop copy_bulk(Sim *sim, Thread *thread) {
    const uint32_t size = (uint32_t)frame_slots(thread)[thread->pc->c];
    if (size % BULK_GRAIN)
        return fault_copy(sim, thread, FINDING_MISALIGNED, "bulk copy of a misaligned size",
                          format_string("A bulk copy moves a multiple of %d bytes, and this one is "
                                        "given %u.",
                                        BULK_GRAIN, size));
    if (!size) return STOP_NONE;
    return thread->pc->mode == ASYNC_BULK_IN ? copy_in(sim, thread, size)
                                             : copy_out(sim, thread, size);
}

static void commit_group(Thread *thread, CopyGroups *groups) {
    groups->committed = ++thread->block->tick;
    PUSH(groups->open, groups->committed);
}

static void wait_for_groups(Thread *thread, CopyGroups *groups) {
    const AsyncStep step = thread->pc->mode;
    const uint32_t *engines = thread->block->async->engines;
    const uint32_t left = (uint32_t)frame_slots(thread)[thread->pc->b];
    groups->waited = groups->committed;
    if (groups->open.count <= left) return;
    const uint32_t done = groups->open.count - left, tick = groups->open.items[done - 1];
    Clock **known = &thread->detect.ordering.known;
    groups->read = MAX(groups->read, tick);
    learn_copies(known, engines[step == ASYNC_WAIT ? ENGINE_SMALL : ENGINE_BULK_READS],
                 thread->index, tick);
    if (step == ASYNC_BULK_WAIT_READ) return;
    if (step == ASYNC_BULK_WAIT)
        learn_copies(known, engines[ENGINE_BULK_WRITES], thread->index, tick);
    groups->complete = tick;
    memmove(groups->open.items, groups->open.items + done, left * sizeof(uint32_t));
    groups->open.count = left;
}

static Stop run_copy_step(Sim *sim, Thread *thread) {
    CopyGroups *groups = thread->block->async->groups[thread->index];
    switch ((AsyncStep)thread->pc->mode) {
    case ASYNC_COPY: return copy_small(sim, thread);
    case ASYNC_BULK_IN:
    case ASYNC_BULK_OUT: return copy_bulk(sim, thread);
    case ASYNC_COMMIT: commit_group(thread, &groups[GROUPS_SMALL]); break;
    case ASYNC_WAIT: wait_for_groups(thread, &groups[GROUPS_SMALL]); break;
    case ASYNC_BULK_COMMIT: commit_group(thread, &groups[GROUPS_BULK]); break;
    case ASYNC_BULK_WAIT:
    case ASYNC_BULK_WAIT_READ: wait_for_groups(thread, &groups[GROUPS_BULK]); break;
    case ASYNC_PROXY_FENCE: pass_proxy_fence(sim, thread); break;
    }
    return STOP_NONE;
}

Stop run_async(Sim *sim, Thread *thread, uint32_t *turn) {
    const bool is_mbarrier = thread->pc->opcode == OP_MBARRIER;
    // A route switches threads only at the accesses that it knows.
    if ((is_mbarrier || thread->pc->mode <= ASYNC_BULK_OUT) && !sim->run.launch.route) {
        if (*turn == 0) return STOP_TURN_UP;
        *turn = is_mbarrier && sim->run.sched.atomic_ends_turn ? 0 : *turn - 1;
    }
    async_of(sim, thread->block);
    const Stop stop = is_mbarrier ? run_mbarrier(sim, thread) : run_copy_step(sim, thread);
    if (stop != STOP_ENDED) thread->pc++;
    return stop;
}
