/** @file
 * Says which wait a racing copy lacks, and why an mbarrier never opens.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "sim/async/async.h"
#include "sim/explain/describe.h"

static bool is_copy(const Site *site) {
    return site->instruction->opcode == OP_ASYNC;
}

static bool is_in_own_block(const Access *access, Record record) {
    return log_of(access->sim, record.block)->number ==
           log_of(access->sim, access->thread->block->serial)->number;
}

static bool holds_mbarrier(const Access *access) {
    const BlockAsync *async = access->thread->block->async;
    for (uint32_t i = 0; async && i < async->mbarriers.count; i++) {
        const Mbarrier *mbarrier = &async->mbarriers.items[i];
        if (mbarrier->region == access->region &&
            mbarrier->offset < access->offset + access->size &&
            access->offset < mbarrier->offset + MBARRIER_BYTES)
            return true;
    }
    return false;
}

/** For a copy that the access's own block has issued. */
static const char *missing_wait(const Access *access, Record record, const Site *copy, bool wrote) {
    const Block *block = access->thread->block;
    const AsyncStep step = copy->instruction->mode;
    if (step == ASYNC_BULK_IN)
        return "A bulk copy is complete only for a thread that has waited for the phase of its "
               "mbarrier that counts it. That phase must expect all of its bytes.";
    const CopyGroups *groups =
        &block->async->groups[record.thread][step == ASYNC_COPY ? GROUPS_SMALL : GROUPS_BULK];
    if (record.tick < (wrote ? groups->complete : groups->read))
        return "The thread that issued it has waited for it, but a wait covers only a thread's own "
               "copies. A __syncthreads() must follow the wait.";
    if (record.tick < groups->tied)
        return "It is tied to an mbarrier, and this thread has not waited for that phase to end.";
    if (record.tick < groups->read)
        return "A wait with `.read` says only that the source may be used again.";
    if (record.tick < groups->waited)
        return "The thread that issued it waits for too few groups: a wait for N leaves the newest "
               "N under way, and this copy is in one of those.";
    if (record.tick >= groups->committed)
        return "It is in no committed group, and a wait covers only those. Commit it, then wait; "
               "a barrier does not complete a copy.";
    if (record.thread == access->thread->index)
        return "Even the thread that issued it must wait for it first.";
    return record.tick < block->barrier_tick
               ? "A barrier does not complete a copy. The thread that issued it must wait for it "
                 "first, and then come to the barrier."
               : "The thread that issued it must wait for it, and a __syncthreads() must follow "
                 "before another thread uses the memory.";
}

static const char stage_reused[] =
    "The asynchronous copy reuses a stage that another thread may still be reading. A barrier must "
    "come between a stage's last read and its next copy, as well as between the wait for that "
    "copy and the next read.";

/** The copy was issued since the latest barrier, and this thread has yet to issue its own. */
static bool reads_earlier_round(const Access *access, Record record, const Site *copy) {
    const Block *block = access->thread->block;
    if (access->writes || copy->instruction->mode != ASYNC_COPY || !access->region->is_shared ||
        record.thread == access->thread->index)
        return false;
    const uint32_t committed = block->async->groups[access->thread->index][GROUPS_SMALL].committed;
    return committed && committed < block->barrier_tick && block->barrier_tick < record.tick;
}

static char *unfinished_copy(const Access *access, Record record, const Site *copy, bool wrote) {
    if (reads_earlier_round(access, record, copy)) return copy_string(stage_reused);
    return format_string(
        "%s %s",
        wrote ? "The asynchronous copy may still be under way."
              : "The source is written while the asynchronous copy may still be reading it.",
        is_in_own_block(access, record)
            ? missing_wait(access, record, copy, wrote)
            : "It belongs to another block, which must wait for it and then signal with a fence.");
}

