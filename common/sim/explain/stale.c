/** @file
 * Says why an access could go before a write that had been made already, and what would stop it.
 *
 * If the thread has heard a signal that the writer sent after that write, it is a hand-over, and
 * the clocks tell which of its two fences is missing. Otherwise only a total order would help.
 */
#include <stdlib.h>

#include "sim/exec/memory.h"
#include "sim/exec/thread.h"
#include "sim/explain/describe.h"
#include "sim/explain/tale.h"

static Event event_of(Record record, uint64_t address, uint64_t before, uint64_t after,
                      bool wrote) {
    return (Event){address, before, after, record.block, record.site, record.thread, wrote, false};
}

static Event write_event(const Version *version, uint64_t address) {
    Event event = event_of(version->writer, address, version[-1].value, version->value, true);
    event.found_undefined = version[-1].is_undefined;
    return event;
}

/** The signal, and the reading of it. */
typedef struct {
    Event sent;
    Event heard;
    uint32_t heard_tick;
} HandOver;

static bool find_signal(Sim *sim, const Intent *intent, const Signal *heard, Record missed,
                        HandOver *hand_over) {
    Thread *thread = intent->thread;
    Intent look = {.thread = thread, .site = sim->exec.sites.items[heard->site]};
    look.region = space_of(heard->address) == SPACE_SHARED
                      ? shared_region_near(sim, thread, heard->address)
                      : nearest_region(sim, heard->address);
    look.offset = heard->address - look.region->address;
    find_weak_cell(sim, &look, false);
    if (!has_versions(&look) || look.cell == intent->cell) return false;
    const Record reader = new_record(thread, look.site, SCOPE_NONE);
    for (uint32_t lag = 0; lag + 1 < look.cell->versions.count; lag++) {
        const Version *sent = version_at(look.cell, lag);
        if (sent->writer.block != missed.block || sent->writer.tick <= missed.tick ||
            sent->value == sent[-1].value || !has_seen_version(look.cell, sent, reader))
            continue;
        *hand_over = (HandOver){write_event(sent, heard->address),
                                event_of(reader, heard->address, sent->value, sent->value,
                                         look.site->instruction->opcode == OP_ATOMIC),
                                heard->tick};
        return true;
    }
    return false;
}

static uint32_t line_of(const Sim *sim, const Event *event) {
    return site_line(sim, event_site(sim, event));
}

static char *blame_hand_over(const Sim *sim, const Thread *thread, Record missed,
                             const HandOver *hand_over, const Event *write, const Event *read) {
    const Ordering *ordering = &thread->detect.ordering;
    const bool is_released = clock_knows(sim, ordering->pending[FOR_DEVICE], missed) ||
                             clock_knows(sim, ordering->pending[FOR_BLOCK], missed);
    const Record look = {
        thread->block->serial, hand_over->heard_tick, {.fields = thread->index << SITE_BITS}};
    const bool is_far = missed.block != thread->block->serial;
    char *data = event_cell(sim, write), *flag = event_cell(sim, &hand_over->sent);
    Text cause = {0};
    text_printf(&cause,
                "`%s` is written before `%s`, but another thread may see the two the other way "
                "round: an atomic orders no other memory.",
                data, flag);
    if (!is_released && is_far && log_of(sim, missed.block)->block_fence_tick > missed.tick)
        text_append(&cause, " The writer's release is of too narrow a scope for another block.");
    else if (!is_released)
        text_printf(&cause,
                    " The writer needs a release fence, such as __threadfence(), between lines %u "
                    "and %u.",
                    line_of(sim, write), line_of(sim, &hand_over->sent));
    if (is_released || !has_acquired_since(sim, look, missed.block)) {
        if (is_far && has_acquired_since(sim, look, look.block))
            text_append(&cause,
                        " The reader's acquire is of too narrow a scope for another block.");
        else
            text_printf(
                &cause,
                " The reader needs an acquire fence, such as __threadfence(), between lines "
                "%u and %u.",
                line_of(sim, &hand_over->heard), line_of(sim, read));
    }
    free(data);
    free(flag);
    return text_take(&cause);
}

