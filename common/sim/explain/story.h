/** @file
 * Keeps the latest accesses, so that a race can be told as an interleaving. Private.
 */
#ifndef SIM_EXPLAIN_STORY_H
#define SIM_EXPLAIN_STORY_H

#include "sim/detect/shadow.h"

enum { TRACE_LENGTH = 1 << 13 };

/** An access, a barrier or a fence. */
typedef struct {
    uint64_t address;
    uint64_t before;
    uint64_t after;
    uint32_t block;
    uint32_t site : SITE_BITS;
    uint32_t thread : 10;
    uint32_t wrote : 1;
    uint32_t found_undefined : 1;
} Event;

static inline const Site *event_site(const Sim *sim, const Event *event) {
    return sim->exec.sites.items[event->site];
}

static inline bool is_by_same_thread(const Event *a, const Event *b) {
    return a->block == b->block && a->thread == b->thread;
}

static inline bool is_at_same_cell(const Event *a, const Event *b) {
    return a->address && a->address == b->address &&
           (a->block == b->block || space_of(a->address) != SPACE_SHARED);
}

// steps.c
/** What a cell holds, as its type in the source has it. To free(). */
char *describe_value(const Region *region, uint64_t offset, const Site *site, uint64_t bits);
/** All but its `place`. `region` is NULL for a fence or a barrier. */
Step describe_event(const Sim *sim, const Event *event, const Region *region);

/** A race whose aftermath is still being watched. */
typedef struct {
    Finding *finding;
    Region region; ///< A copy, for its name and extent.
    uint64_t address;
    uint32_t size;
    Record racers[2];
    uint64_t found_at; ///< The later access's place in the trace.
} Story;

struct Trace {
    uint64_t count;
    uint64_t deadline; ///< When the oldest open story must be told, before the ring forgets it.
    VECTOR(Story) open;
    Event ring[TRACE_LENGTH];
};

/** Call it before the access is traced. `finding` must stay in place until the story is told. */
void story_open(const Access *access, Record earlier, Finding *finding);
/** Gives every open story's finding its steps. */
void stories_tell(Sim *sim);

HOT void trace_event(Sim *sim, const Thread *thread, const Site *site, const Access *access) {
    Trace *trace = sim->explain.trace;
    trace->ring[trace->count++ % TRACE_LENGTH] = (Event){
        .address = access ? access->region->address + access->offset : 0,
        .before = access ? access->before : 0,
        .after = access ? access->after : 0,
        .block = thread->block->serial,
        .site = site->id & ((1U << SITE_BITS) - 1),
        .thread = thread->index & 1023,
        .wrote = access && access->writes,
        .found_undefined = access && access->finds_undefined,
    };
    if (RARELY(trace->count == trace->deadline)) stories_tell(sim);
}

#endif
