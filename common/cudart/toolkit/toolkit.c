/** @file
 * The calls whose structures or signatures change with the CUDA version. `lab run` compiles this
 * file with the user's own toolkit, when the program needs one of them.
 */
#include <cuda_runtime_api.h>
#include <string.h>

#include "../standin.h"

static int attribute(enum cudaDeviceAttr which) {
    int value = 0;
    cudaDeviceGetAttribute(&value, which, 0);
    return value;
}

cudaError_t cudaRuntimeGetVersion(int *version) {
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version) {
    return cudaRuntimeGetVersion(version);
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    if (device)
        return (cudaError_t)standin_fail("cudaGetDeviceProperties", CUDA_INVALID_DEVICE,
                                         "the only device is number 0");
    const Reply memory = standin_exchange("", &(Request){.call = CALL_MEMORY_INFO}, NULL);
    *properties = (struct cudaDeviceProp){
        .name = "Simulated GPU",
        .totalGlobalMem = memory.values[1],
        .sharedMemPerBlock = (size_t)attribute(cudaDevAttrMaxSharedMemoryPerBlock),
        .sharedMemPerBlockOptin = (size_t)attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
        .sharedMemPerMultiprocessor =
            (size_t)attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
        .reservedSharedMemPerBlock = (size_t)attribute(cudaDevAttrReservedSharedMemoryPerBlock),
        .streamPrioritiesSupported = attribute(cudaDevAttrStreamPrioritiesSupported),
        .totalConstMem = (size_t)attribute(cudaDevAttrTotalConstantMemory),
        .memPitch = (size_t)attribute(cudaDevAttrMaxPitch),
        .textureAlignment = (size_t)attribute(cudaDevAttrTextureAlignment),
        .regsPerBlock = attribute(cudaDevAttrMaxRegistersPerBlock),
        .regsPerMultiprocessor = attribute(cudaDevAttrMaxRegistersPerMultiprocessor),
        .warpSize = attribute(cudaDevAttrWarpSize),
        .maxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock),
        .maxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
        .maxBlocksPerMultiProcessor = attribute(cudaDevAttrMaxBlocksPerMultiprocessor),
        .major = attribute(cudaDevAttrComputeCapabilityMajor),
        .minor = attribute(cudaDevAttrComputeCapabilityMinor),
        .multiProcessorCount = attribute(cudaDevAttrMultiProcessorCount),
        .canMapHostMemory = attribute(cudaDevAttrCanMapHostMemory),
        .concurrentKernels = attribute(cudaDevAttrConcurrentKernels),
        .asyncEngineCount = attribute(cudaDevAttrAsyncEngineCount),
        .unifiedAddressing = attribute(cudaDevAttrUnifiedAddressing),
        .memoryBusWidth = attribute(cudaDevAttrGlobalMemoryBusWidth),
        .l2CacheSize = attribute(cudaDevAttrL2CacheSize),
        .managedMemory = attribute(cudaDevAttrManagedMemory),
        .concurrentManagedAccess = attribute(cudaDevAttrConcurrentManagedAccess),
        .cooperativeLaunch = attribute(cudaDevAttrCooperativeLaunch),
        .hostRegisterSupported = attribute(cudaDevAttrHostRegisterSupported),
        .memoryPoolsSupported = attribute(cudaDevAttrMemoryPoolsSupported),
    };
    for (int axis = 0; axis < 3; axis++) {
        properties->maxThreadsDim[axis] = attribute(cudaDevAttrMaxBlockDimX + (unsigned)axis);
        properties->maxGridSize[axis] = attribute(cudaDevAttrMaxGridDimX + (unsigned)axis);
    }
#if CUDART_VERSION < 13000
    properties->clockRate = attribute(cudaDevAttrClockRate);
    properties->memoryClockRate = attribute(cudaDevAttrMemoryClockRate);
    properties->deviceOverlap = attribute(cudaDevAttrGpuOverlap);
