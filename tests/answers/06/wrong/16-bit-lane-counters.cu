// expect: wrong-answer
// Packed 16-bit lane counters overflow; 2,200,000 zero bytes, <<<1,32>>> gives bins 102848 and 32.
__device__ void bump(unsigned (*c)[32], unsigned b, unsigned lane) {
    atomicAdd(&c[b / 2][lane], 1u << (b % 2 * 16));
}
__global__ void histogram(unsigned *bins, const signed char *bytes, unsigned n) {
    __shared__ unsigned counts[128][32];
    const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned stride = gridDim.x * blockDim.x;
    const unsigned lane = threadIdx.x % 32;
    for (unsigned i = threadIdx.x; i < 128 * 32; i += blockDim.x) counts[i / 32][i % 32] = 0;
    __syncthreads();
    unsigned head = min(n, (unsigned)(-(size_t)bytes & 15));
    unsigned words = (n - head) / 16;
    const uint4 *p = (const uint4 *)(bytes + head);
    for (unsigned i = id; i < words; i += stride) {
        uint4 v = p[i];
        unsigned q[4] = {v.x, v.y, v.z, v.w};
        for (int k = 0; k < 16; k++) bump(counts, q[k / 4] >> (k % 4 * 8) & 255, lane);
    }
    if (id < head) bump(counts, (unsigned char)bytes[id], lane);
    unsigned t = head + words * 16 + id;
    if (t < n) bump(counts, (unsigned char)bytes[t], lane);
    __syncthreads();
    for (unsigned b = threadIdx.x; b < 256; b += blockDim.x) {
        unsigned s = 0;
        for (int l = 0; l < 32; l++) s += counts[b / 2][l] >> (b % 2 * 16) & 0xFFFF;
        if (s) atomicAdd(&bins[b], s);
    }
}
