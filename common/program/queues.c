/** @file
 * The calls on streams and events, and the operations that the simulator is told of.
 */
#include <stdio.h>
#include <stdlib.h>

#include "program/model.h"

/** Handles are never used twice, so a stale one is always noticed. */
enum { FIRST_STREAM_HANDLE = 1 << 20, FIRST_EVENT_HANDLE = 1 << 24, MOST_STREAMS = 1 << 20 };
enum { LAGGING_QUERIES = 16, MOST_QUERIES_IN_A_ROW = 1000 };

static Past *past_of(const Runtime *runtime, uint32_t stream) {
    return &runtime->timeline.streams.items[stream].past;
}

static CudaError add_stream(Runtime *runtime, StreamState state, bool blocks, uint32_t *stream) {
    if (runtime->streams.count == MOST_STREAMS)
        return refuse_call(runtime, REFUSAL_FEATURE,
                           "the simulator does not support more than %d streams in a run",
                           MOST_STREAMS);
    *stream = timeline_add_stream(&runtime->timeline, blocks);
    PUSH(runtime->streams, state);
    if (!state.number) PUSH(runtime->thread_streams, *stream);
    return CUDA_OK;
}

CudaError find_stream(Runtime *runtime, uint32_t *stream) {
    uint64_t handle = runtime->request->stream;
    if (handle == STREAM_DEFAULT)
        handle = runtime->host->per_thread_default ? STREAM_PER_THREAD : STREAM_LEGACY;
    *stream = LEGACY_STREAM;
    if (handle == STREAM_LEGACY) return CUDA_OK;
    if (handle == STREAM_PER_THREAD) {
        const uint32_t thread = runtime->request->thread;
        for (uint32_t i = runtime->thread_streams.count; i--;) {
            *stream = runtime->thread_streams.items[i];
            if (runtime->streams.items[*stream].thread == thread) return CUDA_OK;
        }
        return add_stream(runtime, (StreamState){.thread = thread}, true, stream);
    }
    const uint64_t index = handle - FIRST_STREAM_HANDLE;
    if (index >= runtime->streams.count || !runtime->streams.items[index].number ||
        runtime->streams.items[index].is_destroyed)
        return fail_call(runtime, CUDA_INVALID_HANDLE, "the stream is destroyed, or never was one");
    *stream = (uint32_t)index;
    return CUDA_OK;
}

EventState *find_event(Runtime *runtime, uint32_t which) {
    const uint64_t index = runtime->request->events[which] - FIRST_EVENT_HANDLE;
    if (index < runtime->events.count && !runtime->events.items[index].is_destroyed)
        return &runtime->events.items[index];
    fail_call(runtime, CUDA_INVALID_HANDLE, "the event is destroyed, or never was one");
    return NULL;
}

static void begin_operation(Runtime *runtime, Moment moment, const char *actor) {
    runtime->current = moment.tick ? past_of(runtime, moment.stream) : NULL;
    const uint32_t number = sim_begin_operation(runtime->sim, actor, runtime->site.line);
    // The simulator may have begun one of its own, for an observer's access.
    while (runtime->operations.count < number) PUSH(runtime->operations, (Moment){0});
    PUSH(runtime->operations, moment);
}

Moment begin_work(Runtime *runtime, uint32_t stream, const char *what) {
    const StreamState *state = &runtime->streams.items[stream];
    char place[CALL_NAME_SIZE - 8] = "";
    if (state->number)
        snprintf(place, sizeof place, "stream %u", state->number);
    else if (state->thread)
        snprintf(place, sizeof place, "host thread %u's stream", state->thread);
    char actor[ACTOR_SIZE];
    snprintf(actor, sizeof actor, "%s%s%s", what ? what : "", what && *place ? " in " : "", place);

    const Moment moment = timeline_enqueue(&runtime->timeline, stream);
    runtime->traced.stream = stream;
    begin_operation(runtime, moment, *actor ? actor : NULL);
    return moment;
}

void begin_host_work(Runtime *runtime) {
    if (runtime->request->role == ROLE_FUNCTION)
        begin_work(runtime, runtime->function_stream, "a host function");
    else
        begin_operation(runtime, (Moment){0}, "the host");
}

bool operation_precedes(void *context, uint32_t earlier, uint32_t later) {
    const Runtime *runtime = context;
    (void)later; // Each operation runs to its end at once, so this is the current one.
    return earlier >= runtime->operations.count ||
           timeline_has_ended(&runtime->timeline, runtime->operations.items[earlier],
                              runtime->current);
}

