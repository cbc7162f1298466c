/** @file
 * Copies and fills in one, two and three dimensions, and those of variables.
 */
#include <stdlib.h>
#include <string.h>

#include "standin.h"

typedef struct {
    size_t x, y, z;
} Position;

/** `cudaMemcpy3DParms`. */
typedef struct {
    void *from_array;
    Position from_position;
    PitchedPointer from;
    void *to_array;
    Position to_position;
    PitchedPointer to;
    Extent extent;
    CopyDirection direction;
} VolumeCopy;

static char *row_of(const CopyRequest *copy, const CopySide *side, uint64_t row) {
    return as_pointer(side->address + row / copy->height * side->slice_pitch +
                      row % copy->height * side->row_pitch);
}

/** Moves the next `size` bytes from the source's rows to `packed`, or from there to the other's. */
static void repack(const CopyRequest *copy, char *packed, uint64_t size, bool packs) {
    for (uint64_t at = 0, count = 0; at < size; at += count) {
        const uint64_t row = (copy->done + at) / copy->width;
        const uint64_t column = (copy->done + at) % copy->width;
        count = copy->width - column < size - at ? copy->width - column : size - at;
        if (packs)
            memcpy(packed + at, row_of(copy, &copy->from, row) + column, count);
        else
            memcpy(row_of(copy, &copy->to, row) + column, packed + at, count);
    }
}

/** Pageable rows go through a buffer of ours, so that a bad pointer faults here, with the caller
 * on the stack, and not in the middle of an exchange. */
static CudaError transfer_pieces(const char *name, Request *request, uint64_t size, bool sends) {
    CopyRequest *copy = &request->copy;
    char *packed = standin_allocate(size < PIECE_BYTES ? size : PIECE_BYTES);
    CudaError error = CUDA_OK;
    for (; !error && copy->done < size; copy->done += PIECE_BYTES) {
        const uint64_t piece = size - copy->done < PIECE_BYTES ? size - copy->done : PIECE_BYTES;
        if (sends) repack(copy, packed, piece, true);
        request->payload_size = sends ? piece : 0;
        const Reply reply =
            standin_exchange(name, request, &(Parcel){packed, packed, sends ? 0 : piece});
        error = (CudaError)reply.error;
        if (!sends && !error) repack(copy, packed, piece, false);
    }
    free(packed);
    return error;
}

static CudaError transfer(const char *name, CopyRequest copy, Stream stream) {
    Request request = {.call = CALL_COPY, .stream = stream, .copy = copy};
    const uint64_t rows = copy.height * copy.depth;
    const uint64_t size = rows * copy.width;
    // With no rows to move here and no queue to join, there is nothing to ask first.
    if (!is_pageable(copy.to.address) && !is_pageable(copy.from.address) &&
        !standin_has_host_functions())
        return standin_call(name, request, NULL);
    request.call = CALL_CHECK_COPY;
    const Reply plan = standin_exchange(name, &request, NULL);
    if (plan.error || !size) return (CudaError)plan.error;

    const bool sends = plan.values[0] & PLAN_SENDS;
    const bool receives = plan.values[0] & PLAN_RECEIVES;
    if (plan.values[0] & PLAN_BLOCKS) request.copy.is_async = false;
    request.call = CALL_COPY;
    if (sends != receives) return transfer_pieces(name, &request, size, sends);
    const CudaError error = standin_call(name, request, NULL);
    for (uint64_t row = 0; sends && !error && row < rows; row++)
        memmove(row_of(&copy, &copy.to, row), row_of(&copy, &copy.from, row), copy.width);
    return error;
}

static CopyRequest plane(const void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, CopyDirection direction, bool is_async) {
    return (CopyRequest){{(uintptr_t)to, to_pitch, 0},
                         {(uintptr_t)from, from_pitch, 0},
                         width,
                         height,
                         1,
                         direction,
                         is_async,
                         0};
}

static CopyRequest line(const void *to, const void *from, size_t size, CopyDirection direction,
                        bool is_async) {
    return plane(to, size, from, size, size, 1, direction, is_async);
}

static CopySide volume_side(PitchedPointer base, Position at) {
    const uint64_t slice = base.pitch * base.height;
    return (CopySide){(uintptr_t)base.pointer + at.z * slice + at.y * base.pitch + at.x, base.pitch,
                      slice};
}

static CudaError copy_volume(const char *name, const VolumeCopy *copy, bool is_async,
                             Stream stream) {
    if (!copy) return standin_fail(name, CUDA_INVALID_VALUE, "the parameters are NULL");
    if (copy->from_array || copy->to_array) standin_refuse("a copy to or from a cudaArray");
    return transfer(name,
                    (CopyRequest){volume_side(copy->to, copy->to_position),
                                  volume_side(copy->from, copy->from_position), copy->extent.width,
                                  copy->extent.height, copy->extent.depth, copy->direction,
                                  is_async, 0},
                    stream);
}

static CudaError fail_as_no_symbol(const char *name) {
    return standin_fail(name, CUDA_INVALID_SYMBOL,
                        "the symbol is no `__device__` or `__constant__` variable; pass the "
                        "variable itself, not its address or its name");
}

