#include "program/timeline.h"

#include <stdlib.h>

uint32_t timeline_add_stream(Timeline *timeline, bool is_blocking) {
    PUSH(timeline->streams, (StreamOrder){.is_blocking = is_blocking});
    return timeline->streams.count - 1;
}

bool timeline_has_ended(const Timeline *timeline, Moment moment, const Past *past) {
    if (moment.tick <= timeline->streams.items[moment.stream].awaited) return true;
    for (uint32_t i = 0; past && i < past->pending.count; i++)
        if (past->pending.items[i].stream == moment.stream)
            return past->pending.items[i].tick >= moment.tick;
    return false;
}

static void add_moment(const Timeline *timeline, Past *past, Moment moment) {
    if (timeline_has_ended(timeline, moment, past)) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < past->pending.count; i++) {
        const Moment known = past->pending.items[i];
        if (known.stream != moment.stream && !timeline_has_ended(timeline, known, NULL))
            past->pending.items[kept++] = known;
    }
    past->pending.count = kept;
    PUSH(past->pending, moment);
}

void timeline_join(const Timeline *timeline, Past *past, const Past *from) {
    for (uint32_t i = 0; i < from->pending.count; i++)
        add_moment(timeline, past, from->pending.items[i]);
    past->nanoseconds = MAX(past->nanoseconds, from->nanoseconds);
}

void timeline_join_stream(const Timeline *timeline, Past *past, uint32_t stream) {
    const StreamOrder *lanes = timeline->streams.items;
    if (past != &lanes[stream].past) timeline_join(timeline, past, &lanes[stream].past);
    if (stream == LEGACY_STREAM) {
        for (uint32_t i = 1; i < timeline->streams.count; i++)
            if (lanes[i].is_blocking && lanes[i].latest > lanes[i].awaited)
                timeline_join(timeline, past, &lanes[i].past);
    } else if (lanes[stream].is_blocking) {
        timeline_join(timeline, past, &lanes[LEGACY_STREAM].past);
    }
}

Moment timeline_enqueue(Timeline *timeline, uint32_t stream) {
    StreamOrder *lanes = timeline->streams.items;
    Past *past = &lanes[stream].past;
    timeline_join_stream(timeline, past, stream);
    const Moment moment = {stream, lanes[stream].latest = ++timeline->ticks};
    add_moment(timeline, past, moment);
    past->nanoseconds = MAX(past->nanoseconds, timeline->host_nanoseconds);
    return moment;
}

void timeline_await(Timeline *timeline, const Past *past) {
    for (uint32_t i = 0; i < past->pending.count; i++) {
        StreamOrder *lane = &timeline->streams.items[past->pending.items[i].stream];
        lane->awaited = MAX(lane->awaited, past->pending.items[i].tick);
    }
    timeline->host_nanoseconds = MAX(timeline->host_nanoseconds, past->nanoseconds);
}

void timeline_await_all(Timeline *timeline) {
    for (uint32_t i = 0; i < timeline->streams.count; i++)
        timeline_await(timeline, &timeline->streams.items[i].past);
}

bool timeline_has_awaited(const Timeline *timeline, const Past *past) {
    for (uint32_t i = 0; i < past->pending.count; i++)
        if (!timeline_has_ended(timeline, past->pending.items[i], NULL)) return false;
    return true;
}

bool timeline_is_idle(const Timeline *timeline) {
    for (uint32_t i = 0; i < timeline->streams.count; i++)
        if (timeline->streams.items[i].latest > timeline->streams.items[i].awaited) return false;
    return true;
}

void timeline_free(Timeline *timeline) {
    for (uint32_t i = 0; i < timeline->streams.count; i++)
        free(timeline->streams.items[i].past.pending.items);
    free(timeline->streams.items);
}
