/** @file
 * The timeline's short pasts say the same as the full sets of what precedes each piece of work.
 */
#include "program/timeline.h"

#include <stdlib.h>

#include "base/random.h"
#include "unit.h"

enum { STREAMS = 7, STEPS = 63, TRIES = 2000 };

/** Each set has a bit for each tick. */
typedef struct {
    Timeline timeline;
    Past event;
    Moment moments[STEPS + 1];
    uint64_t in_stream[STREAMS], in_event, awaited;
} Both;

static bool is_blocking(uint32_t stream) {
    return stream < STREAMS - 3;
}

static void enqueue(Both *both, uint32_t stream) {
    const Moment moment = timeline_enqueue(&both->timeline, stream);
    both->moments[moment.tick] = moment;
    for (uint32_t other = 0; other < STREAMS; other++)
        if (is_blocking(stream) && is_blocking(other) && (!stream || !other))
            both->in_stream[stream] |= both->in_stream[other];
    both->in_stream[stream] |= UINT64_C(1) << moment.tick;
}

static void step(Both *both, uint32_t stream, uint32_t choice) {
    Timeline *timeline = &both->timeline;
    Past *past = &timeline->streams.items[stream].past;
    enqueue(both, stream);
    if (choice < 4) {
        both->event.pending.count = 0;
        timeline_join(timeline, &both->event, past);
        both->in_event = both->in_stream[stream];
    } else if (choice < 8) {
        timeline_join(timeline, past, &both->event);
        both->in_stream[stream] |= both->in_event;
    } else if (choice < 10) {
        timeline_await(timeline, choice == 8 ? past : &both->event);
        both->awaited |= choice == 8 ? both->in_stream[stream] : both->in_event;
    } else if (choice == 10) {
        timeline_await_all(timeline);
        for (uint32_t i = 0; i < STREAMS; i++) both->awaited |= both->in_stream[i];
    }
}

static uint64_t ended_for(const Both *both, const Past *past) {
    uint64_t ended = 0;
    for (uint32_t tick = 1; tick <= both->timeline.ticks; tick++)
        ended |= (uint64_t)timeline_has_ended(&both->timeline, both->moments[tick], past) << tick;
    return ended;
}

static bool agree(const Both *both, uint32_t stream) {
    const Timeline *timeline = &both->timeline;
    const uint64_t all = UINT64_MAX >> (STEPS - timeline->ticks) & ~UINT64_C(1);
    return EXPECT_EQUAL(ended_for(both, NULL), both->awaited) &&
           EXPECT_EQUAL(ended_for(both, &timeline->streams.items[stream].past),
                        both->awaited | both->in_stream[stream]) &&
           EXPECT_EQUAL(ended_for(both, &both->event), both->awaited | both->in_event) &&
           EXPECT_EQUAL(timeline_is_idle(timeline), both->awaited == all);
}

int main(void) {
    Random random = {1};
    for (uint32_t try = 0; try < TRIES && !unit_failed; try++) {
        Both both = {0};
        for (uint32_t i = 0; i < STREAMS; i++) timeline_add_stream(&both.timeline, is_blocking(i));
        for (uint32_t i = 0; i < STEPS; i++) {
            const uint32_t stream = random_below(&random, STREAMS);
            step(&both, stream, random_below(&random, 24));
            if (!agree(&both, stream)) break;
        }
        timeline_free(&both.timeline);
        free(both.event.pending.items);
    }
    return unit_finish();
}
