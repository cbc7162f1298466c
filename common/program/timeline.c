#include "program/timeline.h"

#include <stdlib.h>
#include <string.h>

uint32_t timeline_add_stream(Timeline *timeline, bool is_blocking) {
    PUSH(timeline->streams, (StreamOrder){.is_blocking = is_blocking});
    return timeline->streams.count - 1;
}

/** Where the stream's moment is, or belongs. */
static uint32_t place_in(const Past *past, uint32_t stream) {
    uint32_t low = 0;
    for (uint32_t high = past->pending.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (past->pending.items[middle].stream < stream)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t latest_ended(const Timeline *timeline, const Past *past, uint32_t stream) {
    const uint32_t awaited = timeline->streams.items[stream].awaited;
    const uint32_t place = past ? place_in(past, stream) : 0;
    return past && place < past->pending.count && past->pending.items[place].stream == stream
               ? MAX(awaited, past->pending.items[place].tick)
               : awaited;
}

static bool precedes_legacy(const Timeline *timeline, Moment moment, const Past *past) {
    return moment.stream != LEGACY_STREAM && timeline->streams.items[moment.stream].is_blocking &&
           moment.tick <= latest_ended(timeline, past, LEGACY_STREAM);
}

bool timeline_has_ended(const Timeline *timeline, Moment moment, const Past *past) {
    return moment.tick <= latest_ended(timeline, past, moment.stream) ||
           precedes_legacy(timeline, moment, past);
}

/** Drops the moments that tell nothing new. */
static void shorten(const Timeline *timeline, Past *past) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < past->pending.count; i++) {
        const Moment known = past->pending.items[i];
        // The legacy stream's moment comes first, so it is among those kept by now.
        const Past so_far = {.pending = {past->pending.items, MIN(kept, 1), 0}};
        if (!timeline_has_ended(timeline, known, &so_far)) past->pending.items[kept++] = known;
    }
    past->pending.count = kept;
}

void timeline_add(const Timeline *timeline, Past *past, Moment moment) {
    if (timeline_has_ended(timeline, moment, past)) return;
    uint32_t place = place_in(past, moment.stream);
    if (place == past->pending.count || past->pending.items[place].stream != moment.stream) {
        if (past->pending.count == past->pending.capacity) shorten(timeline, past);
        place = place_in(past, moment.stream);
        PUSH(past->pending, moment);
        memmove(past->pending.items + place + 1, past->pending.items + place,
                (past->pending.count - 1 - place) * sizeof moment);
    }
    past->pending.items[place] = moment;
}

void timeline_join(const Timeline *timeline, Past *past, const Past *from) {
    for (uint32_t i = 0; i < from->pending.count; i++)
        timeline_add(timeline, past, from->pending.items[i]);
    past->nanoseconds = MAX(past->nanoseconds, from->nanoseconds);
}

static bool has_pending_work(const Timeline *timeline, uint32_t stream) {
    const Moment latest = {stream, timeline->streams.items[stream].latest};
    return !timeline_has_ended(timeline, latest, NULL);
}

void timeline_join_stream(const Timeline *timeline, Past *past, uint32_t stream) {
    const StreamOrder *lanes = timeline->streams.items;
    if (past != &lanes[stream].past) timeline_join(timeline, past, &lanes[stream].past);
    if (stream == LEGACY_STREAM) {
        for (uint32_t i = 0; i < timeline->recent.count; i++)
            if (has_pending_work(timeline, timeline->recent.items[i]))
                timeline_join(timeline, past, &lanes[timeline->recent.items[i]].past);
    } else if (lanes[stream].is_blocking) {
        timeline_join(timeline, past, &lanes[LEGACY_STREAM].past);
    }
}

Moment timeline_enqueue(Timeline *timeline, uint32_t stream) {
    StreamOrder *lane = &timeline->streams.items[stream];
    Past *past = &lane->past;
    if (!has_pending_work(timeline, stream)) past->pending.count = 0;
    timeline_join_stream(timeline, past, stream);
    if (stream == LEGACY_STREAM)
        timeline->recent.count = 0;
    else if (lane->is_blocking && lane->latest <= timeline->streams.items[LEGACY_STREAM].latest)
        PUSH(timeline->recent, stream);
    if (!lane->is_busy) PUSH(timeline->busy, stream);
    lane->is_busy = true;

    const Moment moment = {stream, lane->latest = ++timeline->ticks};
    timeline_add(timeline, past, moment);
    if (stream == LEGACY_STREAM) shorten(timeline, past);
    past->nanoseconds = MAX(past->nanoseconds, timeline->host_nanoseconds);
    return moment;
}

static void take_as_ended(Timeline *timeline, const Past *past) {
    for (uint32_t i = 0; i < past->pending.count; i++) {
        StreamOrder *lane = &timeline->streams.items[past->pending.items[i].stream];
        lane->awaited = MAX(lane->awaited, past->pending.items[i].tick);
    }
    timeline->host_nanoseconds = MAX(timeline->host_nanoseconds, past->nanoseconds);
}

/** Only from the end of the list, which is enough to empty it when all are idle. */
static void drop_idle_streams(Timeline *timeline) {
    while (timeline->busy.count && !has_pending_work(timeline, LAST(timeline->busy)))
        timeline->streams.items[timeline->busy.items[--timeline->busy.count]].is_busy = false;
}

void timeline_await(Timeline *timeline, const Past *past) {
    take_as_ended(timeline, past);
    drop_idle_streams(timeline);
}

void timeline_await_all(Timeline *timeline) {
    for (uint32_t i = 0; i < timeline->busy.count; i++)
        take_as_ended(timeline, &timeline->streams.items[timeline->busy.items[i]].past);
    drop_idle_streams(timeline);
}

bool timeline_has_awaited(const Timeline *timeline, const Past *past) {
    // The latest streams are the likeliest to be pending.
    for (uint32_t i = past->pending.count; i--;)
        if (!timeline_has_ended(timeline, past->pending.items[i], NULL)) return false;
    return true;
}

bool timeline_is_idle(const Timeline *timeline) {
    return !timeline->busy.count;
}

void timeline_free(Timeline *timeline) {
    for (uint32_t i = 0; i < timeline->streams.count; i++)
        free(timeline->streams.items[i].past.pending.items);
    free(timeline->streams.items);
    free(timeline->busy.items);
    free(timeline->recent.items);
}
