/** @file
 * Device, pinned and managed allocations.
 */
#include "standin.h"

enum { PITCH_ALIGNMENT = 512, POOL_RELEASE_THRESHOLD = 4 };

/** The default pool, and its one setting, which is kept only to be read back. */
static struct { uint64_t release_threshold; } pool;

static CudaError allocate(const char *name, void **pointer, MemoryRequest memory, Stream stream) {
    if (!pointer) return standin_fail(name, CUDA_INVALID_VALUE, "the result's address is NULL");
    Request request = {.call = CALL_ALLOCATE, .stream = stream, .memory = memory};
    const Reply reply = standin_exchange(name, &request, NULL);
    if (reply.values[0] && memory.kind != MEMORY_DEVICE)
        standin_map(reply.values[0], reply.values[1], memory.size, ACCESS_NONE);
    *pointer = as_pointer(reply.values[0]);
    return (CudaError)reply.error;
}

static CudaError release(const char *name, const void *pointer, MemoryKind kind, bool in_stream,
                         Stream stream) {
    const MemoryRequest memory = {(uintptr_t)pointer, 0, kind, in_stream};
    uint64_t mapped = 0;
    const CudaError error = standin_call(
        name, (Request){.call = CALL_FREE, .stream = stream, .memory = memory}, &mapped);
    if (mapped) standin_unmap(memory.address, mapped);
    return error;
}

static CudaError allocate_rows(const char *name, void **pointer, size_t *pitch, size_t width,
                               size_t height, size_t depth) {
    if (!pitch) return standin_fail(name, CUDA_INVALID_VALUE, "the pitch's address is NULL");
    *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    size_t size = 0;
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &size) ||
        __builtin_mul_overflow(size, depth, &size))
        size = SIZE_MAX;
    return allocate(name, pointer, (MemoryRequest){.size = size, .kind = MEMORY_DEVICE}, 0);
}

CudaError cudaMalloc(void **pointer, size_t size) {
    return allocate(__func__, pointer, (MemoryRequest){.size = size, .kind = MEMORY_DEVICE}, 0);
}

CudaError cudaMallocAsync(void **pointer, size_t size, Stream stream) {
    return allocate(__func__, pointer, (MemoryRequest){0, size, MEMORY_DEVICE, true}, stream);
}

static CudaError give_pool(const char *name, void **result, int device) {
    if (!result) return standin_fail(name, CUDA_INVALID_VALUE, "the result's address is NULL");
    *result = &pool;
    return standin_check_device(name, device);
}

static CudaError check_pool(const char *name, const void *handle) {
    return handle == &pool ? CUDA_OK : standin_fail(name, CUDA_INVALID_VALUE, "it is no pool");
}

static CudaError copy_pool_setting(const char *name, const void *handle, int attribute,
                                   uint64_t *to, const uint64_t *from) {
    if (attribute != POOL_RELEASE_THRESHOLD)
        standin_refuse("any attribute of a memory pool but its release threshold");
    if (!to || !from) return standin_fail(name, CUDA_INVALID_VALUE, "the value's address is NULL");
    const CudaError error = check_pool(name, handle);
    if (!error) *to = *from;
    return error;
}

CudaError cudaDeviceGetDefaultMemPool(void **result, int device) {
    return give_pool(__func__, result, device);
}

CudaError cudaDeviceGetMemPool(void **result, int device) {
    return give_pool(__func__, result, device);
}

CudaError cudaMemPoolSetAttribute(void *handle, int attribute, const uint64_t *value) {
    return copy_pool_setting(__func__, handle, attribute, &pool.release_threshold, value);
}

CudaError cudaMemPoolGetAttribute(void *handle, int attribute, uint64_t *value) {
    return copy_pool_setting(__func__, handle, attribute, value, &pool.release_threshold);
}

CudaError cudaMemPoolTrimTo(void *handle, size_t kept) {
    return check_pool(__func__, handle);
}

CudaError cudaMallocFromPoolAsync(void **pointer, size_t size, void *handle, Stream stream) {
    const CudaError error = check_pool(__func__, handle);
    return error
               ? error
               : allocate(__func__, pointer, (MemoryRequest){0, size, MEMORY_DEVICE, true}, stream);
}

CudaError cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
    return allocate(__func__, pointer, (MemoryRequest){.size = size, .kind = MEMORY_MANAGED}, 0);
}

CudaError cudaMallocHost(void **pointer, size_t size) {
    return allocate(__func__, pointer, (MemoryRequest){.size = size, .kind = MEMORY_PINNED}, 0);
}

CudaError cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
    return allocate(__func__, pointer, (MemoryRequest){.size = size, .kind = MEMORY_PINNED}, 0);
}

CudaError cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    return allocate_rows(__func__, pointer, pitch, width, height, 1);
}

CudaError cudaMalloc3D(PitchedPointer *result, Extent extent) {
    if (!result) return standin_fail(__func__, CUDA_INVALID_VALUE, "the result's address is NULL");
    *result = (PitchedPointer){.width = extent.width, .height = extent.height};
    return allocate_rows(__func__, &result->pointer, &result->pitch, extent.width, extent.height,
                         extent.depth);
}

CudaError cudaFree(void *pointer) {
    return release(__func__, pointer, MEMORY_DEVICE, false, 0);
}

CudaError cudaFreeAsync(void *pointer, Stream stream) {
    return release(__func__, pointer, MEMORY_DEVICE, true, stream);
}

CudaError cudaFreeHost(void *pointer) {
    return release(__func__, pointer, MEMORY_PINNED, false, 0);
}

CudaError cudaHostRegister(void *pointer, size_t size, unsigned flags) {
    const MemoryRequest memory = {.address = (uintptr_t)pointer, .size = size};
    return standin_call(__func__, (Request){.call = CALL_REGISTER_HOST, .memory = memory}, NULL);
}

CudaError cudaHostUnregister(void *pointer) {
    const MemoryRequest memory = {.address = (uintptr_t)pointer};
    return standin_call(__func__, (Request){.call = CALL_UNREGISTER_HOST, .memory = memory}, NULL);
}

CudaError cudaHostGetDevicePointer(void **device, void *host, unsigned flags) {
    uint64_t kind = 0;
    const CudaError error = standin_call(
        __func__, (Request){.call = CALL_LOCATE, .memory.address = (uintptr_t)host}, &kind);
    if (error) return error;
    if (!device || (kind != MEMORY_PINNED && kind != MEMORY_MANAGED))
        return standin_fail(__func__, CUDA_INVALID_VALUE, "the memory is not pinned");
    *device = host;
    return CUDA_OK;
}

CudaError cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    const Reply reply = standin_exchange(__func__, &(Request){.call = CALL_MEMORY_INFO}, NULL);
    if (free_bytes) *free_bytes = reply.values[0];
    if (total_bytes) *total_bytes = reply.values[1];
    return (CudaError)reply.error;
}

CudaError cudaStreamAttachMemAsync(Stream stream, void *pointer, size_t size, unsigned flags) {
    return standin_call(__func__, (Request){.call = CALL_STREAM_MARK, .stream = stream}, NULL);
}
