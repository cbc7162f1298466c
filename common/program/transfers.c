/** @file
 * Copies and fills, and which of them make the host wait.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "program/model.h"

enum { TRANSFER_NANOSECONDS = 2000, BYTES_PER_NANOSECOND = 16, MOST_SAMPLES = 256 };

void note_writers(Runtime *runtime, Range range) {
    const uint64_t step = round_up(range.size / MOST_SAMPLES + 1, sizeof(uint32_t));
    HostLine *writers = runtime->writers;
    for (uint64_t offset = 0; offset < range.size; offset += step) {
        HostLine line;
        if (!sim_last_writer(runtime->sim, range.address + offset, &line)) continue;
        uint32_t place = 0;
        while (place < MOST_WRITERS - 1 &&
               (writers[place].line != line.line || writers[place].file != line.file))
            place++;
        memmove(writers + 1, writers, place * sizeof *writers);
        writers[0] = line;
    }
}

/** From its first byte to its last; false if that overflows. */
static bool span_of(const CopyRequest *copy, const CopySide *side, uint64_t *span) {
    uint64_t rows = 0, slices = 0;
    return !__builtin_mul_overflow(copy->height - 1, side->row_pitch, &rows) &&
           !__builtin_mul_overflow(copy->depth - 1, side->slice_pitch, &slices) &&
           !__builtin_add_overflow(rows, slices, span) &&
           !__builtin_add_overflow(*span, copy->width, span);
}

static uint64_t row_of(const CopyRequest *copy, const CopySide *side, uint64_t row) {
    return side->address + row / copy->height * side->slice_pitch +
           row % copy->height * side->row_pitch;
}

static bool is_empty(const CopyRequest *copy) {
    return !copy->width || !copy->height || !copy->depth;
}

static CudaError check_side(Runtime *runtime, const CopySide *side, const char *role,
                            bool must_be_known) {
    const CopyRequest *copy = &runtime->request->copy;
    uint64_t span = 0;
    if (copy->width > side->row_pitch)
        return fail_call(
            runtime, runtime->request->call == CALL_FILL ? CUDA_INVALID_VALUE : CUDA_INVALID_PITCH,
            "a row is wider than the %s's pitch", role);
    if (!span_of(copy, side, &span) ||
        (copy->depth > 1 && side->slice_pitch / side->row_pitch < copy->height))
        return fail_call(runtime, CUDA_INVALID_VALUE, "the extent does not fit the %s", role);
    if (!side->address) return fail_call(runtime, CUDA_INVALID_VALUE, "the %s is NULL", role);
    if (is_pageable(side->address))
        return must_be_known ? fail_call(runtime, CUDA_INVALID_VALUE,
                                         "the %s should be on the device, but is host memory", role)
                             : CUDA_OK;

    SimExtent extent;
    if (!sim_locate(runtime->sim, side->address, &extent) || extent.freed)
        return fail_call(runtime, CUDA_INVALID_VALUE, "the %s is in no live allocation", role);
    const uint64_t room = extent.address + extent.size - side->address;
    if (span <= room) return CUDA_OK;
    char *name = describe_extent(&extent);
    const CudaError error = fail_call(runtime, CUDA_INVALID_VALUE,
                                      "the %s needs %" PRIu64 " bytes, but %s has %" PRIu64 " left",
                                      role, span, name, room);
    free(name);
    return error;
}

CudaError serve_check_copy(Runtime *runtime) {
    const CopyRequest *copy = &runtime->request->copy;
    uint32_t stream = 0;
    CudaError error = find_stream(runtime, &stream);
    if (error) return error;
    const uint32_t direction = copy->direction;
    if (direction > COPY_INFERRED)
        return fail_call(runtime, CUDA_INVALID_DIRECTION, "the direction is no cudaMemcpyKind");
    if (is_empty(copy)) return CUDA_OK;
    error = check_side(runtime, &copy->to, "destination",
                       direction == COPY_HOST_TO_DEVICE || direction == COPY_DEVICE_TO_DEVICE);
    if (error) return error;
    return check_side(runtime, &copy->from, "source",
                      direction == COPY_DEVICE_TO_HOST || direction == COPY_DEVICE_TO_DEVICE);
}

static void use_side(Runtime *runtime, const CopySide *side, Moment moment, bool writes) {
    const MemoryKind kind = memory_kind(runtime, side->address);
    uint64_t span = 0;
    if ((kind == MEMORY_PINNED || kind == MEMORY_MANAGED) &&
        span_of(&runtime->request->copy, side, &span))
        add_use(runtime, (Use){{side->address, span}, moment, writes, false});
}

