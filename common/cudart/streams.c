/** @file
 * Streams, events and host functions.
 */
#include "standin.h"

static CudaError create(const char *name, uint16_t call, uintptr_t *handle, unsigned flags) {
    if (!handle) return standin_fail(name, CUDA_INVALID_VALUE, "the result's address is NULL");
    uint64_t made = 0;
    const CudaError error = standin_call(name, (Request){.call = call, .number = flags}, &made);
    if (!error) *handle = made;
    return error;
}

static CudaError act(const char *name, uint16_t call, Stream stream, EventHandle event) {
    return standin_call(name, (Request){.call = call, .stream = stream, .events = {event}}, NULL);
}

CudaError cudaStreamCreate(Stream *stream) {
    return create(__func__, CALL_STREAM_CREATE, stream, 0);
}

CudaError cudaStreamCreateWithFlags(Stream *stream, unsigned flags) {
    return create(__func__, CALL_STREAM_CREATE, stream, flags);
}

/** The simulated card has one priority. */
CudaError cudaStreamCreateWithPriority(Stream *stream, unsigned flags, int priority) {
    return create(__func__, CALL_STREAM_CREATE, stream, flags);
}

CudaError cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = 0;
    return standin_status(__func__);
}

CudaError cudaStreamGetPriority(Stream stream, int *priority) {
    *priority = 0;
    return act(__func__, CALL_STREAM_FLAGS, stream, 0);
}

CudaError cudaStreamGetFlags(Stream stream, unsigned *flags) {
    uint64_t value = 0;
    const CudaError error =
        standin_call(__func__, (Request){.call = CALL_STREAM_FLAGS, .stream = stream}, &value);
    *flags = (unsigned)value;
    return error;
}

/** Capture cannot begin here, so no stream is ever capturing. */
CudaError cudaStreamIsCapturing(Stream stream, int *status) {
    *status = 0;
    return act(__func__, CALL_STREAM_FLAGS, stream, 0);
}

CudaError cudaStreamDestroy(Stream stream) {
    return act(__func__, CALL_STREAM_DESTROY, stream, 0);
}

CudaError cudaStreamSynchronize(Stream stream) {
    return act(__func__, CALL_STREAM_WAIT, stream, 0);
}

CudaError cudaStreamQuery(Stream stream) {
    return act(__func__, CALL_STREAM_QUERY, stream, 0);
}

CudaError cudaStreamWaitEvent(Stream stream, EventHandle event, unsigned flags) {
    return act(__func__, CALL_STREAM_WAIT_EVENT, stream, event);
}

CudaError cudaEventCreate(EventHandle *event) {
    return create(__func__, CALL_EVENT_CREATE, event, 0);
}

CudaError cudaEventCreateWithFlags(EventHandle *event, unsigned flags) {
    return create(__func__, CALL_EVENT_CREATE, event, flags);
}

CudaError cudaEventDestroy(EventHandle event) {
    return act(__func__, CALL_EVENT_DESTROY, 0, event);
}

CudaError cudaEventRecord(EventHandle event, Stream stream) {
    return act(__func__, CALL_EVENT_RECORD, stream, event);
}

CudaError cudaEventRecordWithFlags(EventHandle event, Stream stream, unsigned flags) {
    return act(__func__, CALL_EVENT_RECORD, stream, event);
}

CudaError cudaEventSynchronize(EventHandle event) {
    return act(__func__, CALL_EVENT_WAIT, 0, event);
}

CudaError cudaEventQuery(EventHandle event) {
    return act(__func__, CALL_EVENT_QUERY, 0, event);
}

CudaError cudaEventElapsedTime(float *milliseconds, EventHandle start, EventHandle end) {
    if (!milliseconds)
        return standin_fail(__func__, CUDA_INVALID_VALUE, "the result's address is NULL");
    uint64_t nanoseconds = 0;
    const CudaError error = standin_call(
        __func__, (Request){.call = CALL_EVENT_ELAPSED, .events = {start, end}}, &nanoseconds);
    if (!error) *milliseconds = (float)((double)(int64_t)nanoseconds * 1e-6);
    return error;
}

static CudaError add_function(const char *name, Stream stream, HostFunction function) {
    Request request = {.call = CALL_FUNCTION_ADD, .stream = stream};
    const CudaError error = (CudaError)standin_exchange(name, &request, NULL).error;
    request.call = CALL_FUNCTION_BEGIN;
    if (!error) standin_add_host_function(&request, function);
    return error;
}

CudaError cudaLaunchHostFunc(Stream stream, void (*function)(void *), void *argument) {
    return add_function(__func__, stream, (HostFunction){.plain = function, .argument = argument});
}

CudaError cudaStreamAddCallback(Stream stream, void (*function)(Stream, CudaError, void *),
                                void *argument, unsigned flags) {
    return add_function(__func__, stream,
                        (HostFunction){.with_status = function, .argument = argument});
}

/** Its name in CUDA 12.8 and 12.9. */
CudaError cudaEventElapsedTime_v2(float *milliseconds, EventHandle start, EventHandle end) {
    return cudaEventElapsedTime(milliseconds, start, end);
}