void spend_time(Runtime *runtime, uint32_t stream, uint64_t nanoseconds) {
    past_of(runtime, stream)->nanoseconds += nanoseconds;
}

static void await(Runtime *runtime, const Past *past) {
    timeline_await(&runtime->timeline, past);
    runtime->traced.has_waited = true;
}

void await_stream(Runtime *runtime, uint32_t stream) {
    await(runtime, past_of(runtime, stream));
}

/** The first queries of any piece of work find it still running, so that a program which ignores
 * the answer gains no order from it. One that keeps adding work is still answered in the end. */
static CudaError query(Runtime *runtime, const Past *past, Asking *asking) {
    uint32_t tick = 0;
    for (uint32_t i = 0; i < past->pending.count; i++)
        tick = MAX(tick, past->pending.items[i].tick);
    if (tick != asking->tick) *asking = (Asking){tick, 0, asking->in_a_row};
    runtime->evidence->may_feel_lag |= !timeline_has_awaited(&runtime->timeline, past);
    const uint32_t patience = runtime->options.trial->device_lags ? LAGGING_QUERIES : 1;
    if (!timeline_has_awaited(&runtime->timeline, past) && asking->times++ < patience &&
        asking->in_a_row++ < MOST_QUERIES_IN_A_ROW)
        return CUDA_NOT_READY;
    asking->in_a_row = 0;
    await(runtime, past);
    return CUDA_OK;
}

/** Finds the request's stream, and takes a place in it. */
static CudaError join_stream(Runtime *runtime, uint32_t *stream) {
    const CudaError error = find_stream(runtime, stream);
    if (!error) timeline_enqueue(&runtime->timeline, runtime->traced.stream = *stream);
    return error;
}

CudaError serve_device_wait(Runtime *runtime) {
    timeline_await_all(&runtime->timeline);
    runtime->traced.has_waited = true;
    return CUDA_OK;
}

CudaError serve_stream_create(Runtime *runtime) {
    const uint64_t flags = runtime->request->number;
    if (flags > STREAM_NON_BLOCKING)
        return fail_call(runtime, CUDA_INVALID_VALUE, "there is no such flag");
    uint32_t stream = 0;
    const CudaError error =
        add_stream(runtime, (StreamState){.number = ++runtime->created_streams}, !flags, &stream);
    runtime->reply.values[0] = FIRST_STREAM_HANDLE + stream;
    return error;
}

CudaError serve_stream_destroy(Runtime *runtime) {
    uint32_t stream = 0;
    const CudaError error = find_stream(runtime, &stream);
    if (error) return error;
    if (!runtime->streams.items[stream].number)
        return fail_call(runtime, CUDA_INVALID_HANDLE, "a default stream cannot be destroyed");
    runtime->streams.items[stream].is_destroyed = true;
    return CUDA_OK;
}

CudaError serve_stream_flags(Runtime *runtime) {
    uint32_t stream = 0;
    const CudaError error = find_stream(runtime, &stream);
    if (!error) runtime->reply.values[0] = !runtime->timeline.streams.items[stream].is_blocking;
    return error;
}

CudaError serve_stream_mark(Runtime *runtime) {
    uint32_t stream = 0;
    return join_stream(runtime, &stream);
}

CudaError serve_stream_wait(Runtime *runtime) {
    uint32_t stream = 0;
    const CudaError error = join_stream(runtime, &stream);
    if (!error) await_stream(runtime, stream);
    return error;
}

CudaError serve_stream_query(Runtime *runtime) {
    uint32_t stream = 0;
    const CudaError error = find_stream(runtime, &stream);
    if (error) return error;
    Past past = {0};
    if (stream == LEGACY_STREAM)
        timeline_join_stream(&runtime->timeline, &past, stream);
    else
        timeline_join(&runtime->timeline, &past, past_of(runtime, stream));
    const CudaError answer = query(runtime, &past, &runtime->streams.items[stream].asking);
    free(past.pending.items);
    return answer;
}

CudaError serve_stream_wait_event(Runtime *runtime) {
    const EventState *event = find_event(runtime, 0);
    uint32_t stream = 0;
    const CudaError error = event ? join_stream(runtime, &stream) : CUDA_INVALID_HANDLE;
    if (!error) timeline_join(&runtime->timeline, past_of(runtime, stream), &event->past);
    return error;
}

