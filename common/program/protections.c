/** @file
 * Turns holds and watches into the page protections that a reply brings to the program.
 *
 * For memory that we have mapped, a reply has only the pages that have changed. Registered memory
 * may share a page with anything, so the program keeps a table of it, which is replaced whole.
 */
#include "program/model.h"

void protect_anew(Runtime *runtime, Allocation *allocation, Range range) {
    if (!range.size) return;
    runtime->registered_are_stale |= allocation->mirror != NULL;
    if (!allocation->mapping) return;
    if (!allocation->stale.size) PUSH(runtime->stale, allocation->address);
    allocation->stale = hull_of(allocation->stale, range);
}

static Range pages_of(const Runtime *runtime, Range range) {
    const uint64_t first = range.address / runtime->page_size * runtime->page_size;
    return (Range){first, range.size ? round_up(end_of(range), runtime->page_size) - first : 0};
}

Range whole_pages_of(const Runtime *runtime, const Allocation *allocation) {
    // Memory that we have mapped shares its pages with nothing.
    if (!allocation->mirror) return pages_of(runtime, range_of(allocation));
    const uint64_t page = runtime->page_size, first = round_up(allocation->address, page);
    const uint64_t last = end_of(range_of(allocation)) / page * page;
    return (Range){first, last > first ? last - first : 0};
}

static HostAccess access_under(const Hold *hold) {
    return hold->writes ? ACCESS_NONE : ACCESS_READ;
}

/** Ends `run` where `pages` begin or end, and lets it have no more access than they do. */
static void restrict_run(Protection *run, Range pages, HostAccess access) {
    if (!overlap(pages, (Range){run->address, run->size})) return;
    const bool covers = pages.address <= run->address;
    run->size = MIN(run->size, (covers ? end_of(pages) : pages.address) - run->address);
    if (covers) run->access = MIN(run->access, access);
}

static void append_changes(const Runtime *runtime, const Allocation *allocation, Text *changes) {
    const Range stale = pages_of(runtime, allocation->stale);
    for (uint64_t at = stale.address; at < end_of(stale);) {
        Protection run = {at, end_of(stale) - at,
                          launch_is_paused(runtime) ? ACCESS_NONE : ACCESS_ANY, false};
        restrict_run(&run, pages_of(runtime, allocation->watch), ACCESS_NONE);
        restrict_run(&run, pages_of(runtime, allocation->untouched), ACCESS_NONE);
        for (uint32_t i = 0; i < allocation->holds.count; i++) {
            const Hold *hold = &allocation->holds.items[i];
            restrict_run(&run, pages_of(runtime, hold->range), access_under(hold));
        }
        text_append_bytes(changes, &run, sizeof run);
        at += run.size;
    }
}

static void append_pages(Text *table, uint64_t first, uint64_t end, HostAccess access,
                         bool is_edge) {
    const Protection protection = {first, end - first, access, is_edge};
    if (first < end && table->length < PROTECTION_LIMIT * sizeof protection)
        text_append_bytes(table, &protection, sizeof protection);
}

static void append_hold(Runtime *runtime, const Allocation *registered, const Hold *hold,
                        Text *table) {
    const Range pages = pages_of(runtime, hold->range), whole = whole_pages_of(runtime, registered);
    const uint64_t first = pages.address, end = end_of(pages);
    const uint64_t inner_first = MIN(MAX(first, whole.address), end);
    const uint64_t inner_end = MAX(MIN(end, end_of(whole)), inner_first);
    const HostAccess access = access_under(hold);
    append_pages(table, inner_first, inner_end, access, false);
    if (first == inner_first && inner_end == end) return;
    runtime->has_edges = true;
    if (!runtime->options.watches_edges || !runtime->edge_steps_left) return;
    append_pages(table, first, inner_first, access, true);
    append_pages(table, inner_end, end, access, true);
}

static void append_table(Runtime *runtime, Text *table) {
    // They are applied in order, so the stricter ones come last.
    for (uint32_t writes = 0; writes < 2; writes++)
        for (uint32_t i = 0; i < runtime->registered.count; i++) {
            const Allocation *registered = runtime->registered.items[i];
            for (uint32_t k = 0; k < registered->holds.count; k++)
                if (registered->holds.items[k].writes == writes)
                    append_hold(runtime, registered, &registered->holds.items[k], table);
        }
}

void append_protections(Runtime *runtime, Text *protections) {
    Reply *reply = &runtime->reply;
    if (runtime->registered_are_stale) append_table(runtime, protections);
    reply->replaces_protections = runtime->registered_are_stale;
    reply->protection_count = (uint16_t)(protections->length / sizeof(Protection));
    runtime->registered_are_stale = false;

    for (uint32_t i = 0; i < runtime->stale.count; i++) {
        Allocation *allocation = allocation_at(runtime, runtime->stale.items[i]);
        if (!allocation) continue;
        append_changes(runtime, allocation, protections);
        allocation->stale = (Range){0};
    }
    runtime->stale.count = 0;
    reply->change_count = protections->length / sizeof(Protection) - reply->protection_count;
}
