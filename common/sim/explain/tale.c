/** @file
 * Keeps a launch's best tale, and tells the short ones.
 */
#include "sim/explain/tale.h"

#include <stdlib.h>

#include "sim/exec/memory.h"
#include "sim/explain/describe.h"

enum { STEPS_BEFORE_FAULT = 2, STEPS_AT_LINE = 4 };

void tale_begin(Sim *sim) {
    finding_free(&sim->explain.tale);
    sim->explain.launch_begins = sim->explain.trace->count;
    sim->explain.events_searched = sim->explain.stale_reads_tried = 0;
}

void tale_end(Sim *sim) {
    if (sim->explain.scenes.count) tell_route(sim);
    if (sim->explain.tale.telling > TELLING_STEPS)
        findings_offer_tale(&sim->explain.findings, &sim->explain.tale);
}

void offer_tale(Sim *sim, Finding tale) {
    finding_keep_better_tale(&sim->explain.tale, &tale);
}

void sim_take_tale(Sim *sim, Finding *tale) {
    finding_keep_better_tale(tale, &sim->explain.tale);
}

const Region *event_region(const Sim *sim, const Event *event) {
    if (!event->address) return NULL;
    if (space_of(event->address) != SPACE_SHARED) return nearest_region(sim, event->address);
    for (uint32_t i = 0; i < sim->run.exec.shared_layout.count; i++)
        if (region_holds(&sim->run.exec.shared_layout.items[i], event->address, 1))
            return &sim->run.exec.shared_layout.items[i];
    return NULL;
}

char *event_cell(const Sim *sim, const Event *event) {
    const Region *region = event_region(sim, event);
    return describe_cell(region, (int64_t)(event->address - region->address),
                         event_site(sim, event)->size);
}

static uint32_t find_place(const Finding *tale, const char *thread, uint32_t line) {
    uint32_t index = 0;
    while (index < tale->places.count &&
           !(tale->places.items[index].thread && equals(tale->places.items[index].thread, thread) &&
             (!line || tale->places.items[index].line == line)))
        index++;
    return index;
}

uint32_t tale_place(const Sim *sim, Finding *tale, const Event *event, const char *action) {
    const Site *site = event_site(sim, event);
    const SourceLine line = source_line_of(sim, site->context, site->instruction);
    char *thread = describe_thread(sim, event->block, event->thread, true);
    const uint32_t index = find_place(tale, thread, action ? line.line : 0);
    // With no action, the place only names the thread.
    if (index == tale->places.count)
        add_place(tale, action ? line : (SourceLine){.file = line.file}, thread, action);
    free(thread);
    return index;
}

Step *tale_step(const Sim *sim, Finding *tale, const Event *event, const Region *region) {
    Step step = describe_event(sim, event, region);
    step.place = tale_place(sim, tale, event, NULL);
    PUSH(tale->steps, step);
    return &LAST(tale->steps);
}

static Event event_at(const Thread *thread) {
    return (Event){.block = thread->block->serial,
                   .site = current_site(thread)->id & ((1U << SITE_BITS) - 1),
                   .thread = thread->index & 1023};
}

void note_active_mask(Sim *sim, const Thread *thread) {
    const uint32_t mask = (uint32_t)frame_slots(thread)[thread->pc->d];
    const uint32_t lanes = sim->run.block_threads - thread->index / SIM_WARP_SIZE * SIM_WARP_SIZE;
    const uint32_t all = UINT32_MAX >> (SIM_WARP_SIZE - MIN(lanes, SIM_WARP_SIZE));
    if (mask == all || sim->explain.tale.telling >= TELLING_MASK || sim->run.sched.director ||
        sim->run.sched.schedule == SCHEDULE_WARP)
        return;
    Finding tale = {.telling = TELLING_MASK,
                    .cause = copy_string("This looks like a misuse of __activemask(). It gives "
                                         "only the lanes that happen to be at "
                                         "the call together. That may be any part of those that "
                                         "take the branch, and another part at the "
                                         "next call. To learn which lanes take part, let the whole "
                                         "warp vote with __ballot_sync() before the branch.")};
    const Event event = event_at(thread);
    tale_place(sim, &tale, &event, "asks which lanes are with it");
    PUSH(tale.steps, (Step){.line = tale.places.items->line,
                            .action = format_string("__activemask() gives 0x%08x", mask),
                            .remark = copy_string("the other lanes are ahead or behind")});
    offer_tale(sim, tale);
}

static const Event *traced(const Sim *sim, uint64_t back) {
    const Trace *trace = sim->explain.trace;
    const uint64_t known = MIN(trace->count - sim->explain.launch_begins, TRACE_LENGTH);
    return back < known ? &trace->ring[(trace->count - 1 - back) % TRACE_LENGTH] : NULL;
}

void tell_last_steps(Sim *sim, Finding *finding, const Thread *thread, const char *cell) {
    const Event own = event_at(thread);
    const Event *earlier[STEPS_BEFORE_FAULT];
    uint32_t count = 0;
    for (uint64_t back = 0; count < STEPS_BEFORE_FAULT && traced(sim, back); back++)
        if (is_by_same_thread(traced(sim, back), &own) && traced(sim, back)->address)
            earlier[count++] = traced(sim, back);
    if (!count) return;
    while (count--) {
        PUSH(finding->steps,
             describe_event(sim, earlier[count], event_region(sim, earlier[count])));
    }
    const char *kind = thread->pc->opcode == OP_LOAD         ? "load"
                       : thread->pc->opcode == OP_STORE      ? "store"
                       : opcode_is_async(thread->pc->opcode) ? "access"
                                                             : "atomic";
    PUSH(finding->steps, (Step){.line = finding->places.items->line,
                                .action = format_string("%s at %s", kind, cell),
                                .remark = copy_string("there is no such element")});
}

void sim_tell_line(Sim *sim, uint32_t line, Finding *tale) {
    const Event *found[STEPS_AT_LINE];
    uint32_t count = 0;
    for (uint64_t back = 0; count < STEPS_AT_LINE && traced(sim, back); back++) {
        const Event *event = traced(sim, back);
        if (!event->wrote || space_of(event->address) == SPACE_SHARED ||
            site_line(sim, event_site(sim, event)) != line ||
            (count &&
             (event->address != found[0]->address || is_by_same_thread(event, found[count - 1]))))
            continue;
        found[count++] = event;
    }
    Finding told = {.telling = count > 1 ? TELLING_STEPS : TELLING_NONE};
    while (told.telling && count--)
        tale_step(sim, &told, found[count], event_region(sim, found[count]));
    finding_keep_better_tale(tale, &told);
}
