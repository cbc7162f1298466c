/** @file
 * A launch that waits for the host.
 *
 * Where the host shares memory, a launch runs on a stack of its own. When it polls that memory, or
 * can go no further, it is paused: the launch call returns, with every shared page protected. The
 * host's accesses then come one at a time, and the launch goes on whenever the host looks for an
 * answer. Only one side runs at a time, and turns change only at requests, so every run is alike.
 *
 * The simulator runs one operation at a time. So before any call that needs it, the launch must run
 * to its end. If it cannot, that is a hang only if the call waits for it and the host has no other
 * thread; otherwise the host might yet have signalled, and the run is refused.
 */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "base/file.h"
#include "base/map.h"
#include "program/manner.h"
#include "program/model.h"

enum { STACK_BYTES = 8 << 20, MOST_TOUCHES = 50000, MOST_VAIN_LOOKS = 2000 };

typedef enum { STATE_NONE, STATE_RUNNING, STATE_PAUSED, STATE_ENDING } PauseState;

/** A host that acquires from a launch comes after all that the launch came after. */
typedef struct {
    uint32_t tick; ///< The latest before the launch's own.
    Past past;
} Signaller;

struct Pause {
    ucontext_t host, launch;
    void *stack;
    PauseState state;
    CudaError error;
    Request request; ///< Of the launch, like the three below.
    CallSite site;
    Past past;
    Moment moment;

    bool is_stuck;   ///< Only a write by the host can help it.
    bool is_awaited; ///< The host can do nothing more until it ends.
    bool has_written;
    HostNews news;
    Map touched; ///< The addresses that the host has touched since the launch last ran.
    uint32_t touches, vain_looks;
    Map manners; ///< By the address of the host's code, + 1.
    VECTOR(Signaller) signallers;
};

static _Thread_local Runtime *starting; ///< makecontext() passes no pointers.

static void run_launch(void) {
    Runtime *runtime = starting;
    runtime->pause->error = serve_launch(runtime);
    runtime->pause->state = STATE_NONE;
}

bool launch_is_paused(const Runtime *runtime) {
    return runtime->pause && runtime->pause->state == STATE_PAUSED;
}

static bool has_one_thread(const Runtime *runtime) {
    char *path = format_string("/proc/%d/status", (int)runtime->process);
    Text status = {0};
    const bool has_one =
        file_read(path, 1 << 16, &status) && strstr(text_string(&status), "\nThreads:\t1\n");
    text_free(&status);
    free(path);
    return has_one;
}

/** Only there can each access of the host's be seen, by a single step. */
static bool may_pause(const Runtime *runtime) {
#ifdef __x86_64__
    return runtime->shared_count && !runtime->registered.count &&
           !runtime->options.observer.observe && runtime->request->role == ROLE_HOST;
#else
    (void)runtime;
    return false;
#endif
}

CudaError serve_pausable_launch(Runtime *runtime) {
    runtime->host_took_part = false;
    if (runtime->pause) runtime->pause->is_awaited = false;
    if (!may_pause(runtime)) return serve_launch(runtime);
    if (!runtime->pause) runtime->pause = allocate(1, sizeof(Pause));
    Pause *pause = runtime->pause;
    if (!pause->stack) {
        void *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
        if (stack == MAP_FAILED) return serve_launch(runtime);
        mprotect(stack, runtime->page_size, PROT_NONE);
        pause->stack = stack;
    }
    pause->state = STATE_RUNNING;
    pause->error = CUDA_OK;
    pause->request = *runtime->request;
    pause->site = runtime->site;
    pause->moment = (Moment){0};
    pause->has_written = false;
    pause->touches = pause->vain_looks = 0;
    getcontext(&pause->launch);
    pause->launch.uc_stack = (stack_t){.ss_sp = pause->stack, .ss_size = STACK_BYTES};
    pause->launch.uc_link = &pause->host;
    makecontext(&pause->launch, run_launch, 0);
    starting = runtime;
    swapcontext(&pause->host, &pause->launch);
    return pause->error;
}

static void protect_all_anew(Runtime *runtime) {
    for (uint32_t i = 0; i < runtime->allocations.count; i++)
        protect_anew(runtime, runtime->allocations.items[i],
                     range_of(runtime->allocations.items[i]));
}

