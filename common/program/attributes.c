/** @file
 * What the simulated card says about itself.
 */
#include "program/model.h"

enum { ATTRIBUTE_END = 200 };

/** By `cudaDeviceAttr`. The card has none of the features that are left out, such as textures. */
static const uint32_t attributes[ATTRIBUTE_END] = {
    [1] = SIM_THREADS_PER_BLOCK,  // MaxThreadsPerBlock
    [2] = SIM_THREADS_PER_BLOCK,  // MaxBlockDimX
    [3] = SIM_THREADS_PER_BLOCK,  // MaxBlockDimY
    [4] = MOST_BLOCK_DEPTH,       // MaxBlockDimZ
    [5] = INT32_MAX,              // MaxGridDimX
    [6] = MOST_GRID_HEIGHT,       // MaxGridDimY
    [7] = MOST_GRID_HEIGHT,       // MaxGridDimZ
    [8] = SHARED_BYTES_PER_BLOCK, // MaxSharedMemoryPerBlock
    [9] = 65536,                  // TotalConstantMemory
    [10] = SIM_WARP_SIZE,         // WarpSize
    [11] = INT32_MAX,             // MaxPitch
    [12] = 65536,                 // MaxRegistersPerBlock
    [13] = 1000000,               // ClockRate: nominal, since programs divide by it
    [14] = 512,                   // TextureAlignment
    [15] = true,                  // GpuOverlap
    [19] = true,                  // CanMapHostMemory
    [31] = true,                  // ConcurrentKernels
    [36] = 1000000,               // MemoryClockRate: nominal
    [37] = 256,                   // GlobalMemoryBusWidth: nominal
    [38] = 4 << 20,               // L2CacheSize: nominal
    [40] = 2,                     // AsyncEngineCount
    [41] = true,                  // UnifiedAddressing
    [78] = true,                  // StreamPrioritiesSupported
    [82] = 65536,                 // MaxRegistersPerMultiprocessor
    [83] = true,                  // ManagedMemory
    [89] = true,                  // ConcurrentManagedAccess
    [95] = true,                  // CooperativeLaunch
    [99] = true,                  // HostRegisterSupported
    [115] = true,                 // MemoryPoolsSupported
};

static uint32_t attribute_of(const Runtime *runtime, uint64_t which) {
    const SimCard card = sim_card(runtime->module);
    switch (which) {
    case 16: return sim_multiprocessors(runtime->sim); // MultiProcessorCount
    case 39: return card.threads_per_multiprocessor;   // MaxThreadsPerMultiProcessor
    case 75: return card.architecture / 10;            // ComputeCapabilityMajor
    case 76: return card.architecture % 10;            // ComputeCapabilityMinor
    case 81: return card.shared_per_multiprocessor;    // MaxSharedMemoryPerMultiprocessor
    case 97: return card.shared_per_block;             // MaxSharedMemoryPerBlockOptin
    case 106: return card.blocks_per_multiprocessor;   // MaxBlocksPerMultiprocessor
    case 111: return card.shared_reserved;             // ReservedSharedMemoryPerBlock
    default: return attributes[which];
    }
}

CudaError serve_attribute(Runtime *runtime) {
    const uint64_t which = runtime->request->number;
    if (!which || which >= ATTRIBUTE_END)
        return fail_call(runtime, CUDA_INVALID_VALUE, "there is no such attribute");
    runtime->reply.values[0] = attribute_of(runtime, which);
    return CUDA_OK;
}