static char *blame_no_order(const Sim *sim, const Thread *thread, Record missed, bool reads) {
    const BlockLog *writer = log_of(sim, missed.block);
    const bool is_narrow =
        missed.block != thread->block->serial &&
        (thread->detect.ordering.fence_scope == SCOPE_BLOCK ||
         (writer->block_fence_tick > missed.tick && writer->device_fence_tick <= missed.tick));
    return format_string(
        "%s Threads that each write one cell and then access the other's need a sequentially "
        "consistent fence between the two, as __threadfence() or memory_order_seq_cst gives: "
        "release and acquire are too weak for that. A signal that passes through a third thread "
        "needs a fence in that thread too.%s",
        reads
            ? "Nothing orders the write before this read, so the read may still get the old value."
            : "Nothing orders these two writes, so the one that was made later may land first.",
        is_narrow ? " Here a fence has block scope, which is too narrow: these threads are in "
                    "different blocks."
                  : "");
}

bool tell_stale_access(Sim *sim, const Intent *intent, uint32_t lag, Finding *tale) {
    const Instruction *instruction = intent->site->instruction;
    const Version *seen = version_at(intent->cell, lag), *missed = seen + 1;
    const bool reads = instruction->opcode != OP_STORE && !instruction_is_blind(instruction);
    while (reads && missed <= version_at(intent->cell, 0) && missed->value == seen->value) missed++;
    if (missed > version_at(intent->cell, 0)) return false;

    const uint64_t address = intent->region->address + intent->offset;
    const Event write = write_event(missed, address);
    Event access = event_of(new_record(intent->thread, intent->site, SCOPE_NONE), address,
                            seen->value, 0, false);
    access.wrote = preview_access(intent, seen->value, &access.after);
    access.found_undefined = seen->is_undefined;
    tale_place(sim, tale, &write, "writes the new value");
    tale_place(sim, tale, &access,
               reads ? "still gets the old one" : "writes later, and lands first");
    char *value = describe_value(intent->region, intent->offset, intent->site, missed->value);
    tale->message = format_string(reads ? "stale: %s has already written %s"
                                        : "it lands before the write by %s, which leaves %s",
                                  tale->places.items->thread, value);
    free(value);

    HandOver hand_over;
    bool is_hand_over = false;
    const ThreadSignals *signals = &intent->thread->explain;
    for (uint32_t i = 0; i <= REMEMBERED_SIGNALS && !is_hand_over; i++) {
        const Signal *heard =
            i < REMEMBERED_SIGNALS ? &signals->heard.latest[i] : &signals->glimpsed;
        is_hand_over =
            heard->address && find_signal(sim, intent, heard, missed->writer, &hand_over);
    }
    tale->cause = is_hand_over ? blame_hand_over(sim, intent->thread, missed->writer, &hand_over,
                                                 &write, &access)
                               : blame_no_order(sim, intent->thread, missed->writer, reads);
    const Event *const steps[] = {&write, &hand_over.sent, &hand_over.heard, &access};
    for (size_t i = 0; is_hand_over && i < COUNT_OF(steps); i++)
        tale_step(sim, tale, steps[i], event_region(sim, steps[i]));
    return true;
}

void note_stale_read(Sim *sim, const Intent *intent, uint32_t lag) {
    enum { MOST_TRIES = 2000 };
    if (sim->explain.tale.telling >= TELLING_STALE || sim->explain.stale_reads_tried++ > MOST_TRIES)
        return;
    Finding tale = {0};
    if (tell_stale_access(sim, intent, lag, &tale) && tale.steps.count) {
        LAST(tale.steps).stale = true;
        LAST(tale.steps).remark = copy_string(tale.message);
        tale.telling = TELLING_STALE;
    }
    offer_tale(sim, tale);
}
