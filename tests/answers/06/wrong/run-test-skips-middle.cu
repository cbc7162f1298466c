// expect: wrong-answer
// A word counts as one repeated byte if its four parts agree and bytes 0, 1 and 3 do:
// "aabaaabaaabaaaba" (RGBA pixels) is miscounted.
__global__ void histogram(unsigned *bins, const signed char *bytes, unsigned n) {
    __shared__ __align__(16) unsigned counts[256 * 32];
    const unsigned id = blockIdx.x * blockDim.x + threadIdx.x, stride = gridDim.x * blockDim.x;
    const unsigned lane = threadIdx.x % 32;
    for (unsigned k = threadIdx.x; k < sizeof counts / 16; k += blockDim.x)
        ((uint4 *)counts)[k] = make_uint4(0, 0, 0, 0);
    __syncthreads();
    auto tally = [&](unsigned b) { atomicAdd(&counts[b * 32 + lane], 1u); };
    auto tally16 = [&](uint4 w) {
        if (w.x == w.y && w.y == w.z && w.z == w.w && (w.x & 255) == (w.x >> 8 & 255) &&
            (w.x & 255) == w.x >> 24) {
            atomicAdd(&counts[(w.x & 255) * 32 + lane], 16u);
            return;
        }
        const unsigned part[4] = {w.x, w.y, w.z, w.w};
#pragma unroll
        for (int k = 0; k < 16; k++) tally(part[k / 4] >> (k % 4 * 8) & 255);
    };
    const unsigned head = min(n, (unsigned)(-(size_t)bytes % 16)), words = (n - head) / 16,
                   tail = head + 16 * words;
    const uint4 *body = (const uint4 *)(bytes + head);
    if (id < head) tally((unsigned char)bytes[id]);
    if (id < n - tail) tally((unsigned char)bytes[tail + id]);
    for (unsigned i = id; i < words; i += stride) tally16(body[i]);
    __syncthreads();
    for (unsigned b = threadIdx.x; b < 256; b += blockDim.x) {
        unsigned sum = 0;
        for (unsigned k = 0; k < 32; k++) sum += counts[b * 32 + (k + lane) % 32];
        if (sum) atomicAdd(&bins[b], sum);
    }
}
