/** @file
 * Copies and fills, and which of them make the host wait.
 *
 * A large copy to or from pageable memory comes as one request for each piece, so that neither
 * process holds a second copy of it. The pieces make up one operation.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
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

/** The allocation that holds all of one side, if there is one. Its bytes are then `range`. */
static Allocation *allocation_of(const Runtime *runtime, const CopySide *side, Range *range) {
    *range = (Range){side->address, 0};
    if (is_pageable(side->address) && !runtime->registered.count) return NULL;
    span_of(&runtime->request->copy, side, &range->size);
    Allocation *allocation = allocation_at(runtime, side->address);
    return allocation && range->size <= allocation->address + allocation->size - side->address
               ? allocation
               : NULL;
}

/** Memory that is only partly registered counts as pageable. */
static MemoryKind kind_of(const Runtime *runtime, const CopySide *side) {
    Range range;
    const Allocation *allocation = allocation_of(runtime, side, &range);
    return allocation                   ? allocation->kind
           : is_pageable(side->address) ? MEMORY_PAGEABLE
                                        : MEMORY_DEVICE;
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
    if (kind_of(runtime, side) == MEMORY_PAGEABLE)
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

/** The cases, here and below, are those of "API synchronization behavior" in the runtime's
 * reference. */
static bool always_blocks(MemoryKind to, MemoryKind from) {
    return to == MEMORY_PAGEABLE || (to == MEMORY_PINNED && from <= MEMORY_PINNED);
}

static CudaError check_copy(Runtime *runtime, uint32_t *stream) {
    const CopyRequest *copy = &runtime->request->copy;
    CudaError error = find_stream(runtime, stream);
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

CudaError serve_check_copy(Runtime *runtime) {
    const CopyRequest *copy = &runtime->request->copy;
    uint32_t stream = 0;
    const CudaError error = check_copy(runtime, &stream);
    if (error || is_empty(copy)) return error;
    const MemoryKind to = kind_of(runtime, &copy->to), from = kind_of(runtime, &copy->from);
    runtime->reply.values[0] = (from == MEMORY_PAGEABLE ? PLAN_SENDS : 0) |
                               (to == MEMORY_PAGEABLE ? PLAN_RECEIVES : 0) |
                               (always_blocks(to, from) ? PLAN_BLOCKS : 0);
    return CUDA_OK;
}

/** Follows up one side of the work at `moment`, which has been done. */
static void use_side(Runtime *runtime, const CopySide *side, Moment moment, bool writes) {
    Range range;
    Allocation *allocation = allocation_of(runtime, side, &range);
    check_allocated(runtime, allocation);
    if (!is_host_visible(allocation)) return;
    if (writes) note_device_write(runtime, allocation, range);
    add_use(runtime, (Use){range, moment, writes, false});
}

/** False, with the run refused, if there is no memory for it. */
static bool prepare_side(Runtime *runtime, const CopySide *side, bool writes) {
    const CopyRequest *copy = &runtime->request->copy;
    Range range;
    Allocation *allocation = allocation_of(runtime, side, &range);
    prepare_to_touch(runtime, allocation, range);
    if (allocation && writes)
        charge_allocation(runtime, allocation, copy->height * copy->depth * copy->width);
    return !runtime->is_over;
}

static void pull_row(Runtime *runtime, Range row) {
    if (is_pageable(row.address))
        pull_registered(runtime, allocation_at(runtime, row.address), row);
}

static void push_row(Runtime *runtime, Range row) {
    if (is_pageable(row.address))
        push_registered(runtime, allocation_at(runtime, row.address), row);
}

/** Moves the bytes of `piece`, which counts through the rows as if they were packed. */
static void move_rows(Runtime *runtime, Range piece, bool to_program, bool from_program) {
    if (from_program && to_program) return; // It moves those itself.
    const CopyRequest *copy = &runtime->request->copy;
    Evidence *evidence = runtime->evidence;
    if (from_program && !evidence->launches)
        evidence->input_digest =
            hash_bytes(evidence->input_digest, runtime->payload->data, runtime->payload->length);
    uint8_t *buffer = reallocate(NULL, to_program ? MIN(copy->width, piece.size) : 1, 1);
    for (uint64_t at = piece.address, size = 0; at < end_of(piece); at += size) {
        const uint64_t row = at / copy->width, column = at % copy->width;
        size = MIN(copy->width - column, end_of(piece) - at);
        const Range to = {row_of(copy, &copy->to, row) + column, size};
        const Range from = {row_of(copy, &copy->from, row) + column, size};
        if (!from_program) pull_row(runtime, from);
        if (from_program) {
            sim_write(runtime->sim, to.address, runtime->payload->data + at - piece.address, size);
        } else if (to_program) {
            sim_read(runtime->sim, from.address, buffer, size);
            add_to_results(runtime, sim_digest_range(runtime->sim, from.address, size));
            sim_deliver(runtime->sim, from.address, size, DELIVERY_COPY);
            text_append_bytes(&runtime->data, buffer, size);
        } else {
            sim_copy(runtime->sim, to.address, from.address, size);
        }
        if (!to_program) push_row(runtime, to);
    }
    free(buffer);
}

/** The simulator stops tracking which bytes are written only when one write covers them all. */
static void write_whole_buffer(Runtime *runtime, uint64_t size) {
    Range range;
    const Allocation *allocation = allocation_of(runtime, &runtime->request->copy.to, &range);
    if (allocation && allocation->size == size && !allocation->mirror)
        sim_fill(runtime->sim, allocation->address, 0, size);
}

/** Begins the copy's operation, unless nothing has happened since its last piece. */
static void begin_piece(Runtime *runtime, uint32_t stream, bool waits_first, bool has_tail) {
    const Request *request = runtime->request;
    CopyInHand *hand = &runtime->copy;
    const bool goes_on = request->copy.done && hand->call + 1 == runtime->call_count &&
                         hand->thread == request->thread &&
                         hand->operations == runtime->operations.count;
    hand->call = runtime->call_count;
    if (goes_on) return;
    if (waits_first) {
        timeline_enqueue(&runtime->timeline, stream);
        await_stream(runtime, stream);
    }
    const bool is_alone = waits_first && timeline_is_idle(&runtime->timeline);
    if (is_alone && has_tail) sim_retire_operations(runtime->sim);
    hand->moment = begin_work(runtime, stream, request->name);
    hand->thread = request->thread;
    hand->operations = runtime->operations.count;
    if (is_alone && !has_tail) sim_retire_operations(runtime->sim);
    if (has_tail)
        sim_advise(
            runtime->sim,
            "cudaMemcpy from pageable memory may return before the data reach the device, and "
            "this stream does not wait for them. Copy in that stream, or call "
            "cudaDeviceSynchronize() after the copy.",
            NULL);
}

CudaError serve_copy(Runtime *runtime) {
    const CopyRequest *copy = &runtime->request->copy;
    uint32_t stream = 0;
    const CudaError error = check_copy(runtime, &stream);
    if (error || is_empty(copy)) return error;
    const MemoryKind to = kind_of(runtime, &copy->to), from = kind_of(runtime, &copy->from);
    const bool to_program = to == MEMORY_PAGEABLE, from_program = from == MEMORY_PAGEABLE;
    const uint64_t size = copy->height * copy->depth * copy->width;
    const Range piece = {copy->done,
                         MIN(size - copy->done, to_program != from_program ? PIECE_BYTES : size)};
    if (copy->done >= size ||
        runtime->payload->length != (from_program && !to_program ? piece.size : 0))
        return refuse_garbage(runtime);
    if (!copy->done &&
        !(prepare_side(runtime, &copy->to, true) && prepare_side(runtime, &copy->from, false)))
        return CUDA_INVALID_VALUE;

    // A staged copy returns when the data have left the host's buffer, and may have a tail that is
    // still on its way. Only a stream that does not wait for this one can tell.
    const bool is_staged = !copy->is_async && from_program && to == MEMORY_DEVICE;
    const bool has_tail = is_staged && runtime->host->may_skip_default;
    const bool on_device = to == MEMORY_DEVICE && from == MEMORY_DEVICE;
    const bool blocks = always_blocks(to, from) || (!copy->is_async && !has_tail && !on_device);
    begin_piece(runtime, stream, !copy->done && (is_staged || blocks), has_tail);
    if (!runtime->fault) {
        if (!copy->done && to != MEMORY_DEVICE && !from_program)
            note_writers(runtime, (Range){copy->from.address, copy->width});
        if (!copy->done && piece.size < size) write_whole_buffer(runtime, size);
        move_rows(runtime, piece, to_program, from_program);
        if (end_of(piece) < size) return CUDA_OK;
    }
    spend_time(runtime, stream, TRANSFER_NANOSECONDS + size / BYTES_PER_NANOSECOND);
    use_side(runtime, &copy->to, runtime->copy.moment, true);
    use_side(runtime, &copy->from, runtime->copy.moment, false);
    if (blocks) await_stream(runtime, stream);
    // Even if it is another stream's, a fault has kept the data from moving.
    return blocks ? runtime->fault : CUDA_OK;
}

CudaError serve_fill(Runtime *runtime) {
    const CopyRequest *fill = &runtime->request->copy;
    uint32_t stream = 0;
    CudaError error = find_stream(runtime, &stream);
    if (error || is_empty(fill)) return error;
    error = check_side(runtime, &fill->to, "destination", true);
    if (error || !prepare_side(runtime, &fill->to, true)) return error;

    const Moment moment = begin_work(runtime, stream, runtime->request->name);
    const uint64_t rows = fill->height * fill->depth;
    for (uint64_t row = 0; row < rows && !runtime->fault; row++) {
        const Range to = {row_of(fill, &fill->to, row), fill->width};
        sim_fill(runtime->sim, to.address, (uint8_t)fill->from.address, to.size);
        push_row(runtime, to);
    }
    spend_time(runtime, stream, TRANSFER_NANOSECONDS + rows * fill->width / BYTES_PER_NANOSECOND);
    use_side(runtime, &fill->to, moment, true);
    if (!fill->is_async && kind_of(runtime, &fill->to) != MEMORY_DEVICE)
        await_stream(runtime, stream);
    return CUDA_OK;
}
