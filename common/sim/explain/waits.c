/** @file
 * Tells a hang: who waits for which cell, and who holds it.
 *
 * Polling soon fills the trace, so the latest change to each cell is kept apart. The thread that
 * made it is the holder. From one waiter the story follows holders until it meets one again, which
 * is a deadlock, or finds one that is not waiting for any cell.
 */
#include <stdlib.h>

#include "sim/explain/describe.h"
#include "sim/explain/tale.h"

enum { REMEMBERED_CELLS = 1 << 12, MOST_LINKS = 6 };

static const uint64_t FLOAT_INFINITY = 0x7F800000, DOUBLE_INFINITY = 0x7FF0000000000000;

struct Changes {
    Event latest;
    Event reset; ///< The latest that was a store or an exchange.
    uint64_t latest_at, reset_at;
    bool only_counts; ///< Every change has been an addition that raised it.
};

static Changes *changes_at(const Sim *sim, uint64_t address, uint32_t block) {
    const uint64_t hash = hash_combine(space_of(address) == SPACE_SHARED ? block : 0, address);
    return &sim->explain.changes[(hash >> 32) % REMEMBERED_CELLS];
}

void note_change(Access access) {
    Sim *sim = access.sim;
    const Trace *trace = sim->explain.trace;
    const Event *event = &trace->ring[(trace->count - 1) % TRACE_LENGTH];
    if (!sim->explain.changes) sim->explain.changes = allocate(REMEMBERED_CELLS, sizeof(Changes));
    Changes *changes = changes_at(sim, event->address, event->block);
    const bool is_first = changes->latest_at <= sim->explain.launch_begins ||
                          !is_at_same_cell(&changes->latest, event);
    changes->only_counts = (is_first || changes->only_counts) && access.reads &&
                           access.site->instruction->mode == ATOMIC_ADD &&
                           event->after > event->before;
    changes->latest = *event;
    changes->latest_at = access.thread->explain.changed_at = trace->count;
    if (access.reads && access.site->instruction->mode != ATOMIC_EXCH) return;
    changes->reset = *event;
    changes->reset_at = trace->count;
}

/** A waiting thread, and what is known of its cell. */
typedef struct {
    const Thread *thread;
    Event poll;
    const Changes *changes; ///< NULL if this launch is not known to have changed it.
} Wait;

static bool find_link(const Sim *sim, const Thread *thread, Wait *link) {
    const Polling *polling = thread ? &thread->sched.polling : NULL;
    if (!polling || !thread->stack || !(warp_of(thread)->runnable & lane_bit(thread)) ||
        !polling->site || polling->progress != sim->run.sched.progress)
        return false;
    const Region *region = polling->region;
    const Event poll = {region->address + (uint64_t)(polling->bytes - region->bytes),
                        polling->value,
                        polling->value,
                        thread->block->serial,
                        polling->site->id & ((1U << SITE_BITS) - 1),
                        thread->index & 1023,
                        false,
                        false};
    const Changes *changes =
        sim->explain.changes ? changes_at(sim, poll.address, poll.block) : NULL;
    const bool is_known = changes && changes->latest_at > sim->explain.launch_begins &&
                          is_at_same_cell(&changes->latest, &poll) &&
                          changes->latest.after == poll.before;
    *link = (Wait){thread, poll, is_known ? changes : NULL};
    return true;
}

/** NULL once it has ended. */
static const Thread *thread_of(const Sim *sim, const Event *event) {
    for (uint32_t i = 0; i < sim->run.sched.resident.count; i++) {
        const Block *block = sim->run.sched.resident.items[i];
        if (block->serial == event->block && block->threads[event->thread].stack)
            return &block->threads[event->thread];
    }
    return NULL;
}

/** The cell was reset while it waited, and a later arrival has raised it again. */
static bool has_missed_reset(const Sim *sim, const Wait *link) {
    const Changes *changes = link->changes;
    if (!changes || !is_at_same_cell(&changes->reset, &link->poll)) return false;
    const Instruction *arrival = event_site(sim, &changes->latest)->instruction;
    return link->thread->explain.changed_at &&
           changes->reset_at > link->thread->explain.changed_at &&
           changes->reset_at < changes->latest_at && changes->reset.after != link->poll.before &&
           (arrival->mode == ATOMIC_ADD || arrival->mode == ATOMIC_INC ||
            arrival->mode == ATOMIC_DEC);
}

