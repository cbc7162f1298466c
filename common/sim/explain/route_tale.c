/** @file
 * Tells the execution along a route.
 *
 * The search has already made the route as simple as it can be, so its turns are the story. The
 * steps that are shown lie around them, and only at cells that two members touch. The cause is that
 * of a stale access if there is one. Otherwise it is that of a switch: one that lets a write be
 * overwritten, or else the first.
 */
#include <stdlib.h>

#include "sim/explain/describe.h"
#include "sim/explain/tale.h"

enum { MOST_STEPS_SHOWN = 14, MOST_SCENES = 4096, STEPS_BEFORE_TURN = 5, EXTRAS_IN_A_ROW = 2 };

void note_scene(Sim *sim, const Crossing *crossing) {
    const uint32_t member = crossing->taken / MOST_VERSIONS, lag = crossing->taken % MOST_VERSIONS;
    const Intent *intent = &crossing->intents[member];
    Scene scene = {.event = {.block = intent->thread->block->serial,
                             .site = intent->site->id & ((1U << SITE_BITS) - 1),
                             .thread = intent->thread->index & 1023},
                   .is_switch = crossing->interrupts && member != crossing->usual,
                   .is_turn = lag || member != crossing->usual};
    Finding stale = {0};
    if (lag && tell_stale_access(sim, intent, lag, &stale))
        scene.stale = memcpy(allocate(1, sizeof stale), &stale, sizeof stale);
    PUSH(sim->explain.scenes, scene);
}

void complete_scene(Sim *sim) {
    const Trace *trace = sim->explain.trace;
    LAST(sim->explain.scenes).event = trace->ring[(trace->count - 1) % TRACE_LENGTH];
}

void note_extra_scene(Sim *sim) {
    Scene *scenes = sim->explain.scenes.items;
    uint32_t *count = &sim->explain.scenes.count, extras = 0;
    while (extras < MIN(*count, EXTRAS_IN_A_ROW) && scenes[*count - 1 - extras].is_extra) extras++;
    // After the cast it is the first that tell most, and before it the last.
    if (extras == EXTRAS_IN_A_ROW && sim->run.sched.guidance.is_over) return;
    if (extras == EXTRAS_IN_A_ROW)
        memmove(&scenes[*count - extras], &scenes[*count - extras + 1],
                (extras - 1) * sizeof *scenes);
    else
        PUSH(sim->explain.scenes, (Scene){.is_extra = true});
    complete_scene(sim);
}

typedef struct {
    Sim *sim;
    Scene *all;
    uint32_t count;
    Finding tale;
    const Event *before_switch, *after_switch; ///< The two accesses that are blamed, if any are.
    bool is_brief;                             ///< Only their cells are shown.
} Script;

static bool is_shared_by_members(const Script *script, const Scene *scene) {
    const Event *event = &scene->event;
    for (uint32_t i = 0; i < script->count; i++)
        if (is_at_same_cell(&script->all[i].event, event) &&
            !is_by_same_thread(&script->all[i].event, event) &&
            !(scene->is_extra && script->all[i].is_extra))
            return true;
    return false;
}

static bool only_repeats(const Scene *scene) {
    const Event *event = &scene->event, *earlier = &scene[-1].event;
    return is_by_same_thread(event, earlier) && event->site == earlier->site &&
           event->address == earlier->address && event->before == earlier->before &&
           event->before == event->after;
}

static bool is_shown(const Script *script, uint32_t index) {
    const Scene *scene = &script->all[index];
    if (scene->stale) return true;
    if (index && only_repeats(scene)) return false;
    if (script->is_brief)
        return is_at_same_cell(&scene->event, script->before_switch) ||
               is_at_same_cell(&scene->event, script->after_switch);
    return !scene->event.address || is_shared_by_members(script, scene);
}

/** The nearest access by the thread of `event`, from scene `from` on in that direction; or NULL. */
static const Event *own_access(const Script *script, const Event *event, int64_t from,
                               int64_t step) {
    for (int64_t i = from; i >= 0 && i < script->count; i += step)
        if (is_by_same_thread(&script->all[i].event, event) && script->all[i].event.address)
            return &script->all[i].event;
    return NULL;
}

/** An access by another thread between the two: best a change, and at the first one's cell. */
static const Event *intrusion(const Script *script, const Event *first, const Event *second) {
    const Event *found = NULL;
    uint32_t best = 0;
    for (const Scene *scene = script->all; &scene->event < second; scene++) {
        const Event *event = &scene->event;
        const uint32_t rank =
            1 + 2U * is_at_same_cell(event, first) + (event->before != event->after);
        if (event <= first || is_by_same_thread(event, first) || !event->address || rank <= best)
            continue;
        found = event;
        best = rank;
    }
    return found;
}

/** If `only_overwrite`, the interrupted thread must read a cell, and then write over the change
 * that another has made to it. */
