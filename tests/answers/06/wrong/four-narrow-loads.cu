// expect: wrong-answer
// fails: wide-loads
// The optimised build has four ld.global.u32 per 16 bytes, against a limit of one load per 12
// bytes.
__global__ void histogram(unsigned *bins, const signed char *bytes, unsigned n) {
    __shared__ unsigned counts[256][32];
    const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned stride = gridDim.x * blockDim.x;
    const unsigned lane = threadIdx.x % 32;
    for (unsigned i = threadIdx.x; i < 256 * 32; i += blockDim.x) counts[i / 32][i % 32] = 0;
    __syncthreads();
    unsigned head = min(n, (unsigned)(-(size_t)bytes & 15));
    unsigned words = (n - head) / 16;
    const uint4 *p = (const uint4 *)(bytes + head);
    for (unsigned i = id; i < words; i += stride) {
        const unsigned *w = (const unsigned *)(bytes + head) + 4 * i;
        unsigned q[4] = {w[0], w[1], w[2], w[3]};
        for (int k = 0; k < 16; k++) atomicAdd(&counts[q[k / 4] >> (k % 4 * 8) & 255][lane], 1);
    }
    if (id < head) atomicAdd(&counts[(unsigned char)bytes[id]][lane], 1);
    unsigned t = head + words * 16 + id;
    if (t < n) atomicAdd(&counts[(unsigned char)bytes[t]][lane], 1);
    __syncthreads();
    for (unsigned b = threadIdx.x; b < 256; b += blockDim.x) {
        unsigned s = 0;
        for (int l = 0; l < 32; l++) s += counts[b][l];
        if (s) atomicAdd(&bins[b], s);
    }
}