CudaError serve_event_create(Runtime *runtime) {
    const uint64_t flags = runtime->request->number;
    if (flags >= 8) return fail_call(runtime, CUDA_INVALID_VALUE, "there is no such flag");
    runtime->reply.values[0] = FIRST_EVENT_HANDLE + runtime->events.count;
    PUSH(runtime->events, (EventState){.is_timed = !(flags & EVENT_WITHOUT_TIMING)});
    return CUDA_OK;
}

CudaError serve_event_destroy(Runtime *runtime) {
    EventState *event = find_event(runtime, 0);
    if (!event) return CUDA_INVALID_HANDLE;
    free(event->past.pending.items);
    *event = (EventState){.is_destroyed = true};
    return CUDA_OK;
}

CudaError serve_event_record(Runtime *runtime) {
    EventState *event = find_event(runtime, 0);
    uint32_t stream = 0;
    const CudaError error = event ? join_stream(runtime, &stream) : CUDA_INVALID_HANDLE;
    if (error) return error;
    event->past.pending.count = 0;
    event->past.nanoseconds = 0;
    timeline_join(&runtime->timeline, &event->past, past_of(runtime, stream));
    event->is_recorded = true;
    return CUDA_OK;
}

CudaError serve_event_wait(Runtime *runtime) {
    const EventState *event = find_event(runtime, 0);
    if (!event) return CUDA_INVALID_HANDLE;
    await(runtime, &event->past);
    return CUDA_OK;
}

CudaError serve_event_query(Runtime *runtime) {
    EventState *event = find_event(runtime, 0);
    return event ? query(runtime, &event->past, &event->asking) : CUDA_INVALID_HANDLE;
}

CudaError serve_event_elapsed(Runtime *runtime) {
    const EventState *start = find_event(runtime, 0);
    EventState *end = find_event(runtime, 1);
    if (!start || !end) return CUDA_INVALID_HANDLE;
    if (!start->is_recorded || !end->is_recorded || !start->is_timed || !end->is_timed)
        return fail_call(runtime, CUDA_INVALID_HANDLE,
                         "an event was never recorded, or was made without timing");
    Past both = {0};
    timeline_join(&runtime->timeline, &both, &start->past);
    timeline_join(&runtime->timeline, &both, &end->past);
    // A program may poll with this call, too.
    const CudaError answer = query(runtime, &both, &end->asking_time);
    free(both.pending.items);
    if (answer)
        return fail_call(runtime, answer, "the host has not waited for the %s event",
                         timeline_has_awaited(&runtime->timeline, &end->past) ? "first" : "last");
    runtime->reply.values[0] = end->past.nanoseconds - start->past.nanoseconds;
    runtime->evidence->has_virtual_times = true;
    return CUDA_OK;
}

CudaError serve_function_add(Runtime *runtime) {
    // When it runs differs between trials, and the program may print the difference.
    runtime->evidence->may_feel_lag = true;
    add_to_results(runtime, runtime->options.trial->device_lags);
    uint32_t stream = 0;
    return find_stream(runtime, &stream);
}

CudaError serve_function_begin(Runtime *runtime) {
    const CudaError error = join_stream(runtime, &runtime->function_stream);
    if (error) return error;
    const Past *past = past_of(runtime, runtime->function_stream);
    timeline_join(&runtime->timeline, &runtime->signalled, past);
    return timeline_has_ended(&runtime->timeline, runtime->fault_moment, past) ? runtime->fault
                                                                               : CUDA_OK;
}

CudaError serve_function_end(Runtime *runtime) {
    // Pages that were opened for the function are not open for the host.
    while (runtime->function_pages.count) {
        const Range page = runtime->function_pages.items[--runtime->function_pages.count];
        Allocation *allocation = allocation_at(runtime, page.address);
        if (allocation) protect_anew(runtime, allocation, page);
    }
    return CUDA_OK;
}

/** The runtime's reference lets a host function stand in for a wait, by waking the host. We cannot
 * see whether it has, so we take it that it has. The trial in which functions run late shows if
 * not. */
void take_signals(Runtime *runtime) {
    if (!runtime->signalled.pending.count) return;
    timeline_await(&runtime->timeline, &runtime->signalled);
    runtime->signalled.pending.count = 0;
    hand_over_results(runtime);
}