HostNews let_host_run(void *context, bool is_stuck) {
    Runtime *runtime = context;
    Pause *pause = runtime->pause;
    if (!pause || pause->state != STATE_RUNNING) return HOST_HAS_NO_NEWS;
    if (!pause->moment.tick) {
        if (!has_one_thread(runtime)) {
            pause->state = STATE_ENDING;
            return HOST_HAS_NO_NEWS;
        }
        pause->moment = LAST(runtime->operations);
        pause->past.pending.count = 0;
        timeline_join(&runtime->timeline, &pause->past, runtime->current);
        protect_all_anew(runtime);
    }
    pause->state = STATE_PAUSED;
    pause->is_stuck = is_stuck;
    pause->news = HOST_HAS_NO_NEWS;
    map_clear(&pause->touched);
    runtime->current = NULL;
    swapcontext(&pause->launch, &pause->host);
    runtime->current = &pause->past;
    return pause->news;
}

static void resume(Runtime *runtime, PauseState state) {
    Pause *pause = runtime->pause;
    const Request *request = runtime->request;
    const CallSite site = runtime->site;
    const TracedCall traced = runtime->traced;
    runtime->request = &pause->request;
    runtime->site = pause->site;
    pause->state = state;
    swapcontext(&pause->host, &pause->launch);
    runtime->request = request;
    runtime->site = site;
    runtime->traced = traced;
    if (pause->state == STATE_NONE) protect_all_anew(runtime);
}

void end_paused_launch(Runtime *runtime, bool is_awaited) {
    if (!launch_is_paused(runtime)) return;
    Pause *pause = runtime->pause;
    pause->is_awaited = is_awaited && has_one_thread(runtime);
    if (pause->has_written) pause->news = HOST_HAS_WRITTEN;
    resume(runtime, STATE_ENDING);
}

bool may_await_host(const Runtime *runtime, bool reads_pinned) {
    return !(runtime->pause && runtime->pause->is_awaited) &&
           (reads_pinned || sim_has_polled_host(runtime->sim));
}

/** The host looks for an answer, so the launch gets a turn if that can lead anywhere. */
static void look_again(Runtime *runtime) {
    Pause *pause = runtime->pause;
    if (pause->news == HOST_HAS_WRITTEN) pause->touches = pause->vain_looks = 0;
    if (pause->news == HOST_HAS_WRITTEN || !pause->is_stuck)
        resume(runtime, STATE_RUNNING);
    else if (++pause->vain_looks > MOST_VAIN_LOOKS)
        end_paused_launch(runtime, false);
}

void note_signaller(Runtime *runtime, uint32_t stream) {
    if (!runtime->pause) runtime->pause = allocate(1, sizeof(Pause));
    PUSH(runtime->pause->signallers, (Signaller){.tick = runtime->timeline.ticks});
    timeline_join_stream(&runtime->timeline, &LAST(runtime->pause->signallers).past, stream);
}

static void follow_signaller(Runtime *runtime, Moment launch) {
    const Pause *pause = runtime->pause;
    uint32_t count = pause->signallers.count;
    while (count && pause->signallers.items[count - 1].tick >= launch.tick) count--;
    if (count)
        timeline_join(&runtime->timeline, &runtime->signalled,
                      &pause->signallers.items[count - 1].past);
}

TouchVerdict judge_host_touch(Runtime *runtime) {
    if (!runtime->pause) runtime->pause = allocate(1, sizeof(Pause));
    const FaultRequest *fault = &runtime->request->fault;
    uint32_t *manner = map_place(&runtime->pause->manners, runtime->site.address);
    if (!*manner) *manner = manner_of(&runtime->site) + 1;
    const HostTouch touch = {fault->address, fault->is_write, *manner - 1, runtime->site.line};
    const TouchVerdict verdict = sim_host_touch(runtime->sim, &touch);
    if (verdict == TOUCH_UNCLEAR) refuse_call(runtime, REFUSAL_FEATURE, UNCLEAR_SIGNAL);
    const uint32_t acquired = sim_host_acquired(runtime->sim);
    if (acquired) follow_signaller(runtime, runtime->operations.items[acquired - 1]);
    return verdict;
}

