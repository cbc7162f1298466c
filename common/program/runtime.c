/** @file
 * What every runtime call goes through: the table of calls, sticky errors, notes and the reply.
 */
#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/random.h"
#include "cudart/error_names.h"
#include "judge/vigil.h"
#include "program/model.h"

enum { CALL_NANOSECONDS = 1000, MOST_FINDINGS = 1000, WATCH_STEPS = 2048, EDGE_STEPS = 20000 };

CudaError refuse_call(Runtime *runtime, RefusalKind kind, const char *format, ...) {
    Text message = {0};
    TEXT_PRINTF_REST(&message, format);
    const HostLine line = runtime->site.line;
    refusal_set(&runtime->evidence->refusal, kind, line.file, line.line, "%s",
                text_string(&message));
    text_free(&message);
    runtime->is_over = true;
    return CUDA_INVALID_VALUE;
}

CudaError refuse_garbage(Runtime *runtime) {
    return refuse_call(
        runtime, REFUSAL_FEATURE,
        "the program sent something that is no runtime call down the pipe that stands "
        "in for the driver");
}

void add_host_place(const Runtime *runtime, Finding *finding, const char *thread,
                    const char *action) {
    const HostLine line = runtime->site.line;
    if (line.line) finding_add_place(finding, line.file, line.line, thread, action);
}

void add_to_results(Runtime *runtime, uint64_t digest) {
    runtime->evidence->result_digest = hash_combine(runtime->evidence->result_digest, digest);
}

CudaError fail_call(Runtime *runtime, CudaError error, const char *format, ...) {
    if (runtime->evidence->findings.count >= MOST_FINDINGS) return error;
    Text cause = {0};
    TEXT_PRINTF_REST(&cause, format);
    if (cause.length) cause.data[0] = (char)toupper((uint8_t)cause.data[0]);
    text_append(&cause, ". The call did nothing but return the error.");

    const char *name = error_name(error)->name;
    Finding note = {.kind = FINDING_WRONG_ANSWER,
                    .severity = SEVERITY_NOTE,
                    .message = format_string("%s fails with %s", runtime->request->name, name),
                    .cause = text_take(&cause),
                    .topic = copy_string(name)};
    add_host_place(runtime, &note, NULL, NULL);
    findings_add(&runtime->evidence->findings, note);
    return error;
}

void collect_findings(Runtime *runtime) {
    // Whether a race is an idiom is known only at the end of its launch.
    if (!launch_is_paused(runtime)) sim_take_findings(runtime->sim, &runtime->evidence->findings);
}

/** The payload, with nothing in it that a terminal would act on. To free(). */
static char *printable_payload(const Runtime *runtime) {
    char *words = copy_string(text_string(runtime->payload));
    for (char *at = words; *at; at++)
        if (iscntrl((uint8_t)*at)) *at = '?';
    return words;
}

static CudaError serve_start(Runtime *runtime) {
    runtime->reply.values[0] = runtime->options.is_rehearsal;
    runtime->reply.values[1] = runtime->options.trial->device_lags;
    return CUDA_OK;
}

static CudaError serve_effect(Runtime *runtime) {
    if (!runtime->options.is_rehearsal) return refuse_garbage(runtime);
    Finding *effect = &runtime->evidence->effect;
    effect->message = printable_payload(runtime);
    add_host_place(runtime, effect, NULL, NULL);
    runtime->is_over = true;
    return CUDA_OK;
}

static CudaError serve_status(Runtime *runtime) {
    (void)runtime;
    return CUDA_OK;
}

static CudaError serve_fail(Runtime *runtime) {
    char *reason = printable_payload(runtime);
    CudaError error = (CudaError)runtime->request->number;
    if (error == CUDA_INVALID_FUNCTION && runtime->module->isa_major >= FIRST_ISA_OF_CUDA_13)
        error = CUDA_INVALID_HANDLE;
    fail_call(runtime, error, "%s", reason);
    free(reason);
    return error;
}

