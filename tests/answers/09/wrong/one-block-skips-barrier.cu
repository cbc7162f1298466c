// expect: shared-race
// A grid of one block skips the ticket and with it the barrier between the two block_sum calls:
// <<<1,64>>> races on warp_sums.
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
    __shared__ bool last;
    if (threadIdx.x == 0) partials[blockIdx.x] = partial;
    if (gridDim.x > 1) {
        if (threadIdx.x == 0) {
            __threadfence();
            last = atomicInc(ticket, gridDim.x - 1) == gridDim.x - 1;
            __threadfence();
        }
        __syncthreads();
        if (!last) return;
    }
    float sum = 0;
    for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x)
        sum += partials[block];
    sum = block_sum(sum);
    if (threadIdx.x == 0) *total = sum;
}
