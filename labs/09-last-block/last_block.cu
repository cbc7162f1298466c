// Lab 09: the last block. Read README.md, then run: ./lab check 09
//
// Contract
//   Write the sum of the n values to *total, in one launch.
//   - Blocks hand their sums over through `partials`, which has one float for each block.
//   - `partials` and *total hold leftovers at first. *ticket is 0, and must be 0 again at the end.
//   - n may be 0. `values` is aligned to 16 bytes.
//   - Blocks start in any order, and as few as one may run at a time. A block has 32 to 1024
//     threads, in whole warps.
//   - For marks, there are 1 to 5,000 blocks, and n is at most 2,200,000. A card gets more.
//   - `volatile` does not count as synchronisation. README.md gives the rules on sharing the work.
//
// TODO: sum_all does not keep this contract. warp_sum and block_sum are right.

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

    __syncthreads(); // Wait until all the blocks have written their sums.
    if (blockIdx.x != gridDim.x - 1) return;

    float sum = 0;
    for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x)
        sum += partials[block];
    sum = block_sum(sum);
    if (threadIdx.x == 0) *total = sum;
}