static CudaError serve_refuse(Runtime *runtime) {
    char *what = printable_payload(runtime);
    const CudaError error =
        refuse_call(runtime, REFUSAL_FEATURE, "the simulator does not support %s", what);
    free(what);
    return error;
}

static const struct {
    Handler *serve;
    bool survives_fault; ///< It works even after a kernel has faulted.
} calls[CALL_COUNT] = {
    [CALL_START] = {serve_start, true},
    [CALL_EFFECT] = {serve_effect, true},
    [CALL_STATUS] = {serve_status, false},
    [CALL_FAIL] = {serve_fail, false},
    [CALL_REFUSE] = {serve_refuse, true},
    [CALL_FAULT] = {serve_fault, true},
    [CALL_ATTRIBUTE] = {serve_attribute, true},
    [CALL_MEMORY_INFO] = {serve_memory_info, false},
    [CALL_DEVICE_WAIT] = {serve_device_wait, false},
    [CALL_DEVICE_RESET] = {serve_device_reset, true},
    [CALL_ALLOCATE] = {serve_allocate, false},
    [CALL_FREE] = {serve_free, false},
    [CALL_LOCATE] = {serve_locate, false},
    [CALL_REGISTER_HOST] = {serve_register_host, false},
    [CALL_UNREGISTER_HOST] = {serve_unregister_host, false},
    [CALL_CHECK_COPY] = {serve_check_copy, false},
    [CALL_COPY] = {serve_copy, false},
    [CALL_FILL] = {serve_fill, false},
    [CALL_FIND_VARIABLE] = {serve_find_variable, true},
    [CALL_FIND_KERNEL] = {serve_find_kernel, true},
    [CALL_DESCRIBE_KERNEL] = {serve_describe_kernel, false},
    [CALL_ALLOW_SHARED] = {serve_allow_shared, false},
    [CALL_OCCUPANCY] = {serve_occupancy, false},
    [CALL_LAUNCH] = {serve_pausable_launch, false},
    [CALL_STREAM_CREATE] = {serve_stream_create, false},
    [CALL_STREAM_DESTROY] = {serve_stream_destroy, false},
    [CALL_STREAM_FLAGS] = {serve_stream_flags, false},
    [CALL_STREAM_WAIT] = {serve_stream_wait, false},
    [CALL_STREAM_QUERY] = {serve_stream_query, false},
    [CALL_STREAM_MARK] = {serve_stream_mark, false},
    [CALL_STREAM_WAIT_EVENT] = {serve_stream_wait_event, false},
    [CALL_EVENT_CREATE] = {serve_event_create, false},
    [CALL_EVENT_DESTROY] = {serve_event_destroy, false},
    [CALL_EVENT_RECORD] = {serve_event_record, false},
    [CALL_EVENT_WAIT] = {serve_event_wait, false},
    [CALL_EVENT_QUERY] = {serve_event_query, false},
    [CALL_EVENT_ELAPSED] = {serve_event_elapsed, false},
    [CALL_FUNCTION_ADD] = {serve_function_add, false},
    [CALL_FUNCTION_BEGIN] = {serve_function_begin, true},
    [CALL_FUNCTION_END] = {serve_function_end, true},
};

/** A kernel's fault shows once the host has waited for that kernel, and then in every call. */
static CudaError sticky_error(const Runtime *runtime) {
    const bool is_known = timeline_has_ended(&runtime->timeline, runtime->fault_moment, NULL);
    return is_known ? runtime->fault : CUDA_OK;
}