static bool find_first_link(const Sim *sim, Wait *first) {
    const Run *run = &sim->run;
    bool is_found = false;
    for (uint32_t i = 0; i < run->sched.resident.count; i++) {
        for (uint32_t k = 0; k < run->block_threads; k++) {
            Wait link;
            if (!find_link(sim, &run->sched.resident.items[i]->threads[k], &link)) continue;
            const bool is_best = has_missed_reset(sim, &link);
            if (!is_found || is_best) *first = link;
            if (is_best) return true;
            is_found = true;
        }
    }
    return is_found;
}

static void add_wait(const Sim *sim, Finding *hang, const Wait *link, char *remark) {
    Step *step = tale_step(sim, hang, &link->poll, link->thread->sched.polling.region);
    free(step->action);
    step->action = copy_string("wait");
    step->remark = remark;
}

static void tell_missed_reset(const Sim *sim, Finding *hang, const Wait *link, Text *cause) {
    const Region *region = link->thread->sched.polling.region;
    char *cell = event_cell(sim, &link->poll);
    tale_place(sim, hang, &link->changes->reset, "resets it");
    tale_place(sim, hang, &link->changes->latest, "arrives again");
    tale_step(sim, hang, &link->changes->reset, region)->remark = copy_string("the reset");
    tale_step(sim, hang, &link->changes->latest, region)->remark =
        copy_string("the next round begins");
    add_wait(sim, hang, link, copy_string("it has missed the reset"));
    text_printf(cause,
                "A waiter has missed the reset of `%s`: a faster thread arrived for the next round "
                "before the waiter looked. A barrier that is used twice must not wait for a value "
                "that can go away again. Wait for a round number that only ever grows.",
                cell);
    free(cell);
}

static bool swaps_nan(const Sim *sim, const Wait *link) {
    const Instruction *poll = event_site(sim, &link->poll)->instruction;
    const uint64_t bits = link->poll.before;
    return poll->opcode == OP_ATOMIC && poll->mode == ATOMIC_CAS && poll->flags & FLAG_GUESSES &&
           link->thread->sched.polling.has_written &&
           (poll->size == sizeof(float) ? (bits & INT32_MAX) > FLOAT_INFINITY
                                        : (bits & INT64_MAX) > DOUBLE_INFINITY);
}

static bool waits_for_lock(const Sim *sim, const Wait *link) {
    const Instruction *taking = event_site(sim, &link->changes->latest)->instruction;
    return taking->opcode == OP_ATOMIC &&
           (taking->mode == ATOMIC_CAS || taking->mode == ATOMIC_EXCH) &&
           event_site(sim, &link->poll)->instruction->mode == taking->mode;
}

static void tell_endless_update(const Sim *sim, Finding *hang, const Wait *link, Text *cause) {
    char *cell = event_cell(sim, &link->poll);
    add_wait(sim, hang, link, copy_string("it succeeds, and the thread tries again"));
    text_printf(cause,
                "The compare-and-swap on `%s` succeeds, but the loop does not see that. As a float "
                "the value is a NaN, which is not equal even to itself. Compare the bits that were "
                "expected with the bits that came back, as integers.",
                cell);
    free(cell);
}

