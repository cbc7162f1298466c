// expect: out-of-bounds
// The sums are staged in a float[256], which more blocks overrun.

constexpr unsigned WARP_SIZE = 32;
constexpr unsigned ALL_LANES = 0xFFFFFFFF;

// The sum of `value` over the warp. Only lane 0 gets it.
__device__ float warp_sum(float value) {
    for (unsigned distance = WARP_SIZE / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(ALL_LANES, value, distance);
    return value;
}

// The sum of `value` over the block. Only thread 0 gets it. Every thread of the block must make
// the call, and two calls need a barrier between them.
__device__ float block_sum(float value) {
    __shared__ float warp_sums[WARP_SIZE];
    value = warp_sum(value);
    if (threadIdx.x % WARP_SIZE == 0) warp_sums[threadIdx.x / WARP_SIZE] = value;
    __syncthreads();
    if (threadIdx.x >= WARP_SIZE) return 0;
    return warp_sum(threadIdx.x < blockDim.x / WARP_SIZE ? warp_sums[threadIdx.x] : 0);
}

__global__ void sum_all(float *total, float *partials, unsigned *ticket, const float *values,
                        unsigned n) {
    float partial = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        partial += values[i];
    partial = block_sum(partial);
    if (threadIdx.x == 0) partials[blockIdx.x] = partial;

    __shared__ bool last;
    if (threadIdx.x == 0) {
        __threadfence();
        last = atomicInc(ticket, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (!last) return;
    float sum = 0;
    __shared__ float all[256];
    for (unsigned b = threadIdx.x; b < gridDim.x; b += blockDim.x) all[b] = partials[b];
    __syncthreads();
    if (threadIdx.x == 0)
        for (unsigned b = 0; b < gridDim.x; b++) sum += all[b];
    sum = block_sum(sum);
    if (threadIdx.x == 0) *total = sum;
}
