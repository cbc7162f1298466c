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

#include "cudart/error_names.h"
#include "program/model.h"

enum { CALL_NANOSECONDS = 1000, MOST_FINDINGS = 1000 };

void outcome_refuse(Outcome *outcome, HostLine line, const char *format, ...) {
    if (outcome->refusal.message) return;
    Text message = {0};
    TEXT_PRINTF_REST(&message, format);
    outcome->refusal = (Refusal){text_take(&message), copy_string(line.file), line.line};
}

void outcome_free(Outcome *outcome) {
    findings_free(&outcome->findings);
    finding_free(&outcome->verdict);
    free(outcome->refusal.message);
    free(outcome->refusal.file);
    text_free(&outcome->output);
    *outcome = (Outcome){0};
}

CudaError refuse_call(Runtime *runtime, const char *format, ...) {
    Text message = {0};
    TEXT_PRINTF_REST(&message, format);
    outcome_refuse(runtime->outcome, runtime->site.line, "%s", text_string(&message));
    text_free(&message);
    runtime->is_over = true;
    return CUDA_INVALID_VALUE;
}

CudaError refuse_garbage(Runtime *runtime) {
    return refuse_call(runtime, "the program sent something that is no runtime call down the pipe "
                                "that stands in for the driver");
}

CudaError fail_call(Runtime *runtime, CudaError error, const char *format, ...) {
    if (runtime->outcome->findings.count >= MOST_FINDINGS) return error;
    Text cause = {0};
    TEXT_PRINTF_REST(&cause, format);
    if (cause.length) cause.data[0] = (char)toupper((uint8_t)cause.data[0]);
    text_append(&cause, ". The call did nothing but return the error.");

    const char *name = error_name(error)->name;
    Finding note = {.kind = FINDING_WRONG_ANSWER,
                    .severity = SEVERITY_NOTE,
                    .message = format_string("%s fails with %s", runtime->request->name, name),
                    .cause = text_take(&cause),
                    .topic = copy_string(name),
                    .schedule = schedule_name(runtime->options.schedule)};
    if (runtime->site.line.line)
        finding_add_place(&note, runtime->site.line.file, runtime->site.line.line, NULL, NULL);
    findings_add(&runtime->outcome->findings, note);
    return error;
}

static void excuse_staged_copy(Finding *finding) {
    for (uint32_t i = 0; i < finding->places.count; i++) {
        const char *actor = finding->places.items[i].thread;
        if (!finding_is_race(finding->kind) || !actor || !strstr(actor, STAGED_COPY)) continue;
        finding->severity = SEVERITY_NOTE;
        free(finding->cause);
        finding->cause = copy_string(
            "cudaMemcpy from pageable memory may return before the data reach the device, and a "
            "non-blocking stream does not wait for them. Copy in that stream, or synchronise.");
    }
}

bool collect_findings(Runtime *runtime) {
    Findings found = {0};
    sim_take_findings(runtime->sim, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        excuse_staged_copy(&found.items[i]);
        found.items[i].schedule = schedule_name(runtime->options.schedule);
    }
    const bool has_error = findings_have_error(&found);
    findings_merge(&runtime->outcome->findings, &found);
    findings_free(&found);
    return has_error;
}

void runtime_note_failure(Runtime *runtime, const char *how) {
    Finding *verdict = &runtime->outcome->verdict;
    if (verdict->message) return;
    for (uint32_t i = 0; i < runtime->allocations.count; i++) {
        const Allocation *allocation = &runtime->allocations.items[i];
        if (allocation->mapping)
            note_writers(runtime, (Range){allocation->address, allocation->size});
    }
    *verdict = (Finding){.kind = FINDING_WRONG_ANSWER,
                         .message = format_string("the program %s", how),
                         .schedule = schedule_name(runtime->options.schedule)};
    for (uint32_t i = 0; i < MOST_WRITERS && runtime->writers[i].line; i++)
        finding_add_place(verdict, runtime->writers[i].file, runtime->writers[i].line, NULL,
                          "wrote results that the host read");
}

/** The payload, with nothing in it that a terminal would act on. To free(). */
static char *printable_payload(const Runtime *runtime) {
    char *words = copy_string(text_string(runtime->payload));
    for (char *at = words; *at; at++)
        if (!isprint((uint8_t)*at)) *at = '?';
    return words;
}

static CudaError serve_status(Runtime *runtime) {
    (void)runtime;
    return CUDA_OK;
}

static CudaError serve_fail(Runtime *runtime) {
    char *reason = printable_payload(runtime);
    CudaError error = (CudaError)runtime->request->number;
    if (error == CUDA_INVALID_FUNCTION && runtime->options.cuda_major >= 13)
        error = CUDA_INVALID_HANDLE;
    fail_call(runtime, error, "%s", reason);
    free(reason);
    return error;
}

static CudaError serve_refuse(Runtime *runtime) {
    char *what = printable_payload(runtime);
    const CudaError error = refuse_call(runtime, "the simulator does not support %s", what);
    free(what);
    return error;
}

