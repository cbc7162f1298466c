// expect: wrong-answer
// Merges to global every 1024 turns: one block of 32 with 2,200,000 random bytes sends 1280 global
// atomics, not 256.
__global__ void histogram(unsigned *bins, const signed char *bytes, unsigned n) {
    __shared__ __align__(16) unsigned counts[256 * 32];
    const unsigned id = blockIdx.x * blockDim.x + threadIdx.x, stride = gridDim.x * blockDim.x;
    const unsigned lane = threadIdx.x % 32;
    for (unsigned k = threadIdx.x; k < sizeof counts / 16; k += blockDim.x)
        ((uint4 *)counts)[k] = make_uint4(0, 0, 0, 0);
    __syncthreads();
    auto tally = [&](unsigned b) { atomicAdd(&counts[b * 32 + lane], 1u); };
    auto tally16 = [&](uint4 w) {
        const unsigned part[4] = {w.x, w.y, w.z, w.w};
#pragma unroll
        for (int k = 0; k < 16; k++) tally(part[k / 4] >> (k % 4 * 8) & 255);
    };
    const unsigned head = min(n, (unsigned)(-(size_t)bytes % 16)), words = (n - head) / 16,
                   tail = head + 16 * words;
    const uint4 *body = (const uint4 *)(bytes + head);
    if (id < head) tally((unsigned char)bytes[id]);
    if (id < n - tail) tally((unsigned char)bytes[tail + id]);
    unsigned base = blockIdx.x * blockDim.x;
    do {
        for (int turn = 0; turn < 1024 && base < words; turn++, base += stride)
            if (base + threadIdx.x < words) tally16(body[base + threadIdx.x]);
        __syncthreads();
        for (unsigned b = threadIdx.x; b < 256; b += blockDim.x) {
            unsigned sum = 0;
            for (unsigned k = 0; k < 32; k++) {
                sum += counts[b * 32 + (k + lane) % 32];
                if (base < words) counts[b * 32 + (k + lane) % 32] = 0;
            }
            if (sum) atomicAdd(&bins[b], sum);
        }
        __syncthreads();
    } while (base < words);
}