static CudaError dispatch(Runtime *runtime) {
    if (++runtime->call_count > runtime->options.call_limit)
        return refuse_call(runtime, REFUSAL_LIMIT,
                           "the program makes more than %" PRIu64
                           " runtime calls; raise the limit with --max-calls",
                           runtime->options.call_limit);
    runtime->timeline.host_nanoseconds += CALL_NANOSECONDS;
    const Call call = runtime->request->call;
    const bool is_runtime_call = call != CALL_FAULT && call != CALL_EFFECT && call != CALL_REFUSE;
    if (runtime->request->role == ROLE_FUNCTION && is_runtime_call)
        return fail_call(runtime, CUDA_NOT_PERMITTED, "a host function may not call the runtime");
    if (runtime->request->role == ROLE_HOST) take_signals(runtime);
    CudaError answer = CUDA_OK;
    if (launch_is_paused(runtime) && serve_during_pause(runtime, &answer)) return answer;
    if (calls[call].survives_fault) return calls[call].serve(runtime);
    const CudaError error = sticky_error(runtime) ? CUDA_OK : calls[call].serve(runtime);
    return sticky_error(runtime) ? runtime->fault : error;
}

static void append_reply(Runtime *runtime, Text *reply) {
    Text protections = {0};
    append_protections(runtime, &protections);
    runtime->reply.data_size = runtime->data.length;
    // As on a card, what kernels print appears when the host next waits.
    runtime->reply.output_size = runtime->traced.has_waited ? runtime->printed.length : 0;

    text_append_bytes(reply, &runtime->reply, sizeof runtime->reply);
    text_append_bytes(reply, text_string(&protections), protections.length);
    text_append_bytes(reply, text_string(&runtime->data), runtime->data.length);
    text_append_bytes(reply, text_string(&runtime->printed), runtime->reply.output_size);
    if (runtime->reply.output_size) text_clear(&runtime->printed);
    text_free(&protections);
}

/** Ends the run if it has passed the limit on memory, or has gone far enough past an error. */
static void keep_vigil(Runtime *runtime) {
    enum { WORK_PER_CALL = 2000, BYTES_PER_WORK = 4 };
    if (sim_is_out_of_memory(runtime->sim))
        refuse_call(runtime, REFUSAL_LIMIT, "%s", sim_refusal(runtime->sim)->message);
    const uint64_t bytes = runtime->payload->length + runtime->data.length;
    if (runtime->is_over ||
        vigil_goes_on(runtime->options.trial->vigil, WORK_PER_CALL + bytes / BYTES_PER_WORK,
                      &runtime->evidence->findings))
        return;
    runtime->is_over = runtime->evidence->is_cut_short = true;
}

/** A rehearsal with a doubt is made again without shortcuts. A real run cannot be, so it gives them
 * up as soon as two operations could be unordered at all. */
static void guard_shortcuts(Runtime *runtime) {
    Evidence *evidence = runtime->evidence;
    evidence->is_order_free = sim_is_order_free(runtime->sim);
    runtime->is_over |= evidence->has_doubt;
    if (runtime->options.is_rehearsal) return;
    if (runtime->streams.count > 1 || runtime->shared_count || runtime->registered.count)
        sim_stop_shortcuts(runtime->sim);
    if (evidence->has_doubt)
        refuse_call(runtime, REFUSAL_FEATURE,
                    "this may race with earlier work, and the program cannot be run again to find "
                    "out; check it with --no-shortcuts");
}

bool runtime_serve(Runtime *runtime, const Request *request, const Text *payload, Text *reply) {
    runtime->request = request;
    runtime->payload = payload;
    runtime->site = lines_find(runtime->host->lines, request->frames);
    runtime->reply = (Reply){0};
    runtime->traced =
        (TracedCall){.request = request, .origin = runtime->site.line, .sim = runtime->sim};
    text_clear(&runtime->data);

    runtime->reply.error = runtime->traced.error = dispatch(runtime);
    runtime->traced.value = runtime->reply.values[0];
    const Observer *observer = &runtime->options.observer;
    const bool is_later_piece = request->call == CALL_COPY && request->copy.done;
    if (observer->observe && !runtime->traced.launch && !is_later_piece)
        observer->observe(observer->context, &runtime->traced);
    if (runtime->traced.has_waited) {
        hand_over_results(runtime);
        if (timeline_is_idle(&runtime->timeline)) sim_retire_operations(runtime->sim);
    }
    collect_findings(runtime);
    guard_shortcuts(runtime);
    keep_vigil(runtime);
    if (runtime->is_over) return false;
    append_reply(runtime, reply);
    return true;
}

