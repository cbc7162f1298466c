/** @file
 * Host functions, which the runtime calls on a thread of its own.
 *
 * `lab` does each piece of work as it is asked for. That cannot be done for work behind a host
 * function that has yet to run, since the function may be what fills its buffer. So such work waits
 * in a queue here, with the functions, and the queue's thread sends it when its turn comes. Work
 * that depends on nothing in the queue goes straight past, and a call that must wait, waits for the
 * queue.
 *
 * Usually the caller gives each function a moment to finish, so that runs are alike. In a trial
 * where the device lags it is the function that holds back, until the host waits or seems to: a
 * program that uses its result without waiting then gets the old one.
 */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "standin.h"

enum { MOMENT_MILLISECONDS = 200, LAG_MILLISECONDS = 50 };

typedef struct Queued {
    struct Queued *next;
    Request request;
    void *payload;
    HostFunction function;
} Queued;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_changed = PTHREAD_COND_INITIALIZER;
static Queued *first, *last; ///< The first stays in the queue while it runs.
static _Atomic bool has_thread;
static bool is_wanted;   ///< The host is waiting for the queue.
static bool has_blocked; ///< A function has outlasted its moment, so others get none.

static struct timespec after(long milliseconds) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_nsec += milliseconds * 1000000;
    return (struct timespec){time.tv_sec + time.tv_nsec / 1000000000, time.tv_nsec % 1000000000};
}

static void run(Queued *item) {
    standin_set_role(ROLE_QUEUE);
    const Reply reply = standin_send(&item->request, &(Parcel){.payload = item->payload});
    if (item->request.call != CALL_FUNCTION_BEGIN) return;
    const HostFunction *function = &item->function;
    standin_set_role(ROLE_FUNCTION);
    // After a kernel's fault only the older kind is still called.
    if (function->with_status)
        function->with_status(item->request.stream, (CudaError)reply.error, function->argument);
    else if (!reply.error)
        function->plain(function->argument);
    standin_set_role(ROLE_QUEUE);
    item->request.call = CALL_FUNCTION_END;
    standin_send(&item->request, NULL);
}

static void *serve_queue(void *unused) {
    (void)unused;
    pthread_mutex_lock(&lock);
    for (;;) {
        while (!first) pthread_cond_wait(&has_changed, &lock);
        const struct timespec deadline = after(LAG_MILLISECONDS);
        while (standin_device_lags() && !is_wanted)
            is_wanted =
                pthread_cond_timedwait(&has_changed, &lock, &deadline) == ETIMEDOUT || is_wanted;
        Queued *item = first;
        pthread_mutex_unlock(&lock);
        run(item);
        pthread_mutex_lock(&lock);
        first = item->next;
        is_wanted &= first != NULL;
        pthread_cond_broadcast(&has_changed);
        free(item->payload);
        free(item);
    }
    return NULL;
}

/** With the lock held. */
static void append(const Request *request, const void *payload, HostFunction function) {
    Queued *item = standin_allocate(sizeof *item);
    *item = (Queued){NULL, *request, standin_allocate(request->payload_size), function};
    if (payload) memcpy(item->payload, payload, request->payload_size);
    last = *(first ? &last->next : &first) = item;
    pthread_cond_broadcast(&has_changed);
}

/** With the lock held. Whether the queue has emptied, which it always has without a `deadline`. */
static bool await_queue(const struct timespec *deadline) {
    is_wanted = first != NULL;
    pthread_cond_broadcast(&has_changed);
    while (first && (deadline ? pthread_cond_timedwait(&has_changed, &lock, deadline)
                              : pthread_cond_wait(&has_changed, &lock)) != ETIMEDOUT)
        continue;
    return !first;
}

bool standin_has_host_functions(void) {
    return has_thread;
}

void standin_add_host_function(const Request *request, HostFunction function) {
    pthread_mutex_lock(&lock);
    pthread_t thread;
    if (!has_thread && pthread_create(&thread, NULL, serve_queue, NULL) != 0)
        standin_refuse("a host function, on a machine that cannot start a thread for it");
    has_thread = true;
    append(request, NULL, function);
    const struct timespec deadline = after(MOMENT_MILLISECONDS);
    if (!standin_device_lags() && !has_blocked) has_blocked = !await_queue(&deadline);
    pthread_mutex_unlock(&lock);
}

static bool names_event(const Request *request, uint64_t event) {
    return event && request->call >= CALL_STREAM_WAIT_EVENT &&
           request->call <= CALL_EVENT_ELAPSED && request->call != CALL_EVENT_CREATE &&
           (request->events[0] == event || request->events[1] == event);
}

static bool has_stream(const Request *request) {
    return request->call < CALL_EVENT_CREATE || request->call > CALL_EVENT_ELAPSED ||
           request->call == CALL_EVENT_RECORD;
}

/** A default stream may take turns with any other, and so may a call that names none. */
static bool must_follow_queue(const Request *request) {
    for (const Queued *item = first; item; item = item->next) {
        const Request *queued = &item->request;
        if (has_stream(request) && has_stream(queued) &&
            (request->stream == queued->stream || request->stream <= STREAM_PER_THREAD ||
             queued->stream <= STREAM_PER_THREAD))
            return true;
        for (uint32_t i = 0; i < 2; i++)
            if (names_event(request, request->events[i]) && names_event(queued, request->events[i]))
                return true;
    }
    return false;
}

typedef enum { PASSES, JOINS, WAITS, ASKS } Manner;

static Manner manner_of(const Request *request) {
    switch (request->call) {
    case CALL_LAUNCH:
    case CALL_STREAM_DESTROY:
    case CALL_STREAM_MARK:
    case CALL_STREAM_WAIT_EVENT:
    case CALL_EVENT_DESTROY:
    case CALL_EVENT_RECORD: return JOINS;
    case CALL_COPY:
    case CALL_FILL: return request->copy.is_async ? JOINS : WAITS;
    case CALL_FREE: return request->memory.in_stream ? JOINS : WAITS;
    case CALL_DEVICE_WAIT:
    case CALL_DEVICE_RESET:
    case CALL_UNREGISTER_HOST:
    case CALL_STREAM_WAIT:
    case CALL_EVENT_WAIT: return WAITS;
    case CALL_STREAM_QUERY:
    case CALL_EVENT_QUERY:
    case CALL_EVENT_ELAPSED: return ASKS;
    default: return PASSES;
    }
}

bool standin_meet_queue(const Request *request, const void *payload, CudaError *error) {
    const Manner manner = manner_of(request);
    if (manner == PASSES) return false;
    pthread_mutex_lock(&lock);
    bool is_answered = false;
    if (first && must_follow_queue(request)) {
        const struct timespec deadline = after(1);
        if (manner == JOINS) append(request, payload, (HostFunction){0});
        is_answered = manner == JOINS || !await_queue(manner == ASKS ? &deadline : NULL);
        *error = manner == ASKS ? CUDA_NOT_READY : CUDA_OK;
    }
    pthread_mutex_unlock(&lock);
    return is_answered;
}
