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
#include <inttypes.h>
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
} Scene;

typedef VECTOR(Scene) Scenes;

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

static bool is_access(const Scene *scene) {
    return opcode_is_access(scene->site->instruction->opcode);
}

/** All that the two threads did to the address, with their barriers and fences. */
static Scenes gather(const Sim *sim, const Story *story, uint32_t *earlier, uint32_t *later) {
    const Trace *trace = sim->explain.trace;
    Scenes scenes = {0};
    *earlier = *later = UINT32_MAX;
    for (uint64_t i = trace->count - MIN(trace->count, TRACE_LENGTH); i < trace->count; i++) {
        const Event *event = &trace->ring[i % TRACE_LENGTH];
        for (uint32_t racer = 0; racer < 2; racer++) {
            const Record *record = &story->racers[racer];
            if (event->block != record->block || event->thread != record->thread) continue;
            const Scene scene = {event, sim->exec.sites.items[event->site], racer, false};
            if (is_access(&scene) && (event->address >= story->address + story->size ||
                                      event->address + scene.site->size <= story->address))
                continue;
            if (racer == 0 && i < story->found_at && event->site == record->site)
                *earlier = scenes.count;
            if (i == story->found_at) *later = scenes.count;
            PUSH(scenes, scene);
        }
    }
    return scenes;
}

static bool is_read(const Scene *scene) {
    return is_access(scene) && !scene->event->wrote;
}

static bool repeats(const Scene *a, const Scene *b) {
    return a->racer == b->racer && a->site == b->site;
}

static bool is_store(const Scene *scene) {
    return scene->site->instruction->opcode == OP_STORE;
}

/** Keeps the two racing accesses, the last few between them, and the rest of a lost update. */
static void trim(Scenes *scenes, uint32_t earlier, uint32_t later) {
    assert(earlier < later && later < scenes->count);
    Scene *all = scenes->items;
    all[earlier].is_racing = all[later].is_racing = true;
    const bool read_first = earlier > 0 && is_read(&all[earlier - 1]) &&
                            !repeats(&all[earlier - 1], &all[earlier]) &&
                            is_store(&all[all[earlier - 1].racer ? later : earlier]);
    const bool stores_next = later + 1 < scenes->count && is_store(&all[later + 1]) &&
                             is_read(&all[all[later + 1].racer ? later : earlier]);
    scenes->count = 0;
    for (uint32_t i = earlier - read_first; i <= later + stores_next; i++) {
        const bool is_between = i > earlier && i < later;
        if (!is_between || (i + STEPS_BETWEEN >= later && !repeats(&all[i], &all[i + 1])))
            all[scenes->count++] = all[i];
    }
}

static char *describe_value(const Site *site, uint64_t bits) {
    const union {
        uint64_t bits;
        float single;
        double wide;
    } value = {bits};
    const Type type = site->instruction->type;
    if (type == TYPE_F32) return format_string("%g", (double)value.single);
    if (type == TYPE_F64) return format_string("%g", value.wide);
    // PTX loads an int and an unsigned alike; small negative numbers are the likelier reading.
    const uint32_t size = type_size(type);
    const int64_t number = (int64_t)type_extend(size == 4 ? TYPE_S32 : type, bits);
    if (!type_is_float(type) && number > -100000000 && number < 100000000)
        return format_string("%" PRId64, number);
    return format_string("0x%" PRIx64, bits & UINT64_MAX >> (64 - 8 * size));
}

static char *describe_step(const Scene *scene) {
    static const char *const names[ATOMIC_OPERATION_COUNT] = {
        "add", "min", "max", "inc", "dec", "and", "or", "xor", "exchange", "CAS"};
    const Instruction *instruction = scene->site->instruction;
    const Event *event = scene->event;
    switch (instruction->opcode) {
    case OP_LOAD: return copy_string("load");
    case OP_STORE: return copy_string("store");
    case OP_BARRIER: return copy_string("reach a barrier");
    case OP_WARP: return copy_string("reach __syncwarp");
    case OP_FENCE: return copy_string(instruction->scope == SCOPE_BLOCK ? "block fence" : "fence");
    default: break;
    }
    if (!event->wrote) return copy_string("failed CAS");
    if (instruction->mode != ATOMIC_ADD || type_is_float(instruction->type))
        return format_string("atomic %s", names[instruction->mode]);
    char *addend = describe_value(scene->site, event->after - event->before);
    char *action = format_string("atomic add %s", addend);
    free(addend);
    return action;
}

static Step make_step(const Sim *sim, const Story *story, const Scene *scene, bool *is_unknown) {
    const Event *event = scene->event;
    Step step = {.place = scene->racer,
                 .line = site_line(sim, scene->site),
                 .action = describe_step(scene),
                 .racing = scene->is_racing};
    if (!is_access(scene)) return step;
    step.cell = describe_cell(&story->region, (int64_t)(event->address - story->region.address),
                              scene->site->size);
    *is_unknown |= event->found_undefined;
    step.before = *is_unknown ? copy_string("?") : describe_value(scene->site, event->before);
    if (scene->site->instruction->opcode == OP_STORE) *is_unknown = false;
    if (event->wrote)
        step.after = *is_unknown ? copy_string("?") : describe_value(scene->site, event->after);
    return step;
}

/** Whether scene `at` stores over the other thread's write without having seen it. */
static uint32_t judge_store(const Scenes *scenes, uint32_t at) {
    const Scene *store = &scenes->items[at];
    if (!is_store(store)) return NO_STORY;
    const Scene *victim = NULL;
    bool read_before = false;
    for (uint32_t i = at; i--;) {
        const Scene *scene = &scenes->items[i];
        if (!is_access(scene)) continue;
        if (scene->racer != store->racer && scene->event->wrote && !victim) victim = scene;
        if (scene->racer != store->racer) continue;
        read_before = !scene->event->wrote;
        break;
    }
    if (!victim || !(victim->is_racing || read_before)) return NO_STORY;
    if (read_before || victim->site->instruction->opcode == OP_ATOMIC) return LOST_VALUE;
    return victim->event->after != store->event->after ? WRONG_ORDER : NO_STORY;
}

static void remark_on_harm(Finding *finding, const Scenes *scenes) {
    finding->priority = HARMLESS_ORDER;
    Step *worst = NULL;
    for (uint32_t i = 0; i < scenes->count; i++) {
        const Scene *scene = &scenes->items[i];
        const bool reads_early = scene->is_racing && scene->racer == 0 && is_read(scene);
        const uint32_t harm = reads_early ? WRONG_ORDER : judge_store(scenes, i);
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

void stories_tell(Sim *sim) {
    Trace *trace = sim->explain.trace;
    for (uint32_t i = 0; i < trace->open.count; i++) {
        const Story *story = &trace->open.items[i];
        uint32_t earlier = 0;
        uint32_t later = 0;
        Scenes scenes = gather(sim, story, &earlier, &later);
        if (earlier < later && later < scenes.count) {
            trim(&scenes, earlier, later);
            bool is_unknown = false;
            for (uint32_t k = 0; k < scenes.count; k++)
                PUSH(story->finding->steps, make_step(sim, story, &scenes.items[k], &is_unknown));
            remark_on_harm(story->finding, &scenes);
        }
        free(scenes.items);
    }
    trace->open.count = 0;
    trace->deadline = 0;
}