static bool blame_switch(Script *script, uint32_t index, bool only_overwrite) {
    const Sim *sim = script->sim;
    const Scene *interrupted = &script->all[index - 1];
    while (interrupted->is_extra) interrupted--;
    const Event *left = &interrupted->event;
    const Event *first = own_access(script, left, index - 1, -1),
                *second = own_access(script, left, index, 1);
    const Event *other = first && second ? intrusion(script, first, second) : NULL;
    if (!other) return false;
    const bool is_overwrite = !first->wrote && is_at_same_cell(first, second) &&
                              second->before != first->after && second->before != second->after;
    if (only_overwrite && !is_overwrite) return false;
    Finding *tale = &script->tale;
    script->before_switch = first;
    script->after_switch = second;
    tale_place(sim, tale, first, "is interrupted after this");
    tale_place(sim, tale, other, "comes in between");
    tale_place(sim, tale, second, "goes on as if nothing had happened");
    char *cells[] = {event_cell(sim, first), event_cell(sim, second)};
    const bool are_atomic =
        MIN(event_site(sim, first)->strength, event_site(sim, second)->strength) == STRENGTH_ATOMIC;
    const char *each =
        are_atomic ? "Each is atomic, but the two together are not" : "They are not one step";
    tale->cause =
        is_at_same_cell(first, second)
            ? format_string(
                  "A thread makes two accesses to `%s`. %s, and another thread comes "
                  "between them. Do both with one atomic and use what it returns, or "
                  "retry until a compare-and-swap finds the value unchanged, and work out "
                  "the new value afresh for each try.",
                  cells[0], each)
            : format_string("A thread accesses `%s` and then `%s`. %s, and another thread comes "
                            "between them. What must change together belongs in one word, for one "
                            "atomic, or under a lock.",
                            cells[0], cells[1], each);
    free(cells[0]);
    free(cells[1]);
    return true;
}

static void blame_stale(Script *script, const Scene *scene) {
    const Finding *stale = scene->stale;
    for (uint32_t i = 0; i < stale->places.count; i++)
        PUSH(script->tale.places, place_copy(&stale->places.items[i]));
    script->tale.cause = copy_string(stale->cause);
}

/** Gives the scene that the story is about. */
static uint32_t find_cause(Script *script) {
    uint32_t first_turn = script->count;
    for (uint32_t i = 0; i < script->count; i++) {
        if (!script->all[i].stale) continue;
        blame_stale(script, &script->all[i]);
        return i;
    }
    for (uint32_t i = 0; i < script->count; i++)
        if (script->all[i].is_switch && blame_switch(script, i, true)) return i;
    for (uint32_t i = 0; i < script->count; i++) {
        if (script->all[i].is_turn) first_turn = MIN(first_turn, i);
        if (script->all[i].is_switch && blame_switch(script, i, false)) return i;
    }
    if (first_turn == script->count) return 0;
    const Event *event = &script->all[first_turn].event;
    tale_place(script->sim, &script->tale, event, "goes ahead of the others");
    script->tale.cause =
        copy_string("The result depends on which thread gets here first, and a GPU "
                    "may run threads and blocks in any order.");
    return first_turn;
}

static void add_step(Script *script, uint32_t index) {
    const Scene *scene = &script->all[index];
    Finding *tale = &script->tale;
    if (scene->is_switch && tale->steps.count && !LAST(tale->steps).remark)
        LAST(tale->steps).remark = copy_string("it is interrupted here");
    Step *step =
        tale_step(script->sim, tale, &scene->event, event_region(script->sim, &scene->event));
    step->stale = scene->stale != NULL;
    if (scene->stale) step->remark = copy_string(scene->stale->message);
}

static uint32_t first_shown(const Script *script, uint32_t cause) {
    for (uint32_t before = 0; cause && before < STEPS_BEFORE_TURN;)
        before += is_shown(script, --cause);
    return cause;
}

/** Whether the steps would run out before the interrupted thread goes on. */
static bool misses_ending(const Script *script, uint32_t first) {
    uint32_t steps = 0;
    for (uint32_t i = first; script->after_switch && &script->all[i].event < script->after_switch;
         i++)
        steps += is_shown(script, i);
    return steps >= MOST_STEPS_SHOWN;
}

void tell_route(Sim *sim) {
    Script script = {sim, sim->explain.scenes.items,
                     .count = MIN(sim->explain.scenes.count, MOST_SCENES)};
    const uint32_t cause = find_cause(&script);
    script.is_brief = misses_ending(&script, first_shown(&script, cause));
    const uint32_t first = first_shown(&script, cause);
    for (uint32_t i = first; i < script.count && script.tale.steps.count < MOST_STEPS_SHOWN; i++)
        if (is_shown(&script, i)) add_step(&script, i);
    script.tale.telling = script.tale.cause         ? TELLING_ROUTE
                          : script.tale.steps.count ? TELLING_STEPS
                                                    : TELLING_NONE;
    // ABA says more than the switch that it needs.
    if (sim->explain.tale.telling == TELLING_ABA && script.tale.cause)
        sim->explain.tale.telling = TELLING_ROUTE;
    offer_tale(sim, script.tale);
    for (uint32_t i = 0; i < sim->explain.scenes.count; i++) {
        if (script.all[i].stale) finding_free(script.all[i].stale);
        free(script.all[i].stale);
    }
    sim->explain.scenes.count = 0;
}
