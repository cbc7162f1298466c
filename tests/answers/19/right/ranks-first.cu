// expect: clean
// Keys are ranked before they are counted, with masks in shared memory. A block goes on drawing
// tiles, and tile 0 publishes only its TOTAL.

constexpr unsigned COUNT = 1U << 30, TOTAL = 1U << 31, ALL = 0xFFFFFFFF;

__global__ void count_digits(const unsigned *keys, unsigned n, unsigned *counts) {
    __shared__ unsigned table[1024];
    for (unsigned i = threadIdx.x; i < 1024; i += 256) table[i] = 0;
    __syncthreads();
    for (unsigned i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
        const unsigned key = keys[i];
        for (unsigned p = 0; p < 4; p++) atomicAdd(&table[256 * p + (key >> 8 * p & 255)], 1);
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < 1024; i += 256)
        if (table[i]) atomicAdd(&counts[i], table[i]);
}

__device__ unsigned sum_before(unsigned own) {
    __shared__ unsigned sums[256];
    __syncthreads();
    sums[threadIdx.x] = own;
    __syncthreads();
    if (threadIdx.x == 0)
        for (unsigned i = 1; i < 256; i++) sums[i] += sums[i - 1];
    __syncthreads();
    return sums[threadIdx.x] - own;
}

__global__ void find_starts(const unsigned *counts, unsigned *starts) {
    const unsigned i = blockIdx.x * 256 + threadIdx.x;
    starts[i] = sum_before(counts[i]);
}

__device__ unsigned look_back(unsigned *status, int tile) {
    unsigned before = 0, seen = 0;
    for (int other = tile - 1; other >= 0 && !(seen & TOTAL); other--) {
        do {
            seen = atomicAdd(&status[other * 256 + threadIdx.x], 0);
        } while (seen == 0);
        before += seen & (COUNT - 1);
    }
    return before;
}

__global__ void sort_pass(const unsigned *in, unsigned *out, unsigned n, unsigned tile_size,
                          unsigned pass, const unsigned *starts, unsigned *ticket,
                          unsigned *status) {
    __shared__ unsigned drawn, sorted[8192], distance[256];
    __shared__ unsigned short counts[8][256];
    __shared__ unsigned masks[8][256];
    const unsigned t = threadIdx.x, lane = t % 32, warp = t / 32, shift = 8 * pass;
    for (;;) {
        __syncthreads();
        if (t == 0) drawn = atomicAdd(ticket, 1);
        for (unsigned w = 0; w < 8; w++) masks[w][t] = counts[w][t] = 0;
        __syncthreads();
        const unsigned tile = drawn;
        if (tile > (n - 1) / tile_size) return;
        const unsigned size = min(tile_size, n - tile * tile_size), rows = (size + 255) / 256;
        const unsigned first = warp * rows * 32 + lane;
        unsigned keys[32], ranks[32];
        for (unsigned row = 0; row < rows; row++) {
            const bool has_key = first + 32 * row < size;
            keys[row] = has_key ? in[tile * tile_size + first + 32 * row] : 0;
            const unsigned digit = keys[row] >> shift & 255;
            if (has_key) atomicOr(&masks[warp][digit], 1U << lane);
            __syncwarp();
            const unsigned same = masks[warp][digit], earlier = counts[warp][digit];
            ranks[row] = earlier + __popc(same & ((1U << lane) - 1));
            __syncwarp();
            if (has_key && ranks[row] == earlier) {
                counts[warp][digit] = earlier + __popc(same);
                masks[warp][digit] = 0;
            }
            __syncwarp();
        }
        __syncthreads();
        unsigned own = 0;
        for (unsigned w = 0; w < 8; w++) own += counts[w][t];
        if (tile > 0) atomicExch(&status[tile * 256 + t], COUNT | own);
        const unsigned before = look_back(status, tile);
        atomicExch(&status[tile * 256 + t], TOTAL | (before + own));
        unsigned place = sum_before(own);
        distance[t] = starts[t] + before - place;
        for (unsigned w = 0; w < 8; w++) {
            const unsigned count = counts[w][t];
            counts[w][t] = place;
            place += count;
        }
        __syncthreads();
        for (unsigned row = 0; row < rows && first + 32 * row < size; row++)
            sorted[counts[warp][keys[row] >> shift & 255] + ranks[row]] = keys[row];
        __syncthreads();
        for (unsigned i = t; i < size; i += 256)
            out[distance[sorted[i] >> shift & 255] + i] = sorted[i];
    }
}