#endif
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *function) {
    uint64_t values[3];
    const CudaError error = standin_describe_kernel(__func__, function, values);
    if (error) return (cudaError_t)error;
    const int target = 10 * attribute(cudaDevAttrComputeCapabilityMajor) +
                       attribute(cudaDevAttrComputeCapabilityMinor);
    *attributes = (struct cudaFuncAttributes){.sharedSizeBytes = values[0],
                                              .maxDynamicSharedSizeBytes = (int)values[1],
                                              .maxThreadsPerBlock = (int)values[2],
                                              .ptxVersion = target,
                                              .binaryVersion = target,
                                              .preferredShmemCarveout = -1};
    return cudaSuccess;
}

static CudaError locate(const char *name, const void *pointer, uint64_t *kind) {
    return standin_call(name, (Request){.call = CALL_LOCATE, .memory.address = (uintptr_t)pointer},
                        kind);
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *pointer) {
    uint64_t kind = 0;
    const CudaError error = locate(__func__, pointer, &kind);
    *attributes = (struct cudaPointerAttributes){
        .type = (enum cudaMemoryType)kind,
        .device = kind == MEMORY_PAGEABLE ? cudaInvalidDeviceId : 0,
        .devicePointer = kind == MEMORY_PAGEABLE ? NULL : (void *)pointer,
        .hostPointer = kind == MEMORY_DEVICE ? NULL : (void *)pointer};
    return (cudaError_t)error;
}

/** As a set of LaunchTrait. Hints about caches and priority have none. */
static uint32_t traits_of(const cudaLaunchAttribute *given) {
    enum { CARVEOUT = 14 }; // Older toolkits have no name for it.
    switch ((int)given->id) {
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributeSynchronizationPolicy:
    case cudaLaunchAttributePriority:
    case CARVEOUT: return 0;
    case cudaLaunchAttributeCooperative: return given->val.cooperative ? LAUNCH_IS_COOPERATIVE : 0;
    case cudaLaunchAttributeProgrammaticStreamSerialization:
        return given->val.programmaticStreamSerializationAllowed ? LAUNCH_MAY_START_EARLY : 0;
    case cudaLaunchAttributeClusterDimension: standin_refuse("a launch in clusters");
    default: standin_refuse("a launch attribute for clusters, events, graphs or memory domains");
    }
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   const cudaStreamAttrValue *value) {
    if (!value || traits_of(&(cudaLaunchAttribute){.id = id, .val = *value}))
        return (cudaError_t)standin_fail(__func__, CUDA_INVALID_VALUE, "it is no stream's setting");
    return (cudaError_t)standin_call(
        __func__, (Request){.call = CALL_STREAM_FLAGS, .stream = (Stream)stream}, NULL);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *launch, const void *function,
                                void **arguments) {
    uint32_t traits = 0;
    for (unsigned i = 0; i < launch->numAttrs; i++) traits |= traits_of(&launch->attrs[i]);
    const Sizes grid = {launch->gridDim.x, launch->gridDim.y, launch->gridDim.z};
    const Sizes block = {launch->blockDim.x, launch->blockDim.y, launch->blockDim.z};
    return (cudaError_t)standin_launch("cudaLaunchKernelEx", function, grid, block, arguments,
                                       launch->dynamicSmemBytes, (Stream)launch->stream, traits);
}

/** Hints move no data here, since both processes map the same pages. */
static cudaError_t take_hint(const char *name, const void *pointer, uint16_t call,
                             cudaStream_t stream) {
    uint64_t kind = 0;
    CudaError error = locate(name, pointer, &kind);
    if (!error && kind != MEMORY_MANAGED)
        error = standin_fail(name, CUDA_INVALID_VALUE, "the memory is not managed");
    if (!error) error = standin_call(name, (Request){.call = call, .stream = (Stream)stream}, NULL);
    return (cudaError_t)error;
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, struct cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
    return take_hint(__func__, pointer, CALL_STREAM_MARK, stream);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location) {
    return take_hint(__func__, pointer, CALL_STATUS, NULL);
}
#else
cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device,
                                 cudaStream_t stream) {
    return take_hint(__func__, pointer, CALL_STREAM_MARK, stream);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                          int device) {
    return take_hint(__func__, pointer, CALL_STATUS, NULL);
}
#endif
