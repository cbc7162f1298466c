/** @file
 * Which pages of pinned, managed and registered memory the host may not touch unseen.
 *
 * A hold is a range that pending work reads or writes: touching it may be a race. It may be wider
 * and last longer than the work, since the simulator judges each access that it catches. A watch is
 * a range with undefined bytes in it: reading those is a fault. A watch starts when the memory is
 * allocated, and again when the host has waited for work that wrote it. It ends at the host's first
 * write, after which taint_memory.c tells by their pattern which bytes have been written.
 */
#include <stdlib.h>

#include "program/model.h"

/** An allocation's further uses widen its holds, so each costs the same. */
enum { MOST_HOLDS = 16 };
/** In a larger allocation, a watch begins anew only where the device wrote. */
enum { MOST_BYTES_SEARCHED = 1 << 16 };

/** Past this, results count as different in every trial. */
#define MOST_DIGESTED_BYTES (UINT64_C(1) << 31)

/** The hold to add the use to, or NULL for a new one. */
static Hold *hold_for(const Allocation *allocation, Use use) {
    Hold *best = NULL;
    uint64_t least_growth = UINT64_MAX;
    for (uint32_t i = 0; i < allocation->holds.count; i++) {
        Hold *hold = &allocation->holds.items[i];
        if (hold->writes != use.writes || hold->may_signal != use.may_signal) continue;
        if (hold->range.address == use.range.address && hold->range.size == use.range.size)
            return hold;
        const uint64_t growth = hull_of(hold->range, use.range).size - hold->range.size;
        if (growth >= least_growth) continue;
        least_growth = growth;
        best = hold;
    }
    return allocation->holds.count < MOST_HOLDS ? NULL : best;
}

void add_use(Runtime *runtime, Use use) {
    Allocation *allocation = allocation_at(runtime, use.range.address);
    Hold *hold = hold_for(allocation, use);
    if (!hold) {
        PUSH(allocation->holds, (Hold){.writes = use.writes, .may_signal = use.may_signal});
        hold = &LAST(allocation->holds);
        runtime->registered_holds += allocation->mirror != NULL;
    }
    hold->range = hull_of(hold->range, use.range);
    timeline_add(&runtime->timeline, &hold->until, use.moment);
    protect_anew(runtime, allocation, use.range);
    if (!allocation->is_listed_as_held) PUSH(runtime->held, allocation->address);
    allocation->is_listed_as_held = true;
    if (runtime->registered_holds > PROTECTION_LIMIT)
        refuse_call(runtime, REFUSAL_FEATURE,
                    "the simulator does not support pending work on more than %d ranges of "
                    "registered memory",
                    PROTECTION_LIMIT);
}

static void drop_hold(Runtime *runtime, Allocation *allocation, uint32_t index) {
    Hold *hold = &allocation->holds.items[index];
    protect_anew(runtime, allocation, hold->range);
    free(hold->until.pending.items);
    *hold = allocation->holds.items[--allocation->holds.count];
    runtime->registered_holds -= allocation->mirror != NULL;
}

void drop_holds(Runtime *runtime, Allocation *allocation) {
    while (allocation->holds.count) drop_hold(runtime, allocation, 0);
}

static void drop_ended_holds(Runtime *runtime) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < runtime->held.count; i++) {
        Allocation *allocation = allocation_at(runtime, runtime->held.items[i]);
        if (!allocation) continue;
        for (uint32_t k = allocation->holds.count; k--;)
            if (timeline_has_awaited(&runtime->timeline, &allocation->holds.items[k].until))
                drop_hold(runtime, allocation, k);
        allocation->is_listed_as_held = allocation->holds.count != 0;
        if (allocation->is_listed_as_held) runtime->held.items[kept++] = allocation->address;
    }
    runtime->held.count = kept;
}

static void move_watch(Runtime *runtime, Allocation *allocation, Range now) {
    const Range before = allocation->watch, both = hull_of(before, now);
    allocation->watch = now;
    if (!overlap(before, now)) {
        protect_anew(runtime, allocation, both);
        return;
    }
    const uint64_t first = MAX(before.address, now.address), end = MIN(end_of(before), end_of(now));
    protect_anew(runtime, allocation, (Range){both.address, first - both.address});
    protect_anew(runtime, allocation, (Range){end, end_of(both) - end});
}

void end_watch(Runtime *runtime, Allocation *allocation) {
    move_watch(runtime, allocation, (Range){0});
    sim_forget_results(runtime->sim, allocation->address);
}

static void watch_results(Runtime *runtime, Allocation *allocation, Range news) {
    Range range = allocation->size <= MOST_BYTES_SEARCHED ? range_of(allocation)
                                                          : hull_of(news, allocation->watch);
    if (!overlap(range, allocation->untouched) &&
        !sim_find_undefined(runtime->sim, &range.address, &range.size))
        range = (Range){0};
    move_watch(runtime, allocation, range);
}

void note_device_write(Runtime *runtime, Allocation *allocation, Range range) {
    if (!allocation->news.size) PUSH(runtime->written, allocation->address);
    allocation->news = hull_of(allocation->news, range);
}

void hand_over_results(Runtime *runtime) {
    drop_ended_holds(runtime);
    for (uint32_t i = 0; i < runtime->written.count; i++) {
        Allocation *allocation = allocation_at(runtime, runtime->written.items[i]);
        if (!allocation || !allocation->news.size) continue;
        const Range news = allocation->news;
        allocation->news = (Range){0};
        note_writers(runtime, news);
        runtime->digested_bytes += news.size;
        add_to_results(runtime, runtime->digested_bytes < MOST_DIGESTED_BYTES
                                    ? digest_touched(runtime, allocation, news)
                                    : runtime->options.trial->input_seed);
        // Registered memory is not watched for long, so it counts as copied to the host.
        if (allocation->mirror) {
            begin_host_work(runtime);
            sim_deliver(runtime->sim, news.address, news.size, DELIVERY_COPY);
            sim_forget_results(runtime->sim, allocation->address);
        } else {
            watch_results(runtime, allocation, news);
        }
    }
    runtime->written.count = 0;
}