/** `side`, one of `copy`'s, comes holding the symbol. */
static CudaError copy_variable(const char *name, CopyRequest *copy, CopySide *side, size_t offset,
                               Stream stream) {
    uint64_t size = 0;
    if (!standin_find_variable(as_pointer(side->address), &side->address, &size))
        return fail_as_no_symbol(name);
    if (offset > size || copy->width > size - offset)
        return standin_fail(name, CUDA_INVALID_VALUE, "the copy runs past the end of the variable");
    const CopyDirection natural = side == &copy->to ? COPY_HOST_TO_DEVICE : COPY_DEVICE_TO_HOST;
    if (copy->direction != natural && copy->direction < COPY_DEVICE_TO_DEVICE)
        return standin_fail(name, CUDA_INVALID_DIRECTION, "the variable is on the device");
    side->address += offset;
    return transfer(name, *copy, stream);
}

static CudaError fill(const char *name, PitchedPointer to, int byte, Extent extent, bool is_async,
                      Stream stream) {
    const CopyRequest copy = {volume_side(to, (Position){0}),
                              {.address = (uint8_t)byte},
                              extent.width,
                              extent.height,
                              extent.depth,
                              COPY_INFERRED,
                              is_async,
                              0};
    return standin_call(name, (Request){.call = CALL_FILL, .stream = stream, .copy = copy}, NULL);
}

CudaError cudaMemcpy(void *to, const void *from, size_t size, CopyDirection direction) {
    return transfer(__func__, line(to, from, size, direction, false), 0);
}

CudaError cudaMemcpyAsync(void *to, const void *from, size_t size, CopyDirection direction,
                          Stream stream) {
    return transfer(__func__, line(to, from, size, direction, true), stream);
}

CudaError cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size) {
    const CudaError error = standin_check_device(__func__, to_device | from_device);
    return error ? error
                 : transfer(__func__, line(to, from, size, COPY_DEVICE_TO_DEVICE, false), 0);
}

CudaError cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                       size_t height, CopyDirection direction) {
    return transfer(__func__,
                    plane(to, to_pitch, from, from_pitch, width, height, direction, false), 0);
}

CudaError cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, CopyDirection direction, Stream stream) {
    return transfer(__func__, plane(to, to_pitch, from, from_pitch, width, height, direction, true),
                    stream);
}

CudaError cudaMemcpy3D(const VolumeCopy *copy) {
    return copy_volume(__func__, copy, false, 0);
}

CudaError cudaMemcpy3DAsync(const VolumeCopy *copy, Stream stream) {
    return copy_volume(__func__, copy, true, stream);
}

CudaError cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                             CopyDirection direction) {
    CopyRequest copy = line(symbol, from, size, direction, false);
    return copy_variable(__func__, &copy, &copy.to, offset, 0);
}

CudaError cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size, size_t offset,
                                  CopyDirection direction, Stream stream) {
    CopyRequest copy = line(symbol, from, size, direction, true);
    return copy_variable(__func__, &copy, &copy.to, offset, stream);
}

CudaError cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                               CopyDirection direction) {
    CopyRequest copy = line(to, symbol, size, direction, false);
    return copy_variable(__func__, &copy, &copy.from, offset, 0);
}

CudaError cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                    CopyDirection direction, Stream stream) {
    CopyRequest copy = line(to, symbol, size, direction, true);
    return copy_variable(__func__, &copy, &copy.from, offset, stream);
}

CudaError cudaGetSymbolAddress(void **pointer, const void *symbol) {
    uint64_t address = 0, size = 0;
    if (!standin_find_variable(symbol, &address, &size)) return fail_as_no_symbol(__func__);
    *pointer = as_pointer(address);
    return standin_status(__func__);
}

CudaError cudaGetSymbolSize(size_t *bytes, const void *symbol) {
    uint64_t address = 0, size = 0;
    if (!standin_find_variable(symbol, &address, &size)) return fail_as_no_symbol(__func__);
    *bytes = size;
    return standin_status(__func__);
}

CudaError cudaMemset(void *to, int byte, size_t size) {
    return fill(__func__, (PitchedPointer){to, size, 0, 0}, byte, (Extent){size, 1, 1}, false, 0);
}

CudaError cudaMemsetAsync(void *to, int byte, size_t size, Stream stream) {
    return fill(__func__, (PitchedPointer){to, size, 0, 0}, byte, (Extent){size, 1, 1}, true,
                stream);
}

CudaError cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height) {
    return fill(__func__, (PitchedPointer){to, pitch, 0, 0}, byte, (Extent){width, height, 1},
                false, 0);
}

CudaError cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height,
                            Stream stream) {
    return fill(__func__, (PitchedPointer){to, pitch, 0, 0}, byte, (Extent){width, height, 1}, true,
                stream);
}

CudaError cudaMemset3D(PitchedPointer to, int byte, Extent extent) {
    return fill(__func__, to, byte, extent, false, 0);
}

CudaError cudaMemset3DAsync(PitchedPointer to, int byte, Extent extent, Stream stream) {
    return fill(__func__, to, byte, extent, true, stream);
}
