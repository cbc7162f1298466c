// expect: hang
// fails: look-back many-tiles traffic
// A block takes the tile of its own number, and may wait for one that cannot start.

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
    __shared__ unsigned tile, next[256], sorted[8192];
    const unsigned t = threadIdx.x, shift = 8 * pass;
    if (t == 0) tile = blockIdx.x;
    next[t] = 0;
    __syncthreads();
    const unsigned size = min(tile_size, n - tile * tile_size);
    in += tile * tile_size;
    unsigned keys[32];
    for (unsigned i = t; i < size; i += 256) {
        keys[i / 256] = in[i];
        atomicAdd(&next[keys[i / 256] >> shift & 255], 1);
    }
    __syncthreads();
    const unsigned own = next[t];
    atomicExch(&status[tile * 256 + t], COUNT | own);
    const unsigned run_start = sum_before(own);
    next[t] = run_start;
    __syncthreads();
    for (unsigned first = 0; first < size; first += 32) {
        const unsigned i = first + t % 32;
        if (first / 32 % 8 == t / 32) {
            const unsigned digit = i < size ? keys[i / 256] >> shift & 255 : 256;
            const unsigned same = __match_any_sync(ALL, digit);
            const unsigned rank = __popc(same & ((1U << t % 32) - 1));
            unsigned place = 0;
            if (i < size && rank == 0) place = atomicAdd(&next[digit], __popc(same));
            place = __shfl_sync(ALL, place, __ffs(same) - 1) + rank;
            if (i < size) sorted[place] = keys[i / 256];
        }
        __syncthreads();
    }
    const unsigned before = look_back(status, tile);
    atomicExch(&status[tile * 256 + t], TOTAL | (before + own));
    next[t] = starts[t] + before - run_start;
    __syncthreads();
    for (unsigned i = t; i < size; i += 256) out[next[sorted[i] >> shift & 255] + i] = sorted[i];
}