/** The last to change a cell waits for it too, so no lock is held: nobody is left to change it. */
static void tell_standstill(const Sim *sim, Finding *hang, const Wait *links, uint32_t count,
                            Text *cause) {
    const Wait *last = &links[count - 1];
    const bool has_two = count > 1 && is_at_same_cell(&last[-1].poll, &last->poll);
    const Wait *first = has_two ? last - 1 : last;
    char *waiter = describe_thread(sim, first->poll.block, first->poll.thread, true);
    char *cell = event_cell(sim, &last->poll);
    tale_step(sim, hang, &last->changes->latest, last->thread->sched.polling.region);
    tale_place(sim, hang, &last->changes->latest, "makes the last change to it");
    for (const Wait *link = first; link <= last; link++)
        add_wait(sim, hang, link, copy_string("for ever"));
    text_printf(cause,
                "T%s waits for `%s` to change, and no thread is left to change it: all that have "
                "started are waiting too, or have ended.",
                waiter + 1, cell);
    if (has_two && last->changes->only_counts)
        text_append(cause, " If the loop waits for one exact value, a faster thread may have "
                           "raised the count past it while this one was not looking.");
    free(cell);
    free(waiter);
}

static void say_wait(const Sim *sim, const Wait *link, bool is_first, Text *cause) {
    char *waiter = describe_thread(sim, link->poll.block, link->poll.thread, true);
    char *cell = event_cell(sim, &link->poll);
    if (is_first)
        text_printf(cause, "T%s waits for `%s`", waiter + 1, cell);
    else
        text_printf(cause, " That thread waits for `%s`", cell);
    if (link->changes) {
        const Event *taken = &link->changes->latest;
        char *holder = describe_thread(sim, taken->block, taken->thread, true);
        text_printf(cause, ", which %s %s.", equals(holder, waiter) ? "it" : holder,
                    waits_for_lock(sim, link) ? "holds" : "was the last to change");
        free(holder);
    } else {
        text_append(cause, ", which no running thread changes.");
    }
    free(waiter);
    free(cell);
}

/** `links` end at a holder that waits for no cell, or at `links[cycle]` again. */
static void say_end(const Sim *sim, const Wait *links, uint32_t count, uint32_t cycle,
                    Text *cause) {
    const Wait *last = &links[count - 1];
    const Thread *holder = last->changes ? thread_of(sim, &last->changes->latest) : NULL;
    if (cycle + 1 < count)
        text_append(cause, " That closes a cycle, which is a deadlock. Let all threads take what "
                           "they need in one and the same order.");
    else if (cycle < count)
        text_append(cause, " So it waits for itself.");
    else if (last->changes && !holder)
        text_append(cause, " That thread has ended.");
    else if (holder && !(warp_of(holder)->runnable & lane_bit(holder)))
        text_printf(cause, " That thread waits at the barrier or warp operation on line %u.",
                    source_line_of(sim, holder->context, holder->pc).line);
}

bool tell_waits(const Sim *sim, Finding *hang, Text *cause) {
    Wait links[MOST_LINKS + 1];
    if (!find_first_link(sim, links)) return false;
    if (has_missed_reset(sim, links)) {
        tell_missed_reset(sim, hang, links, cause);
        hang->priority = 2;
        return true;
    }
    if (swaps_nan(sim, links)) {
        tell_endless_update(sim, hang, links, cause);
        return true;
    }
    uint32_t count = 1, cycle = MOST_LINKS;
    for (; count < MOST_LINKS && links[count - 1].changes; count++) {
        const Thread *holder = thread_of(sim, &links[count - 1].changes->latest);
        for (uint32_t i = 0; i < count; i++)
            if (links[i].thread == holder) cycle = i;
        if (cycle < count || !find_link(sim, holder, &links[count])) break;
    }
    if (cycle + 1 == count && !waits_for_lock(sim, &links[cycle])) {
        tell_standstill(sim, hang, links, count, cause);
        return true;
    }
    // Those who only queue behind a cycle add nothing.
    const uint32_t first = cycle < count ? cycle : 0;
    for (uint32_t i = first; i < count; i++)
        if (links[i].changes)
            tale_step(sim, hang, &links[i].changes->latest, links[i].thread->sched.polling.region);
    if (links[first].changes)
        tale_place(sim, hang, &links[first].changes->latest, "makes the last change to it");
    for (uint32_t i = first; i < count; i++) {
        say_wait(sim, &links[i], i == first, cause);
        add_wait(sim, hang, &links[i], copy_string("for ever"));
    }
    say_end(sim, links, count, cycle, cause);
    hang->priority = cycle + 1 < count;
    return true;
}
