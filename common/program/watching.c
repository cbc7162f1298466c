/** @file
 * Which pages of pinned, managed and registered memory the host may not touch unseen.
 *
 * A Use is a range that pending work reads or writes: touching it may be a race. A watch is a range
 * with undefined bytes in it: reading those is a fault. A watch starts when the memory is
 * allocated, and again when the host has waited for work that wrote it. It ends at the host's first
 * write, after which taint_memory.c tells by their pattern which bytes have been written.
 */
#include "program/model.h"

enum { MOST_WATCHES = 256, MOST_FRESH_WATCHES = 32 };

/** Past this, results count as different in every trial. */
#define MOST_DIGESTED_BYTES (UINT64_C(1) << 31)

void add_use(Runtime *runtime, Use use) {
    runtime->protections_are_stale = true;
    for (uint32_t i = 0; i < runtime->uses.count; i++) {
        Use *known = &runtime->uses.items[i];
        if (known->range.address == use.range.address && known->range.size == use.range.size &&
            known->moment.stream == use.moment.stream && known->writes == use.writes) {
            known->moment = use.moment;
            known->may_signal |= use.may_signal;
            return;
        }
    }
    if (runtime->uses.count < PROTECTION_LIMIT - MOST_WATCHES)
        PUSH(runtime->uses, use);
    else
        refuse_call(runtime, REFUSAL_FEATURE,
                    "the simulator does not support pending work on more than %d ranges of pinned "
                    "or managed memory",
                    PROTECTION_LIMIT - MOST_WATCHES);
}

void drop_uses(Runtime *runtime, Range gone) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < runtime->uses.count; i++) {
        const Use use = runtime->uses.items[i];
        if (!overlap(use.range, gone) && !timeline_has_ended(&runtime->timeline, use.moment, NULL))
            runtime->uses.items[kept++] = use;
    }
    runtime->protections_are_stale |= kept < runtime->uses.count;
    runtime->uses.count = kept;
}

Range *watch_in(const Runtime *runtime, const Allocation *allocation) {
    for (uint32_t i = 0; i < runtime->watches.count; i++)
        if (overlap(runtime->watches.items[i], range_of(allocation)))
            return &runtime->watches.items[i];
    return NULL;
}

static void remove_watch(Runtime *runtime, const Allocation *allocation) {
    Range *watch = watch_in(runtime, allocation);
    if (!watch) return;
    *watch = runtime->watches.items[--runtime->watches.count];
    runtime->protections_are_stale = true;
}

void end_watch(Runtime *runtime, const Allocation *allocation) {
    remove_watch(runtime, allocation);
    sim_forget_results(runtime->sim, allocation->address);
}

void begin_watch(Runtime *runtime, const Allocation *allocation, bool is_fresh) {
    remove_watch(runtime, allocation);
    Range range = range_of(allocation);
    if (!sim_find_undefined(runtime->sim, &range.address, &range.size)) return;
    if (runtime->watches.count >= (is_fresh ? MOST_FRESH_WATCHES : MOST_WATCHES)) {
        sim_forget_results(runtime->sim, allocation->address);
        return;
    }
    PUSH(runtime->watches, range);
    runtime->protections_are_stale = true;
}

void note_device_write(Runtime *runtime, Allocation *allocation) {
    if (!allocation->has_news) PUSH(runtime->written, allocation->address);
    allocation->has_news = true;
}

void hand_over_results(Runtime *runtime) {
    drop_uses(runtime, (Range){0});
    for (uint32_t i = 0; i < runtime->written.count; i++) {
        Allocation *allocation = allocation_at(runtime, runtime->written.items[i]);
        if (!allocation || !allocation->has_news) continue;
        allocation->has_news = false;
        note_writers(runtime, range_of(allocation));
        runtime->digested_bytes += allocation->size;
        add_to_results(runtime, runtime->digested_bytes < MOST_DIGESTED_BYTES
                                    ? sim_digest(runtime->sim, allocation->address)
                                    : runtime->options.trial->input_seed);
        // Registered memory is not watched for long, so it counts as copied to the host.
        if (allocation->mirror) {
            begin_host_work(runtime);
            sim_deliver(runtime->sim, allocation->address, allocation->size, DELIVERY_COPY);
            sim_forget_results(runtime->sim, allocation->address);
        } else {
            begin_watch(runtime, allocation, false);
        }
    }
    runtime->written.count = 0;
}

static void append_pages(Text *protections, uint64_t first, uint64_t end, HostAccess access,
                         bool is_edge) {
    const Protection protection = {first, end - first, access, is_edge};
    if (first < end && protections->length < PROTECTION_LIMIT * sizeof protection)
        text_append_bytes(protections, &protection, sizeof protection);
}

Range whole_pages_of(const Runtime *runtime, const Allocation *allocation) {
    const uint64_t page = runtime->page_size, end = allocation->address + allocation->size;
    // Memory that we have mapped shares its pages with nothing.
    const uint64_t first = allocation->mirror ? round_up(allocation->address, page)
                                              : allocation->address / page * page;
    const uint64_t last = allocation->mirror ? end / page * page : round_up(end, page);
    return (Range){first, last > first ? last - first : 0};
}

static void append_range(Runtime *runtime, Text *protections, Range range, HostAccess access) {
    const uint64_t first = range.address / runtime->page_size * runtime->page_size;
    const uint64_t end = round_up(range.address + range.size, runtime->page_size);
    const Allocation *registered =
        is_pageable(range.address) ? allocation_at(runtime, range.address) : NULL;
    const Range whole =
        registered ? whole_pages_of(runtime, registered) : (Range){first, end - first};
    const uint64_t inner_first = MIN(MAX(first, whole.address), end);
    const uint64_t inner_end = MAX(MIN(end, whole.address + whole.size), inner_first);
    append_pages(protections, inner_first, inner_end, access, false);
    if (first == inner_first && inner_end == end) return;
    runtime->has_edges = true;
    if (!runtime->options.watches_edges || !runtime->edge_steps_left) return;
    append_pages(protections, first, inner_first, access, true);
    append_pages(protections, inner_end, end, access, true);
}

void append_protections(Runtime *runtime, Text *protections) {
    // They are applied in order, so the stricter ones come last.
    for (uint32_t writes = 0; writes < 2; writes++)
        for (uint32_t i = 0; i < runtime->uses.count; i++)
            if (runtime->uses.items[i].writes == writes)
                append_range(runtime, protections, runtime->uses.items[i].range,
                             writes ? ACCESS_NONE : ACCESS_READ);
    for (uint32_t i = 0; i < runtime->watches.count; i++)
        append_range(runtime, protections, runtime->watches.items[i], ACCESS_NONE);
    for (uint32_t i = 0; launch_is_paused(runtime) && i < runtime->allocations.count; i++)
        if (runtime->allocations.items[i].mapping)
            append_range(runtime, protections, range_of(&runtime->allocations.items[i]), ACCESS_NONE);
}
