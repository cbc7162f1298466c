// expect: wrong-answer
// fails: starts
// A value that no key has gets no start.
constexpr unsigned COUNT = 1U << 30, TOTAL = 1U << 31;
constexpr unsigned PASSES = 4, VALUES = 256, THREADS = 256;
constexpr unsigned LANES = 32, WARPS = THREADS / LANES, ALL_LANES = 0xFFFFFFFF;
constexpr unsigned ROWS = 32, WARP_KEYS = ROWS * LANES; // A warp takes 32 rows of 32 keys.

// Byte `pass` of the key, under three bytes of zeros, in one instruction.
__device__ unsigned digit_of(unsigned key, unsigned pass) {
    return __byte_perm(key, 0, 0x4440 + pass);
}

// Column c of `table` counts digit c % 4. In each step the lanes take 32 different columns, and so
// 32 different banks.
__device__ void count_key(unsigned (*table)[LANES], unsigned key) {
    for (unsigned step = 0; step < PASSES; step++) {
        const unsigned column = threadIdx.x % LANES ^ step;
        atomicAdd_block(&table[digit_of(key, column % PASSES)][column], 1);
    }
}

__global__ void count_digits(const unsigned *keys, unsigned n, unsigned *counts) {
    __shared__ uint4 table[VALUES][LANES / PASSES];
    auto *const columns = (unsigned(*)[LANES])table;
    for (uint4 &four : table[threadIdx.x]) four = {};
    __syncthreads();

    const unsigned thread = blockIdx.x * THREADS + threadIdx.x;
    for (unsigned i = thread; i < n / 4; i += gridDim.x * THREADS) {
        const uint4 four = ((const uint4 *)keys)[i];
        count_key(columns, four.x);
        count_key(columns, four.y);
        count_key(columns, four.z);
        count_key(columns, four.w);
    }
    if (thread < n % 4) count_key(columns, keys[n - 1 - thread]);
    __syncthreads();

    uint4 sum = {};
    for (const uint4 four : table[threadIdx.x])
        sum = {sum.x + four.x, sum.y + four.y, sum.z + four.z, sum.w + four.w};
    atomicAdd(&counts[threadIdx.x], sum.x);
    atomicAdd(&counts[VALUES + threadIdx.x], sum.y);
    atomicAdd(&counts[2 * VALUES + threadIdx.x], sum.z);
    atomicAdd(&counts[3 * VALUES + threadIdx.x], sum.w);
}

// The sum of `own` over the threads before this one. The whole block calls it, once.
__device__ unsigned sum_before(unsigned own) {
    __shared__ unsigned warp_sums[WARPS];
    const unsigned lane = threadIdx.x % LANES, warp = threadIdx.x / LANES;
    unsigned sum = own;
    for (unsigned distance = 1; distance < LANES; distance *= 2) {
        const unsigned lower = __shfl_up_sync(ALL_LANES, sum, distance);
        if (lane >= distance) sum += lower;
    }
    if (lane == LANES - 1) warp_sums[warp] = sum;
    __syncthreads();
    for (unsigned other = 0; other < warp; other++) sum += warp_sums[other];
    return sum - own;
}

__global__ void find_starts(const unsigned *counts, unsigned *starts) {
    const unsigned i = blockIdx.x * VALUES + threadIdx.x;
    const unsigned start = sum_before(counts[i]);
    starts[i] = counts[i] ? start : 0;
}

// A relaxed atomic store and load. A word carries all that it vouches for, so neither needs order.
__device__ void publish(unsigned *word, unsigned bits) {
    asm volatile("st.relaxed.gpu.u32 [%0], %1;" : : "l"(word), "r"(bits) : "memory");
}

__device__ unsigned peek(const unsigned *word) {
    unsigned bits;
    asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(bits) : "l"(word) : "memory");
    return bits;
}

// How many keys of this thread's value the earlier tiles have. It asks for two words at a time.
__device__ unsigned look_back(const unsigned *status, int tile) {
    constexpr int WINDOW = 2;
    unsigned before = 0;
    for (int nearest = tile - 1; nearest >= 0; nearest -= WINDOW) {
        unsigned seen[WINDOW];
        for (int k = 0; k < WINDOW; k++) // No keys come before tile 0.
            seen[k] = nearest >= k ? peek(&status[(nearest - k) * VALUES + threadIdx.x]) : TOTAL;
        for (int k = 0; k < WINDOW; k++) {
            while (seen[k] == 0) seen[k] = peek(&status[(nearest - k) * VALUES + threadIdx.x]);
            before += seen[k] % COUNT;
            if (seen[k] & TOTAL) return before;
        }
    }
    return before;
}