static void move_rows(Runtime *runtime, uint64_t rows) {
    const CopyRequest *copy = &runtime->request->copy;
    const bool from_program = is_pageable(copy->from.address);
    const bool to_program = is_pageable(copy->to.address);
    if (from_program && to_program) return; // It moves those itself.
    uint8_t *buffer = allocate(to_program ? copy->width : 1, 1);
    for (uint64_t row = 0; row < rows; row++) {
        const uint64_t to = row_of(copy, &copy->to, row);
        const uint64_t from = row_of(copy, &copy->from, row);
        if (from_program) {
            sim_write(runtime->sim, to, runtime->payload->data + row * copy->width, copy->width);
        } else if (to_program) {
            sim_read(runtime->sim, from, buffer, copy->width);
            text_append_bytes(&runtime->data, buffer, copy->width);
        } else {
            sim_copy(runtime->sim, to, from, copy->width);
        }
    }
    free(buffer);
}

CudaError serve_copy(Runtime *runtime) {
    const CopyRequest *copy = &runtime->request->copy;
    uint32_t stream = 0;
    CudaError error = serve_check_copy(runtime);
    if (!error) error = find_stream(runtime, &stream);
    if (error || is_empty(copy)) return error;
    const MemoryKind to = memory_kind(runtime, copy->to.address);
    const MemoryKind from = memory_kind(runtime, copy->from.address);
    const uint64_t rows = copy->height * copy->depth;
    const uint64_t size = rows * copy->width;
    if (runtime->payload->length != (from == MEMORY_PAGEABLE && to != MEMORY_PAGEABLE ? size : 0))
        return refuse_garbage(runtime);

    // The cases are those of "API synchronization behavior" in the runtime's reference.
    const bool is_staged = !copy->is_async && from == MEMORY_PAGEABLE && to == MEMORY_DEVICE;
    const bool between_hosts = to == MEMORY_PINNED && from <= MEMORY_PINNED;
    const bool on_device = to == MEMORY_DEVICE && from == MEMORY_DEVICE;
    const bool blocks =
        to == MEMORY_PAGEABLE || between_hosts || (!copy->is_async && !is_staged && !on_device);
    if (is_staged || blocks) {
        timeline_enqueue(&runtime->timeline, stream);
        await_stream(runtime, stream);
    }
    const bool is_alone = (is_staged || blocks) && timeline_is_idle(&runtime->timeline);
    // Only a non-blocking stream can overtake the tail. A race with earlier work is no such matter.
    const bool has_tail = is_staged && is_alone && runtime->has_non_blocking_stream;
    const Moment moment =
        begin_work(runtime, stream, has_tail ? STAGED_COPY : runtime->request->name);
    if (is_alone && !has_tail) sim_retire_operations(runtime->sim);
    if (!runtime->fault) {
        if (to != MEMORY_DEVICE && from != MEMORY_PAGEABLE)
            note_writers(runtime, (Range){copy->from.address, copy->width});
        move_rows(runtime, rows);
    }
    spend_time(runtime, stream, TRANSFER_NANOSECONDS + size / BYTES_PER_NANOSECOND);
    if (blocks || (is_staged && !has_tail)) {
        await_stream(runtime, stream);
        return runtime->fault; // Even if another stream's, it has kept the data from moving.
    }
    use_side(runtime, &copy->to, moment, true);
    use_side(runtime, &copy->from, moment, false);
    return CUDA_OK;
}

CudaError serve_fill(Runtime *runtime) {
    const CopyRequest *fill = &runtime->request->copy;
    uint32_t stream = 0;
    CudaError error = find_stream(runtime, &stream);
    if (error || is_empty(fill)) return error;
    error = check_side(runtime, &fill->to, "destination", true);
    if (error) return error;

    const Moment moment = begin_work(runtime, stream, runtime->request->name);
    const uint64_t rows = fill->height * fill->depth;
    for (uint64_t row = 0; row < rows && !runtime->fault; row++)
        sim_fill(runtime->sim, row_of(fill, &fill->to, row), (uint8_t)fill->from.address,
                 fill->width);
    spend_time(runtime, stream, TRANSFER_NANOSECONDS + rows * fill->width / BYTES_PER_NANOSECOND);
    if (!fill->is_async && memory_kind(runtime, fill->to.address) != MEMORY_DEVICE)
        await_stream(runtime, stream);
    else
        use_side(runtime, &fill->to, moment, true);
    return CUDA_OK;
}
