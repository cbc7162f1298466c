/** @file
 * Says why two accesses race, in words that lead to the cure.
 *
 * A fence is blamed only if a handover is there to be mended: the first thread signalled after its
 * access, at an address where the second has listened. If in some run the two accesses meet with no
 * signal between them, no fence would help, and that telling wins (see `Blame`).
 */
#include "sim/async/async.h"
#include "sim/explain/describe.h"
#include "sim/explain/pair.h"
#include "sim/explain/tale.h"

static const Signals *sent_by_first(const RacingPair *pair) {
    return pair->same_block
               ? &pair->access->thread->block->threads[pair->record.thread].explain.sent
               : &log_of(pair->access->sim, pair->record.block)->sent;
}

/** The second thread's latest read at `address`, or anywhere if that is 0; NULL if it made none. A
 * barrier lets one thread listen for its block. The racing access itself does not count. */
static const Signal *heard_by_second(const RacingPair *pair, uint64_t address) {
    const Access *access = pair->access;
    const Signals *lists[] = {&access->thread->explain.heard, &access->thread->block->heard};
    for (uint32_t list = 0; list < (pair->same_block ? 1U : 2U); list++) {
        for (uint32_t i = 0; i < REMEMBERED_SIGNALS; i++) {
            const Signal *heard = &lists[list]->latest[i];
            if (heard->address && heard->site != access->site->id &&
                (!address || heard->address == address))
                return heard;
        }
    }
    return NULL;
}

const Signal *signal_between(const RacingPair *pair) {
    const Sim *sim = pair->access->sim;
    for (uint32_t i = 0; i < REMEMBERED_SIGNALS; i++) {
        const Signal *sent = &sent_by_first(pair)->latest[i];
        // A line that is part of the race, such as `flag = atomicAdd(...)`, is no signal for it.
        if (sent->tick > pair->record.tick && sent->site != pair->record.site &&
            heard_by_second(pair, sent->address) &&
            site_line(sim, sim->exec.sites.items[sent->site]) != site_line(sim, pair->access->site))
            return sent;
    }
    return NULL;
}

static bool is_by_first(const RacingPair *pair, const Event *event) {
    return event->block == pair->record.block && event->thread == pair->record.thread;
}

/** Whether the second thread, or its block if that is another, reads the cell after that event. */
static bool is_read_later(const RacingPair *pair, uint64_t number) {
    const Sim *sim = pair->access->sim;
    const Trace *trace = sim->explain.trace;
    const Thread *thread = pair->access->thread;
    const Event *write = &trace->ring[number % TRACE_LENGTH];
    while (++number < trace->count) {
        const Event *event = &trace->ring[number % TRACE_LENGTH];
        if (is_at_same_cell(event, write) && event->block == thread->block->serial &&
            (!pair->same_block || event->thread == thread->index) &&
            event_site(sim, event)->instruction->d > SLOT_DISCARD)
            return true;
    }
    return false;
}

/** A thread may signal many times after its access, and the likeliest to be meant for it is the
 * first that the second thread hears. NULL if the trace does not show one that lacks a release. */
static const Site *first_signal(const RacingPair *pair) {
    enum { MOST_TRIED = 4 };
    const Sim *sim = pair->access->sim;
    const Trace *trace = sim->explain.trace;
    const uint64_t address = pair->access->region->address + pair->access->offset;
    const uint64_t oldest =
        MAX(sim->explain.launch_begins, trace->count - MIN(trace->count, TRACE_LENGTH));
    uint64_t number = trace->count;
    for (bool is_found = false; !is_found;) {
        if (number-- == oldest) return NULL;
        const Event *event = &trace->ring[number % TRACE_LENGTH];
        is_found = is_by_first(pair, event) && event->site == pair->record.site &&
                   event->address == address;
    }
    for (uint32_t tried = 0; ++number < trace->count && tried < MOST_TRIED;) {
        const Event *event = &trace->ring[number % TRACE_LENGTH];
        const Site *site = event_site(sim, event);
        if (!is_by_first(pair, event) || event->before == event->after ||
            site->strength == STRENGTH_PLAIN || event_region(sim, event)->needs_order)
            continue;
        if (site->instruction->order & ORDER_RELEASE) return NULL;
        if (is_read_later(pair, number)) return site;
        tried++;
    }
    return NULL;
}

static char *missing_release(const RacingPair *pair, const Signal *sent) {
    const Sim *sim = pair->access->sim;
    const Site *signal = sim->exec.sites.items[sent->site];
    const Site *listener = sim->exec.sites.items[heard_by_second(pair, sent->address)->site];
    // Within a block, volatile accesses are far more often data than signals.
    if (sent->release_tick > pair->record.tick ||
        (pair->same_block && MIN(signal->strength, listener->strength) != STRENGTH_ATOMIC))
        return NULL;
    const Site *earliest = first_signal(pair);
    return format_string(
        "Nothing orders these two. If line %u is meant to signal that the first is "
        "done, a release fence is missing: an atomic orders no other memory, so a "
        "__threadfence() must come between the access and the signal.",
        site_line(sim, earliest ? earliest : signal));
}

