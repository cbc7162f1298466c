// expect: wrong-answer
// Only quiet NaNs are skipped: {1.0, bits 0x7F800001} reports the NaN.
typedef unsigned long long u64;
__device__ u64 pack(float v, unsigned i) {
    if ((__float_as_uint(v) & 0x7FC00000) == 0x7FC00000) return 0;
    unsigned b = v == 0 ? 0 : __float_as_uint(v);
    return (u64)(b >> 31 ? ~b : b | 0x80000000u) << 32 | ~i;
}
__global__ void unpack_max(float *value, unsigned *index, const u64 *best) {
    unsigned k = *best >> 32;
    *value = __uint_as_float(k >> 31 ? k & 0x7FFFFFFF : ~k);
    *index = ~(unsigned)*best;
}
__global__ void find_max(u64 *best, const float *values, unsigned n) {
    const unsigned t = blockIdx.x * blockDim.x + threadIdx.x, T = gridDim.x * blockDim.x;
    u64 w = 0;
    for (unsigned i = t; i < n; i += T) w = max(w, pack(values[i], i));
    __shared__ u64 s[32];
    for (int d = 16; d; d /= 2) w = max(w, __shfl_down_sync(~0u, w, d));
    if (threadIdx.x % 32 == 0) s[threadIdx.x / 32] = w;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (unsigned k = 1; k < blockDim.x / 32; k++) w = max(w, s[k]);
        atomicMax(best, w);
    }
}