void runtime_finish(Runtime *runtime, const char *failure) {
    Evidence *evidence = runtime->evidence;
    end_paused_launch(runtime, false);
    if (failure && !evidence->own_failure.message)
        evidence->own_failure = (Finding){.kind = FINDING_WRONG_ANSWER,
                                          .message = format_string("the program %s", failure)};
    if (evidence->own_failure.message) finding_offer_tale(&evidence->own_failure, &evidence->tale);
    for (uint32_t i = 0; i < MOST_WRITERS && runtime->writers[i].line; i++)
        finding_add_place(&evidence->writers, runtime->writers[i].file, runtime->writers[i].line,
                          NULL, NULL);
    sim_note_unread_results(runtime->sim);
    collect_findings(runtime);
    if (runtime->printed.length)
        text_append(&evidence->output,
                    "[lab: what the kernels printed last is lost, since the program "
                    "ended without waiting for them]\n");
}

bool runtime_missed_edges(const Runtime *runtime) {
    return runtime->has_edges;
}

void runtime_attach(Runtime *runtime, pid_t process) {
    runtime->process = process;
}

Runtime *runtime_create(const RuntimeOptions *options, Evidence *evidence) {
    // Sealed, so that the program cannot cut the pages from under us.
    const int file = memfd_create("lab-shared-memory", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file < 0) return NULL;
    fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL);

    Runtime *runtime = allocate(1, sizeof *runtime);
    runtime->options = *options;
    runtime->module = options->trial->build->module;
    runtime->host = options->trial->build->host;
    runtime->evidence = evidence;
    runtime->process_memory = -1;
    runtime->watch_steps_left = WATCH_STEPS;
    runtime->edge_steps_left = EDGE_STEPS;
    runtime->memory_file = file;
    runtime->page_size = (uint64_t)sysconf(_SC_PAGESIZE);
    runtime->shared_bounds = allocate(runtime->module->functions.count + 1, sizeof(uint32_t));
    timeline_add_stream(&runtime->timeline, true);
    PUSH(runtime->streams, (StreamState){0});
    const Limits limits = limits_for_simulator(runtime);
    SimOptions for_sim = trial_sim_options(options->trial, &limits);
    for_sim.precedes = operation_precedes;
    for_sim.let_host_run = let_host_run;
    for_sim.context = runtime;
    for_sim.has_doubt = &evidence->has_doubt;
    for_sim.shortcuts = options->trial->is_plain ? 0 : ALL_SHORTCUTS;
    for_sim.counts_traffic |= options->counts_traffic && options->trial->schedule == SCHEDULE_WARP;
    // An earlier rehearsal may have begun one.
    if (for_sim.profile) profile_free(for_sim.profile);
    runtime->sim = sim_create(runtime->module, &for_sim);
    return runtime;
}

int runtime_memory_file(const Runtime *runtime) {
    return runtime->memory_file;
}

void runtime_destroy(Runtime *runtime) {
    pause_free(runtime);
    sim_destroy(runtime->sim);
    discard_allocations(runtime);
    close(runtime->memory_file);
    if (runtime->process_memory >= 0) close(runtime->process_memory);
    for (uint32_t i = 0; i < runtime->events.count; i++)
        free(runtime->events.items[i].past.pending.items);
    timeline_free(&runtime->timeline);
    free(runtime->streams.items);
    free(runtime->events.items);
    free(runtime->operations.items);
    free(runtime->thread_streams.items);
    free(runtime->allocation_sites.items);
    free(runtime->signalled.pending.items);
    free(runtime->held.items);
    free(runtime->written.items);
    free(runtime->stale.items);
    free(runtime->function_pages.items);
    free(runtime->shared_bounds);
    text_free(&runtime->data);
    text_free(&runtime->printed);
    free(runtime);
}