static const struct {
    Handler *serve;
    bool survives_fault; ///< It works even after a kernel has faulted.
} calls[CALL_COUNT] = {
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
    [CALL_LAUNCH] = {serve_launch, false},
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
    [CALL_CALLBACK_BEGIN] = {serve_callback_begin, false},
    [CALL_CALLBACK_END] = {serve_callback_end, true},
};

/** A kernel's fault shows once the host has waited for that kernel, and then in every call. */
static CudaError sticky_error(const Runtime *runtime) {
    const bool is_known = timeline_has_ended(&runtime->timeline, runtime->fault_moment, NULL);
    return is_known ? runtime->fault : CUDA_OK;
}

static CudaError dispatch(Runtime *runtime) {
    if (++runtime->call_count > runtime->options.call_limit) {
        runtime->outcome->passed_limit = true;
        return refuse_call(runtime,
                           "the program makes more than %" PRIu64
                           " runtime calls; raise the limit with --max-calls",
                           runtime->options.call_limit);
    }
    runtime->timeline.host_nanoseconds += CALL_NANOSECONDS;
    const Call call = runtime->request->call;
    if (calls[call].survives_fault) return calls[call].serve(runtime);
    const CudaError error = sticky_error(runtime) ? CUDA_OK : calls[call].serve(runtime);
    return sticky_error(runtime) ? runtime->fault : error;
}

static void append_reply(Runtime *runtime, Text *reply) {
    Text protections = {0};
    if (runtime->protections_are_stale) append_protections(runtime, &protections);
    runtime->reply.replaces_protections = runtime->protections_are_stale;
    runtime->reply.protection_count = (uint16_t)(protections.length / sizeof(Protection));
    runtime->protections_are_stale = false;
    runtime->reply.data_size = runtime->data.length;
    // As on a card, what kernels print appears when the host next waits.
    runtime->reply.output_size = runtime->traced.has_waited ? runtime->printed.length : 0;

    text_append_bytes(reply, &runtime->reply, sizeof runtime->reply);
    text_append_bytes(reply, text_string(&protections), protections.length);
    text_append_bytes(reply, text_string(&runtime->data), runtime->data.length);
    text_append_bytes(reply, text_string(&runtime->printed), runtime->reply.output_size);
    if (runtime->reply.output_size) text_clear(&runtime->printed);
    runtime->outcome->lost_output = runtime->printed.length > 0;
    text_free(&protections);
}

bool runtime_serve(Runtime *runtime, const Request *request, const Text *payload, Text *reply) {
    runtime->request = request;
    runtime->payload = payload;
    runtime->site = lines_find(runtime->options.lines, request->frames);
    runtime->reply = (Reply){0};
    runtime->traced =
        (TracedCall){.request = request, .origin = runtime->site.line, .sim = runtime->sim};
    text_clear(&runtime->data);

    runtime->reply.error = runtime->traced.error = dispatch(runtime);
    runtime->traced.value = runtime->reply.values[0];
    const Observer *observer = &runtime->options.observer;
    if (observer->observe && !runtime->traced.launch)
        observer->observe(observer->context, &runtime->traced);
    collect_findings(runtime);
    if (runtime->traced.has_waited) {
        drop_uses(runtime, (Range){0});
        if (timeline_is_idle(&runtime->timeline)) sim_retire_operations(runtime->sim);
    }
    if (runtime->is_over) return false;
    append_reply(runtime, reply);
    return true;
}

Runtime *runtime_create(const RuntimeOptions *options, Outcome *outcome) {
    // Sealed, so that the program cannot cut the pages from under us.
    const int file = memfd_create("lab-shared-memory", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file < 0) return NULL;
    fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL);

    Runtime *runtime = allocate(1, sizeof *runtime);
    runtime->options = *options;
    runtime->outcome = outcome;
    runtime->memory_file = file;
    runtime->page_size = (uint64_t)sysconf(_SC_PAGESIZE);
    runtime->shared_bounds = allocate(options->module->functions.count + 1, sizeof(uint32_t));
    timeline_add_stream(&runtime->timeline, true);
    PUSH(runtime->streams, (StreamState){0});
    runtime->sim = sim_create(options->module, &(SimOptions){.schedule = options->schedule,
                                                             .seed = options->seed,
                                                             .limits = options->limits,
                                                             .precedes = operation_precedes,
                                                             .context = runtime,
                                                             .heat = options->heat});
    return runtime;
}

int runtime_memory_file(const Runtime *runtime) {
    return runtime->memory_file;
}

void runtime_destroy(Runtime *runtime) {
    sim_destroy(runtime->sim);
    for (uint32_t i = 0; i < runtime->allocations.count; i++)
        unmap_allocation(runtime, &runtime->allocations.items[i]);
    close(runtime->memory_file);
    for (uint32_t i = 0; i < runtime->events.count; i++)
        free(runtime->events.items[i].past.pending.items);
    timeline_free(&runtime->timeline);
    free(runtime->streams.items);
    free(runtime->events.items);
    free(runtime->operations.items);
    free(runtime->allocations.items);
    free(runtime->allocation_sites.items);
    free(runtime->registered.items);
    free(runtime->uses.items);
    free(runtime->shared_bounds);
    text_free(&runtime->data);
    text_free(&runtime->printed);
    free(runtime);
}
