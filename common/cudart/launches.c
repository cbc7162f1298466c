/** @file
 * Launches, and questions about kernels.
 */
#include <stdlib.h>
#include <string.h>

#include "standin.h"

enum { NESTING_LIMIT = 16, ATTRIBUTE_DYNAMIC_SHARED = 8, ATTRIBUTE_CARVEOUT = 9 };

/** What stood between `<<<` and `>>>`. The arguments may themselves launch kernels. */
typedef struct {
    Sizes grid;
    Sizes block;
    size_t shared_bytes;
    Stream stream;
    uint32_t frames[FRAME_LIMIT];
} Configuration;

static _Thread_local Configuration configurations[NESTING_LIMIT];
static _Thread_local uint32_t configuration_count;
/** The launch itself is made by generated code that carries the kernel's line, not the caller's. */
static _Thread_local const Configuration *popped;

static CudaError fail_as_no_kernel(const char *name) {
    return standin_fail(name, CUDA_INVALID_FUNCTION, "the function is not a kernel");
}

unsigned __cudaPushCallConfiguration(Sizes grid, Sizes block, size_t shared_bytes, Stream stream) {
    if (configuration_count == NESTING_LIMIT)
        standin_refuse("launches nested this deep in each other's arguments");
    Configuration *pushed = &configurations[configuration_count++];
    *pushed = (Configuration){grid, block, shared_bytes, stream, {0}};
    standin_note_frames(pushed->frames);
    return 0;
}

CudaError __cudaPopCallConfiguration(Sizes *grid, Sizes *block, size_t *shared_bytes,
                                     Stream *stream) {
    if (!configuration_count)
        return standin_fail("the launch", CUDA_MISSING_CONFIGURATION, "it has no <<<...>>>");
    popped = &configurations[--configuration_count];
    *grid = popped->grid;
    *block = popped->block;
    *shared_bytes = popped->shared_bytes;
    *stream = popped->stream;
    return CUDA_OK;
}

CudaError standin_launch(const char *name, const void *function, Sizes grid, Sizes block,
                         void **arguments, size_t shared_bytes, Stream stream, uint32_t traits) {
    Request request = {.call = CALL_LAUNCH,
                       .stream = stream,
                       .launch = {.traits = traits,
                                  .grid = {grid.x, grid.y, grid.z},
                                  .block = {block.x, block.y, block.z},
                                  .shared_bytes = shared_bytes}};
    if (popped) {
        memcpy(request.frames, popped->frames, sizeof request.frames);
        name = "the launch";
        popped = NULL;
    }
    const Kernel *kernel = standin_find_kernel(function);
    if (!kernel) return fail_as_no_kernel(name);
    if (kernel->parameter_count && !arguments)
        return standin_fail(name, CUDA_INVALID_VALUE, "the arguments are NULL");
    request.launch.kernel = kernel->number;

    for (uint32_t i = 0; i < kernel->parameter_count; i++)
        request.payload_size += kernel->parameter_sizes[i];
    char *packed = standin_allocate(request.payload_size);
    for (uint32_t i = 0, offset = 0; i < kernel->parameter_count; i++) {
        memcpy(packed + offset, arguments[i], kernel->parameter_sizes[i]);
        offset += kernel->parameter_sizes[i];
    }
    const Reply reply = standin_exchange(name, &request, &(Parcel){.payload = packed});
    free(packed);
    return (CudaError)reply.error;
}

CudaError cudaLaunchKernel(const void *function, Sizes grid, Sizes block, void **arguments,
                           size_t shared_bytes, Stream stream) {
    return standin_launch(__func__, function, grid, block, arguments, shared_bytes, stream, 0);
}

CudaError __cudaLaunchKernel(const void *handle, Sizes grid, Sizes block, void **arguments,
                             size_t shared_bytes, Stream stream) {
    return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

CudaError cudaLaunchCooperativeKernel(const void *function, Sizes grid, Sizes block,
                                      void **arguments, size_t shared_bytes, Stream stream) {
    return standin_launch(__func__, function, grid, block, arguments, shared_bytes, stream,
                          LAUNCH_IS_COOPERATIVE);
}

CudaError standin_describe_kernel(const char *name, const void *function, uint64_t values[3]) {
    const Kernel *kernel = standin_find_kernel(function);
    if (!kernel) return fail_as_no_kernel(name);
    Request request = {.call = CALL_DESCRIBE_KERNEL, .launch.kernel = kernel->number};
    const Reply reply = standin_exchange(name, &request, NULL);
    memcpy(values, reply.values, sizeof reply.values);
    return (CudaError)reply.error;
}

CudaError cudaFuncSetAttribute(const void *function, int attribute, int value) {
    const Kernel *kernel = standin_find_kernel(function);
    if (!kernel) return fail_as_no_kernel(__func__);
    if (attribute == ATTRIBUTE_CARVEOUT) return standin_status(__func__);
    if (attribute != ATTRIBUTE_DYNAMIC_SHARED)
        standin_refuse("cudaFuncSetAttribute with a cluster attribute");
    const LaunchRequest launch = {.kernel = kernel->number, .shared_bytes = (uint64_t)value};
    return standin_call(__func__, (Request){.call = CALL_ALLOW_SHARED, .launch = launch}, NULL);
}

CudaError cudaFuncSetCacheConfig(const void *function, int preference) {
    return standin_find_kernel(function) ? standin_status(__func__) : fail_as_no_kernel(__func__);
}

CudaError cudaFuncSetSharedMemConfig(const void *function, int bank_size) {
    return standin_find_kernel(function) ? standin_status(__func__) : fail_as_no_kernel(__func__);
}

CudaError cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function,
                                                        int threads, size_t shared_bytes) {
    const Kernel *kernel = standin_find_kernel(function);
    if (!kernel) return fail_as_no_kernel(__func__);
    if (!blocks || threads <= 0)
        return standin_fail(__func__, CUDA_INVALID_VALUE, "it needs a result and a block size");
    const LaunchRequest launch = {
        .kernel = kernel->number, .block = {(uint32_t)threads, 1, 1}, .shared_bytes = shared_bytes};
    uint64_t count = 0;
    const CudaError error =
        standin_call(__func__, (Request){.call = CALL_OCCUPANCY, .launch = launch}, &count);
    *blocks = (int)count;
    return error;
}

CudaError cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *function,
                                                                 int threads, size_t shared_bytes,
                                                                 unsigned flags) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}