/** NULL unless a fence is missing or too narrow. */
static char *fence_cause(const RacingPair *pair, FindingKind *kind) {
    const Sim *sim = pair->access->sim;
    const Signal *sent = signal_between(pair);
    const Signal *heard = heard_by_second(pair, sent ? sent->address : 0);
    if (!heard) return NULL;
    const bool is_pending = lacks_only_acquire(pair);
    if (is_pending && !pair->access->thread->detect.ordering.acquired_too_narrowly)
        return format_string("An acquire fence is missing. The first thread fenced before it "
                             "signalled, but the second has no __threadfence() between reading the "
                             "signal on line %u and this access, so it may see older memory.",
                             site_line(sim, sim->exec.sites.items[heard->site]));
    const BlockLog *log = log_of(sim, pair->record.block);
    const bool is_narrow_release = sent && !pair->same_block &&
                                   log->block_fence_tick > pair->record.tick &&
                                   log->device_fence_tick <= pair->record.tick;
    if (!is_pending && !is_narrow_release) return sent ? missing_release(pair, sent) : NULL;
    *kind = FINDING_SCOPE_RACE;
    return format_string("The scope of the %s fence is too narrow. A block fence orders memory "
                         "only for threads of its own block, and these are in different blocks.",
                         is_narrow_release ? "release" : "acquire");
}

static bool is_lost_update(const RacingPair *pair) {
    const Sim *sim = pair->access->sim;
    return MAX(pair->earlier->strength, pair->access->site->strength) != STRENGTH_ATOMIC &&
           pair->earlier_wrote != pair->access->writes &&
           site_line(sim, pair->earlier) == site_line(sim, pair->access->site);
}

static const char *missing_order(const RacingPair *pair) {
    const Access *access = pair->access;
    const Sim *sim = access->sim;
    const Warp *warp = &access->thread->block->warps[pair->record.thread / SIM_WARP_SIZE];
    if (!pair->same_block)
        return "The threads are in different blocks, which run in any order and which "
               "__syncthreads() does not join.";
    if (pair->record.tick < access->thread->block->barrier_tick)
        return "The first thread returned before the barrier, so the barrier does not order it.";
    if (warp != warp_of(access->thread)) return "No barrier lies between them.";
    // No barrier can stand between two threads that are on the same line.
    if (site_line(sim, pair->earlier) == site_line(sim, access->site))
        return "No barrier lies between them, and lanes of one warp need not run in lockstep.";
    return "No __syncthreads() or __syncwarp() lies between them, and lanes of one warp need not "
           "run in lockstep.";
}

static char *plain_cause(const RacingPair *pair) {
    const Strength first = pair->earlier->strength, second = pair->access->site->strength;
    Text cause = {0};
    text_printf(&cause, "Nothing orders these two. %s", missing_order(pair));
    if (is_lost_update(pair))
        text_append(&cause, " The line's read and its write are separate steps, and another "
                            "thread's write can fall between them.");
    if (MIN(first, second) == STRENGTH_ATOMIC)
        text_append(&cause,
                    " Here one must come before the other, and being atomic is not enough.");
    else if (MAX(first, second) == STRENGTH_ATOMIC)
        text_append(&cause, " An atomic is safe only against other atomics.");
    if (first == STRENGTH_VOLATILE || second == STRENGTH_VOLATILE)
        text_append(&cause, " `volatile` makes nothing atomic and orders nothing.");
    return text_take(&cause);
}

void name_cause(const RacingPair *pair, Finding *finding) {
    const Access *access = pair->access;
    const Sim *sim = access->sim;
    const bool both_atomic =
        MIN(pair->earlier->strength, access->site->strength) == STRENGTH_ATOMIC &&
        !access->region->needs_order;
    const char *advice =
        sim->operations.items[log_of(sim, pair->record.block)->operation].advice_with_later;
    if (!advice) advice = LAST(sim->operations).advice_with_earlier;
    if (both_atomic && pair->earlier->grain != access->site->grain) {
        finding->cause =
            copy_string("Both are atomic, but of different sizes. Atomics exclude each "
                        "other only when they cover exactly the same bytes.");
    } else if (both_atomic) {
        finding->kind = FINDING_SCOPE_RACE;
        finding->cause =
            copy_string("The scope is too narrow. An atomic of block scope is atomic only among "
                        "the threads of its own block, and these are in different blocks.");
    } else if (pair->record.block < sim->detect.first_block || !access->site->instruction) {
        finding->cause = copy_string(
            advice ? advice
                   : "Nothing makes the first finish before the second starts: no common stream, "
                     "no event, and no synchronising call lies between them.");
    } else if (is_async_site(pair->earlier) || is_async_site(access->site)) {
        finding->cause = async_race_cause(access, pair->record, pair->earlier_wrote);
    } else if ((finding->cause = fence_cause(pair, &finding->kind))) {
        finding->blame = BLAME_FENCE;
    } else {
        finding->cause = plain_cause(pair);
        if (sent_by_first(pair)->latest[0].tick <= pair->record.tick)
            finding->blame = BLAME_NO_FENCE;
    }
}