/** False if the launch has ended meanwhile. */
static bool serve_touch(Runtime *runtime, Allocation *allocation) {
    Pause *pause = runtime->pause;
    const FaultRequest *fault = &runtime->request->fault;
    if (++pause->touches > MOST_TOUCHES)
        end_paused_launch(runtime, false);
    else if (map_get(&pause->touched, fault->address))
        look_again(runtime);
    if (!launch_is_paused(runtime)) return false;
    *map_place(&pause->touched, fault->address) = true;
    SimTouch used;
    for (uint32_t i = 0; allocation->untouched.size && sim_touched(runtime->sim, i, &used); i++)
        if (used.extent.address == allocation->address) end_untouched(runtime, allocation);
    prepare_to_touch(runtime, allocation, (Range){fault->address, 1});
    judge_host_touch(runtime);
    if (fault->is_write) {
        pause->news = HOST_HAS_WRITTEN;
        pause->has_written = runtime->host_took_part = true;
        end_watch(runtime, allocation);
    }
    runtime->reply.values[0] = FAULT_ALLOW_ONE;
    runtime->reply.values[1] = ACCESS_NONE;
    return true;
}

static bool stream_follows_launch(Runtime *runtime) {
    uint32_t stream = 0;
    if (find_stream(runtime, &stream)) return false;
    Past past = {0};
    timeline_join_stream(&runtime->timeline, &past, stream);
    const bool follows = timeline_has_ended(&runtime->timeline, runtime->pause->moment, &past);
    free(past.pending.items);
    return follows;
}

static bool event_follows_launch(Runtime *runtime) {
    const EventState *event = find_event(runtime, 0);
    return event && timeline_has_ended(&runtime->timeline, runtime->pause->moment, &event->past);
}

static bool waits_for_launch(Runtime *runtime) {
    const Request *request = runtime->request;
    switch (request->call) {
    case CALL_DEVICE_WAIT: return true;
    case CALL_FREE: return request->memory.address && !request->memory.in_stream;
    case CALL_STREAM_WAIT: return stream_follows_launch(runtime);
    case CALL_EVENT_WAIT: return event_follows_launch(runtime);
    case CALL_CHECK_COPY:
    case CALL_COPY:
        return !request->copy.is_async && request->copy.direction == COPY_DEVICE_TO_HOST &&
               stream_follows_launch(runtime);
    default: return false;
    }
}

static bool leaves_simulator_alone(Call call) {
    static const Call calls[] = {CALL_EFFECT,       CALL_STATUS,         CALL_FAIL,
                                 CALL_REFUSE,       CALL_FAULT,          CALL_ATTRIBUTE,
                                 CALL_LOCATE,       CALL_FIND_KERNEL,    CALL_STREAM_CREATE,
                                 CALL_STREAM_FLAGS, CALL_STREAM_DESTROY, CALL_STREAM_WAIT_EVENT,
                                 CALL_EVENT_CREATE, CALL_EVENT_DESTROY,  CALL_EVENT_RECORD};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (calls[i] == call) return true;
    return false;
}

bool serve_during_pause(Runtime *runtime, CudaError *error) {
    const Request *request = runtime->request;
    Allocation *touched = request->call == CALL_FAULT && request->fault.signal == SIGSEGV
                              ? allocation_at(runtime, request->fault.address)
                              : NULL;
    if (request->thread != runtime->pause->request.thread || request->role != ROLE_HOST) {
        end_paused_launch(runtime, false);
    } else if (is_host_visible(touched)) {
        if (serve_touch(runtime, touched)) return true;
    } else if ((request->call == CALL_STREAM_QUERY && stream_follows_launch(runtime)) ||
               (request->call == CALL_EVENT_QUERY && event_follows_launch(runtime))) {
        look_again(runtime);
        *error = CUDA_NOT_READY;
        if (launch_is_paused(runtime)) return true;
    } else if (!leaves_simulator_alone(request->call)) {
        end_paused_launch(runtime, waits_for_launch(runtime));
    }
    return runtime->is_over;
}

void pause_free(Runtime *runtime) {
    Pause *pause = runtime->pause;
    if (!pause) return;
    if (launch_is_paused(runtime)) {
        // To the evidence it is as if the launch had never been made.
        const Evidence before = *runtime->evidence;
        runtime->host_took_part = true;
        pause->news = HOST_IS_GONE;
        resume(runtime, STATE_ENDING);
        runtime->evidence->is_cut_short = before.is_cut_short;
        runtime->evidence->launches = before.launches;
    }
    if (pause->stack) munmap(pause->stack, STACK_BYTES);
    free(pause->past.pending.items);
    map_clear(&pause->touched);
    map_clear(&pause->manners);
    for (uint32_t i = 0; i < pause->signallers.count; i++)
        free(pause->signallers.items[i].past.pending.items);
    free(pause->signallers.items);
    free(pause);
}
