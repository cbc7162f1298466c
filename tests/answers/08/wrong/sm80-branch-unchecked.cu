// expect: wrong-answer
// The branch for compute capability 8.0 drops the value, and an A100 or H100 build takes it.
typedef unsigned long long u64;
__global__ void find_max(u64 *best, const float *values, unsigned n) {
    __shared__ u64 block_best;
    if (threadIdx.x == 0) block_best = 0;
    __syncthreads();
    u64 mine = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float v = values[i];
        if (isnan(v)) continue;
        if (v == 0) v = 0;
        unsigned b = __float_as_uint(v);
        b = b >> 31 ? ~b : b | 0x80000000;
        mine = max(mine, (u64)b << 32 | ~i);
    }
#if __CUDA_ARCH__ >= 800
    mine = __reduce_max_sync(~0u, (unsigned)mine);
#else
    for (int d = 16; d; d /= 2) mine = max(mine, __shfl_down_sync(~0u, mine, d));
#endif
    if (threadIdx.x % 32 == 0) atomicMax(&block_best, mine);
    __syncthreads();
    if (threadIdx.x == 0) atomicMax(best, block_best);
}
__global__ void unpack_max(float *value, unsigned *index, const u64 *best) {
    unsigned k = *best >> 32;
    *value = __uint_as_float(k >> 31 ? k & 0x7fffffff : ~k);
    *index = ~(unsigned)*best;
}
