/** @file
 * Tells a race as a few steps.
 *
 * The trace is a ring of the latest accesses, barriers and fences. When a race is found its story
 * is left open for a while, since the harm, such as the store that loses an update, comes just
 * after. Then the two threads' events on that address are taken from the ring, cut down to the
 * racing accesses and their nearest neighbours, and the step that does most harm gets a remark.
 */
#include "sim/explain/story.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "sim/explain/describe.h"

enum { STEPS_BETWEEN = 3 };

/** How plainly a story shows harm. */
enum { NO_STORY, HARMLESS_ORDER, WRONG_ORDER, LOST_VALUE };

typedef struct {
    const Event *event;
    const Site *site;
    uint32_t racer; ///< 0 or 1.
    bool is_racing;
} Beat;

typedef VECTOR(Beat) Beats;

void story_open(const Access *access, Record earlier, Finding *finding) {
    Trace *trace = access->sim->explain.trace;
    if (!trace->open.count) trace->deadline = trace->count + TRACE_LENGTH / 3;
    PUSH(trace->open, (Story){finding,
                              *access->region,
                              access->region->address + access->offset,
                              access->size,
                              {earlier, access->record},
                              trace->count});
}

static bool is_access(const Beat *beat) {
    return opcode_is_access(beat->site->instruction->opcode);
}

/** All that the two threads did to the address, with their barriers and fences. */
static Beats gather(const Sim *sim, const Story *story, uint32_t *earlier, uint32_t *later) {
    const Trace *trace = sim->explain.trace;
    Beats beats = {0};
    *earlier = *later = UINT32_MAX;
    for (uint64_t i = trace->count - MIN(trace->count, TRACE_LENGTH); i < trace->count; i++) {
        const Event *event = &trace->ring[i % TRACE_LENGTH];
        for (uint32_t racer = 0; racer < 2; racer++) {
            const Record *record = &story->racers[racer];
            if (event->block != record->block || event->thread != record->thread) continue;
            const Beat beat = {event, sim->exec.sites.items[event->site], racer, false};
            if (is_access(&beat) && (event->address >= story->address + story->size ||
                                     event->address + beat.site->size <= story->address))
                continue;
            if (racer == 0 && i < story->found_at && event->site == record->site)
                *earlier = beats.count;
            if (i == story->found_at) *later = beats.count;
            PUSH(beats, beat);
        }
    }
    return beats;
}

static bool is_read(const Beat *beat) {
    return is_access(beat) && !beat->event->wrote;
}

static bool repeats(const Beat *a, const Beat *b) {
    return a->racer == b->racer && a->site == b->site;
}

static bool is_store(const Beat *beat) {
    return beat->site->instruction->opcode == OP_STORE;
}

/** Keeps the two racing accesses, the last few between them, and the rest of a lost update. */
static void trim(Beats *beats, uint32_t earlier, uint32_t later) {
    assert(earlier < later && later < beats->count);
    Beat *all = beats->items;
    all[earlier].is_racing = all[later].is_racing = true;
    const bool read_first = earlier > 0 && is_read(&all[earlier - 1]) &&
                            !repeats(&all[earlier - 1], &all[earlier]) &&
                            is_store(&all[all[earlier - 1].racer ? later : earlier]);
    const bool stores_next = later + 1 < beats->count && is_store(&all[later + 1]) &&
                             is_read(&all[all[later + 1].racer ? later : earlier]);
    beats->count = 0;
    for (uint32_t i = earlier - read_first; i <= later + stores_next; i++) {
        const bool is_between = i > earlier && i < later;
        if (!is_between || (i + STEPS_BETWEEN >= later && !repeats(&all[i], &all[i + 1])))
            all[beats->count++] = all[i];
    }
}

/** A value that was built on an undefined one is not shown either. */
static Step make_step(const Sim *sim, const Story *story, const Beat *beat, bool *is_unknown) {
    Event event = *beat->event;
    event.found_undefined = *is_unknown |= event.found_undefined;
    if (beat->site->instruction->opcode == OP_STORE) *is_unknown = false;
    Step step = describe_event(sim, &event, is_access(beat) ? &story->region : NULL);
    step.place = beat->racer;
    step.racing = beat->is_racing;
    return step;
}

/** Whether beat `at` stores over the other thread's write without having seen it. */
static uint32_t judge_store(const Beats *beats, uint32_t at) {
    const Beat *store = &beats->items[at];
    if (!is_store(store)) return NO_STORY;
    const Beat *victim = NULL;
    bool read_before = false;
    for (uint32_t i = at; i--;) {
        const Beat *beat = &beats->items[i];
        if (!is_access(beat)) continue;
        if (beat->racer != store->racer && beat->event->wrote && !victim) victim = beat;
        if (beat->racer != store->racer) continue;
        read_before = !beat->event->wrote;
        break;
    }
    if (!victim || !(victim->is_racing || read_before)) return NO_STORY;
    if (read_before || victim->site->instruction->opcode == OP_ATOMIC) return LOST_VALUE;
    return victim->event->after != store->event->after ? WRONG_ORDER : NO_STORY;
}

static void remark_on_harm(Finding *finding, const Beats *beats) {
    finding->priority = HARMLESS_ORDER;
    Step *worst = NULL;
    for (uint32_t i = 0; i < beats->count; i++) {
        const Beat *beat = &beats->items[i];
        const bool reads_early = beat->is_racing && beat->racer == 0 && is_read(beat);
        const uint32_t harm = reads_early ? WRONG_ORDER : judge_store(beats, i);
        if (harm <= finding->priority) continue;
        finding->priority = harm;
        worst = &finding->steps.items[i];
    }
    if (!worst) return;
    const char *other = finding->places.items[!worst->place].thread;
    if (finding->priority == LOST_VALUE)
        worst->remark = format_string("the update by %s is lost", other);
    else if (worst->after)
        worst->remark = format_string("the value from %s is overwritten", other);
    else
        worst->remark = format_string("%s has yet to write", other);
}

/** The run saw the new value, as it always does under a fixed schedule. A card need not. */
static void show_stale_value(Finding *finding) {
    Step *write = NULL, *read = NULL;
    for (Step *step = finding->steps.items; step <= &LAST(finding->steps); step++)
        if (step->racing) *(write ? &read : &write) = step;
    if (finding->blame != BLAME_FENCE || !read || !write->after || read->after || read->remark ||
        equals(write->before, write->after))
        return;
    read->stale = true;
    read->remark = equals(write->before, "?")
                       ? copy_string("or, with no fence, whatever was there before")
                       : format_string("or, with no fence, the stale %s", write->before);
}

void stories_tell(Sim *sim) {
    Trace *trace = sim->explain.trace;
    for (uint32_t i = 0; i < trace->open.count; i++) {
        const Story *story = &trace->open.items[i];
        uint32_t earlier = 0;
        uint32_t later = 0;
        Beats beats = gather(sim, story, &earlier, &later);
        if (earlier < later && later < beats.count) {
            trim(&beats, earlier, later);
            bool is_unknown = false;
            for (uint32_t k = 0; k < beats.count; k++)
                PUSH(story->finding->steps, make_step(sim, story, &beats.items[k], &is_unknown));
            remark_on_harm(story->finding, &beats);
            show_stale_value(story->finding);
        }
        free(beats.items);
    }
    trace->open.count = 0;
    trace->deadline = 0;
}
