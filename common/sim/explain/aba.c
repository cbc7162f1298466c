/** @file
 * Notices ABA: a CAS succeeds although its word has changed and changed back since its thread read
 * it. That alone is harmless. It is told only if the thread has also read another cell meanwhile,
 * such as a node's successor, which has changed too. Even then it is only a tale, for the case that
 * something goes wrong.
 */
#include <stdlib.h>

#include "sim/explain/describe.h"
#include "sim/explain/tale.h"

/** Looking back is slow, so a launch may look at only so many events, and a few for each of its
 * own. */
enum { FREE_EVENTS = 1 << 18, EVENTS_FOR_EACH = 2, MOST_OTHER_READS = 4 };

typedef struct {
    const Event *look; ///< Where the thread got the value that its CAS expects.
    const Event *away; ///< The first change to the word since, and the last.
    const Event *back;
    const Event *reads[MOST_OTHER_READS]; ///< Its reads of other cells since, the latest first.
    uint64_t read_at[MOST_OTHER_READS];
    uint32_t read_count;
} Window;

static const Event *event_numbered(const Trace *trace, uint64_t number) {
    return &trace->ring[number % TRACE_LENGTH];
}

static bool look_back(Sim *sim, const Event *swap, Window *window) {
    const Trace *trace = sim->explain.trace;
    const uint64_t oldest =
        MAX(sim->explain.launch_begins, trace->count - MIN(trace->count, TRACE_LENGTH));
    for (uint64_t number = trace->count - 1; number-- > oldest && !window->look;) {
        const Event *event = event_numbered(trace, number);
        sim->explain.events_searched++;
        if (!is_by_same_thread(event, swap)) {
            if (!is_at_same_cell(event, swap) || event->before == event->after) continue;
            window->away = event;
            if (!window->back) window->back = event;
        } else if (is_at_same_cell(event, swap)) {
            window->look = event;
        } else if (event->address && event->before == event->after &&
                   window->read_count < MOST_OTHER_READS) {
            window->read_at[window->read_count] = number;
            window->reads[window->read_count++] = event;
        }
    }
    return window->look && window->look->after == swap->before && window->away != window->back;
}

/** The last change to the cell since it was read, unless that has put its value back. */
static const Event *change_since(const Trace *trace, const Event *read, uint64_t read_at) {
    for (uint64_t number = trace->count - 1; --number > read_at;) {
        const Event *event = event_numbered(trace, number);
        if (is_at_same_cell(event, read) && event->before != event->after)
            return event->after != read->before && !is_by_same_thread(event, read) ? event : NULL;
    }
    return NULL;
}

static uint64_t age_of(const Trace *trace, const Event *event) {
    return (trace->count - 1 - (uint64_t)(event - trace->ring)) % TRACE_LENGTH;
}

static void tell_aba(Sim *sim, const Event *swap, const Window *window, const Event *read,
                     const Event *change) {
    char *word = event_cell(sim, swap), *other = event_cell(sim, read);
    Finding tale = {
        .telling = TELLING_ABA,
        .cause = format_string(
            "This is the ABA problem. `%s` changed and then changed back while the thread was "
            "away, so its compare-and-swap succeeds, although what it read from `%s` is out of "
            "date. A CAS compares only values. Keep a count of changes in the same word, so that "
            "the word never has the same value twice.",
            word, other)};
    tale_place(sim, &tale, swap, "succeeds with this CAS, and should not");
    const Event *events[] = {window->look, read, window->away, change, window->back, swap};
    for (size_t i = 1; i < COUNT_OF(events); i++)
        for (size_t k = i;
             k && age_of(sim->explain.trace, events[k]) > age_of(sim->explain.trace, events[k - 1]);
             k--) {
            const Event *earlier = events[k];
            events[k] = events[k - 1];
            events[k - 1] = earlier;
        }
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        Step *step = tale_step(sim, &tale, events[i], event_region(sim, events[i]));
        step->remark = events[i] == window->back ? copy_string("the old value is back")
                       : events[i] == swap
                           ? format_string("ABA: it succeeds, though %s has changed", other)
                           : NULL;
    }
    offer_tale(sim, tale);
    free(word);
    free(other);
}

void look_for_aba(Access access) {
    Sim *sim = access.sim;
    const Trace *trace = sim->explain.trace;
    const uint64_t allowed =
        FREE_EVENTS + EVENTS_FOR_EACH * (trace->count - sim->explain.launch_begins);
    if (sim->explain.tale.telling >= TELLING_ABA || sim->explain.events_searched > allowed) return;
    const Event *swap = event_numbered(trace, trace->count - 1);
    Window window = {0};
    if (!look_back(sim, swap, &window)) return;
    for (uint32_t i = 0; i < window.read_count; i++) {
        const Event *change = change_since(trace, window.reads[i], window.read_at[i]);
        if (!change) continue;
        tell_aba(sim, swap, &window, window.reads[i], change);
        return;
    }
}
