/** @file
 * Block barriers, and the ending of threads, which barriers do not wait for.
 */
#include "sim/count/count.h"
#include "sim/detect/race.h"
#include "sim/detect/taint.h"
#include "sim/exec/thread.h"
#include "sim/explain/describe.h"
#include "sim/explain/story.h"

static void report_divergence(Sim *sim, const Thread *first, const Thread *second) {
    Finding finding = {
        .kind = FINDING_BARRIER_DIVERGENCE,
        .message = copy_string("threads of one block wait at different barriers"),
        .cause = copy_string("Every thread of a block must reach the same __syncthreads(). Two of "
                             "them on different paths are two barriers, not one; a GPU may hang or "
                             "let threads through early. Move the barrier out of the branch."),
    };
    add_thread_place(sim, &finding, first, "waits here");
    add_thread_place(sim, &finding, second, "waits here");
    report_finding(sim, finding);
}

static void note_early_return(Sim *sim, const Thread *waiting) {
    Finding finding = {
        .kind = FINDING_BARRIER_DIVERGENCE,
        .severity = SEVERITY_NOTE,
        .idiom = IDIOM_EARLY_RETURN,
        .message = copy_string("some threads have returned and never reach this barrier"),
        .cause = copy_string("A barrier does not wait for threads that have returned, and gives "
                             "their accesses no order. That is fine if nothing depends on them."),
    };
    add_place(&finding, source_line_of(sim, waiting->context, waiting->pc), NULL, NULL);
    report_finding(sim, finding);
}

static bool at_same_barrier(const Thread *a, const Thread *b) {
    if (frame_slots(a)[a->pc->b] % 16 != frame_slots(b)[b->pc->b] % 16) return false;
    return current_site(a) == current_site(b) ||
           (a->pc->mode == b->pc->mode && !((a->pc->flags | b->pc->flags) & FLAG_ALIGNED));
}

uint64_t barrier_result(BarrierMode mode, uint32_t votes, uint32_t voters) {
    return mode == BARRIER_COUNT ? votes : mode == BARRIER_AND ? votes == voters : votes != 0;
}

static void open_barrier(Sim *sim, Block *block) {
    const uint32_t thread_count = sim->run.block_threads;
    const Thread *first = NULL;
    const Thread *astray = NULL;
    uint32_t votes = 0;
    for (uint32_t i = 0; i < thread_count; i++) {
        const Thread *thread = &block->threads[i];
        if (!thread->stack) continue;
        if (!first) first = thread;
        if (!astray && !at_same_barrier(first, thread)) astray = thread;
        votes += (uint32_t)(frame_slots(thread)[thread->pc->a] & 1);
    }
    if (astray) report_divergence(sim, first, astray);
    if (first && block->live < thread_count && !block->has_early_leavers)
        note_early_return(sim, first);

    sim->count.work.barriers++;
    order_barrier(sim, block);
    for (uint32_t i = 0; i < thread_count; i++) {
        Thread *thread = &block->threads[i];
        if (!thread->stack) continue;
        if (thread->pc->mode != BARRIER_SYNC) {
            frame_slots(thread)[thread->pc->d] =
                barrier_result(thread->pc->mode, votes, block->live);
            set_slot_taint(thread, thread->pc->d, 0);
        }
        thread_resume(thread);
    }
    block->at_barrier = 0;
}

/** Even the last to arrive ends its turn, so that the schedule decides who leaves first. */
Stop arrive_at_barrier(Sim *sim, Thread *thread) {
    Block *block = thread->block;
    trace_event(sim, thread, current_site(thread), NULL);
    warp_of(thread)->runnable &= ~lane_bit(thread);
    if (++block->at_barrier == block->live) open_barrier(sim, block);
    return STOP_WAITING;
}

Stop end_thread(Sim *sim, Thread *thread) {
    Block *block = thread->block;
    Warp *warp = warp_of(thread);
    warp->live &= ~lane_bit(thread);
    warp->runnable &= ~lane_bit(thread);
    block->live--;
    sim->run.sched.progress++;
    sim->run.sched.exits++;
    if (thread->detect.guesses) abandon_guesses(thread);
    count_thread(sim, thread);
    thread_release(sim, thread);
    if (warp->waiting) retry_warp_operations(sim, block, thread->index / SIM_WARP_SIZE);
    if (block->live == 0)
        log_of(sim, block->serial)->has_ended = true;
    else if (block->at_barrier == block->live)
        open_barrier(sim, block);
    return STOP_ENDED;
}