static const char *early_copy(const Access *access, Record record, bool earlier_wrote) {
    if (precedes(record, access))
        return "A proxy fence is missing. A bulk copy may not see what threads have written to "
               "shared memory, unless each of them passes fence.proxy.async before the barrier.";
    if (!is_in_own_block(access, record))
        return "Nothing orders the asynchronous copy after the other access. The threads are in "
               "different blocks, which run in any order.";
    if (!access->writes)
        return "The source is written while the asynchronous copy may be reading it. A barrier "
               "must come between the write and the copy, or a wait and a barrier between the "
               "copy and the write.";
    if (earlier_wrote)
        return "Nothing orders the asynchronous copy after the other write. No barrier lies "
               "between them.";
    if (access->finds_undefined)
        return "The read may come before the asynchronous copy. The thread that issues it must "
               "wait for it, and a barrier must come between that wait and the read.";
    return stage_reused;
}

char *async_race_cause(const Access *access, Record earlier, bool earlier_wrote) {
    const Site *first = access->sim->exec.sites.items[earlier.site];
    if (holds_mbarrier(access) || (!is_copy(first) && !is_copy(access->site)))
        return copy_string("Nothing orders these two. One thread must initialise an mbarrier, and "
                           "a __syncthreads() must come between that and the others' uses.");
    return is_copy(first) ? unfinished_copy(access, earlier, first, earlier_wrote)
                          : copy_string(early_copy(access, earlier, earlier_wrote));
}

static const Mbarrier *awaited_by(const Sim *sim, const Thread *thread) {
    const Polling *polling = &thread->sched.polling;
    const BlockAsync *async = thread->block->async;
    if (!async || !thread->stack || !(warp_of(thread)->runnable & lane_bit(thread)) ||
        !polling->site || polling->progress != sim->run.sched.progress)
        return NULL;
    for (uint32_t i = 0; i < async->mbarriers.count; i++) {
        const Mbarrier *mbarrier = &async->mbarriers.items[i];
        if (polling->bytes == mbarrier->region->bytes + mbarrier->offset) return mbarrier;
    }
    return NULL;
}

static void tell_counts(const Thread *thread, const Mbarrier *mbarrier, Text *cause) {
    const Polling *polling = &thread->sched.polling;
    if (polling->site->instruction->mode == MBARRIER_TEST && polling->operand != mbarrier->phase)
        text_printf(cause,
                    "It arrived in phase %u, and has missed the end of that: the mbarrier is "
                    "already in phase %u. A count of %u is too small for the threads that arrive.",
                    polling->operand, mbarrier->phase, mbarrier->expected);
    else if (mbarrier->bytes_due && !mbarrier->pending)
        text_printf(cause,
                    "Phase %u has had all its arrivals, but it was told to expect %" PRId64
                    " bytes %s than its copies bring.",
                    mbarrier->phase, imaxabs(mbarrier->bytes_due),
                    mbarrier->bytes_due > 0 ? "more" : "fewer");
    else
        text_printf(cause,
                    "It expects %u arrivals in each phase, and phase %u has had %u. The count must "
                    "be the number that arrive, and a thread that leaves early must call "
                    "arrive_and_drop(). A wait by parity must name the phase that is to end.",
                    mbarrier->expected, mbarrier->phase,
                    mbarrier->expected - MIN(mbarrier->pending, mbarrier->expected));
}

bool tell_mbarrier_wait(const Sim *sim, Finding *hang, Text *cause) {
    const Run *run = &sim->run;
    for (uint32_t i = 0; i < run->sched.resident.count * run->block_threads; i++) {
        const Thread *thread =
            &run->sched.resident.items[i / run->block_threads]->threads[i % run->block_threads];
        const Mbarrier *mbarrier = awaited_by(sim, thread);
        if (!mbarrier) continue;
        char *waiter = describe_thread(sim, thread->block->serial, thread->index, true);
        char *name = describe_cell(mbarrier->region, (int64_t)mbarrier->offset, MBARRIER_BYTES);
        text_printf(cause, "T%s waits at the mbarrier `%s`. ", waiter + 1, name);
        tell_counts(thread, mbarrier, cause);
        add_place(hang, source_line_of(sim, mbarrier->init->context, mbarrier->init->instruction),
                  NULL, "sets its count");
        hang->priority = 1;
        free(name);
        free(waiter);
        return true;
    }
    return false;
}
