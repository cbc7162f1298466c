/** @file
 * The order that streams and events give to work, and the virtual clock that goes with it.
 *
 * Each piece of work gets the next tick. A stream remembers the latest tick that the host has
 * waited for, and all later work follows that. So a Past need only list work that is still pending.
 * Work in the legacy stream follows all earlier work in blocking streams, so its tick stands for
 * those too. That keeps a Past short however many streams there are.
 */
#ifndef PROGRAM_TIMELINE_H
#define PROGRAM_TIMELINE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/** A place in a stream. Tick 0 is before everything. */
typedef struct {
    uint32_t stream;
    uint32_t tick;
} Moment;

/** All that is certain to have ended at some point of a stream. Zero is the empty one. */
typedef struct {
    VECTOR(Moment) pending; ///< At most one for each stream, in the order of the streams.
    uint64_t nanoseconds;   ///< Virtual.
} Past;

typedef struct {
    Past past;
    uint32_t latest;
    uint32_t awaited;
    bool is_blocking; ///< It takes turns with the legacy stream.
    bool is_busy;     ///< It is in the timeline's list.
} StreamOrder;

enum { LEGACY_STREAM = 0 };

/** Start with zero, then add the legacy stream. */
typedef struct {
    VECTOR(StreamOrder) streams;
    VECTOR(uint32_t) busy; ///< Every stream with pending work, and some without.
    VECTOR(uint32_t)
    recent; ///< The blocking streams that have work later than the legacy stream's.
    uint32_t ticks;
    uint64_t host_nanoseconds;
} Timeline;

uint32_t timeline_add_stream(Timeline *timeline, bool is_blocking);
/** Puts new work at the end of a stream. */
Moment timeline_enqueue(Timeline *timeline, uint32_t stream);
/** Adds to `past` all that new work in `stream` would follow. */
void timeline_join_stream(const Timeline *timeline, Past *past, uint32_t stream);
/** Adds one moment, but not what precedes it. */
void timeline_add(const Timeline *timeline, Past *past, Moment moment);
/** Adds `from` to `past`. */
void timeline_join(const Timeline *timeline, Past *past, const Past *from);
/** The host waits. */
void timeline_await(Timeline *timeline, const Past *past);
void timeline_await_all(Timeline *timeline);
/** Whether `moment` is certain to have ended for the host, or else for `past` unless it is NULL. */
bool timeline_has_ended(const Timeline *timeline, Moment moment, const Past *past);
/** Whether the host has waited for all of `past`. */
bool timeline_has_awaited(const Timeline *timeline, const Past *past);
bool timeline_is_idle(const Timeline *timeline);
void timeline_free(Timeline *timeline);

#endif