// The lanes whose digit equals this lane's. __match_any_sync could do it all, but takes longer the
// more values it meets. So it gets three bits, and each of the others gets a vote.
__device__ unsigned lanes_with(unsigned digit) {
    constexpr unsigned VOTED_BITS = 5;
    unsigned same = __match_any_sync(ALL_LANES, digit >> VOTED_BITS);
    for (unsigned bit = 0; bit < VOTED_BITS; bit++) {
        unsigned is_set = digit & 1U << bit;
        asm("" : "+r"(is_set)); // Keeps the test in a form that the card does for all bits at once.
        const unsigned set_in = __ballot_sync(ALL_LANES, is_set);
        same &= is_set ? set_in : ~set_in;
    }
    return same;
}

// A whole warp calls it with a row of digits. `next` has the warp's next free place for each value.
// Equal digits get consecutive places, in the order of their lanes.
__device__ unsigned take_place(unsigned *next, unsigned digit) {
    const unsigned lane = threadIdx.x % LANES, same = lanes_with(digit);
    const unsigned place = next[digit] + __popc(same & ((1U << lane) - 1));
    __syncwarp();                                   // All have read.
    if (same >> lane == 1) next[digit] = place + 1; // The last lane with this digit.
    __syncwarp();                                   // The next row may read.
    return place;
}

__global__ void __launch_bounds__(THREADS, 4)
    sort_pass(const unsigned *in, unsigned *out, unsigned n, unsigned tile_size, unsigned pass,
              const unsigned *starts, unsigned *ticket, unsigned *status) {
    __shared__ unsigned drawn;
    __shared__ unsigned next[WARPS][VALUES]; // First each warp's counts, and then its places.
    __shared__ unsigned sorted[WARPS * WARP_KEYS];
    __shared__ unsigned distance[VALUES]; // From a key's place in `sorted` to its place in `out`.
    const unsigned value = threadIdx.x, lane = threadIdx.x % LANES, warp = threadIdx.x / LANES;

    // 1. Draw a tile.
    if (threadIdx.x == 0) drawn = atomicAdd(ticket, 1);
    for (auto &counts : next) counts[value] = 0;
    __syncthreads();
    const unsigned tile = drawn, size = min(tile_size, n - tile * tile_size);

    // 2. Load and count it. A warp that has too few keys fills up with the greatest key. Those sort
    // to the end, where nobody copies them out.
    const unsigned first = warp * WARP_KEYS + lane;
    const unsigned *from = in + tile * tile_size + first;
    const int left = size - first;
    const bool warp_has_keys = __any_sync(ALL_LANES, left > 0);
    unsigned keys[ROWS];
    if (warp_has_keys) {
        for (unsigned row = 0; row < ROWS; row++)
            keys[row] = (int)(row * LANES) < left ? from[row * LANES] : 0xFFFFFFFF;
        for (const unsigned key : keys) atomicAdd_block(&next[warp][digit_of(key, pass)], 1);
    }
    __syncthreads();

    // 3. Publish the counts, and lay out `sorted`: by value, and within a value by warp.
    unsigned own = 0;
    for (const auto &counts : next) own += counts[value];
    if (value == VALUES - 1) own -= (WARP_KEYS - size % WARP_KEYS) % WARP_KEYS; // The filling.
    publish(&status[tile * VALUES + value], COUNT | own);
    const unsigned run_start = sum_before(own);
    unsigned place = run_start;
    for (auto &counts : next) {
        const unsigned count = counts[value];
        counts[value] = place;
        place += count;
    }
    __syncthreads();

    // 4. Sort the tile. Meanwhile the earlier tiles publish.
    if (warp_has_keys) {
#pragma unroll
        for (const unsigned key : keys) sorted[take_place(next[warp], digit_of(key, pass))] = key;
    }

    // 5. Look back.
    const unsigned before = look_back(status, tile);
    publish(&status[tile * VALUES + value], TOTAL | (before + own));
    distance[value] = starts[value] + before - run_start;
    __syncthreads();

    // 6. Copy it out. Neighbouring threads mostly write neighbouring words.
    for (unsigned i = threadIdx.x; i < size; i += THREADS) {
        const unsigned key = sorted[i];
        out[i + distance[digit_of(key, pass)]] = key;
    }
}
