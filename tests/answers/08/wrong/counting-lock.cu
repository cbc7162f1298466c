// expect: wrong-answer
// fails: few-atomics
// A lock whose waiters keep changing it. That costs atomics, but a hard case must not call it a
// hang.

using Key = unsigned long long;

__device__ unsigned holders;

__global__ void find_max(Key *best, const float *values, unsigned n) {
    __shared__ Key block_best;
    if (threadIdx.x == 0) block_best = 0;
    __syncthreads();
    Key key = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const unsigned bits = __float_as_uint(values[i] + 0.0F);
        if (!isnan(values[i]))
            key = max(key, (Key)(bits >> 31 ? ~bits : bits | 1U << 31) << 32 | ~i);
    }
    atomicMax(&block_best, key);
    __syncthreads();
    if (threadIdx.x != 0) return;
    while (atomicAdd(&holders, 1) != 0) atomicSub(&holders, 1);
    __threadfence();
    const Key seen = *best;
    if (block_best > seen) atomicCAS(best, seen, block_best);
    __threadfence();
    atomicSub(&holders, 1);
}

__global__ void unpack_max(float *value, unsigned *index, const Key *best) {
    const unsigned ordered = *best >> 32;
    *value = __uint_as_float(ordered >> 31 ? ordered & ~(1U << 31) : ~ordered);
    *index = ~(unsigned)*best;
}
