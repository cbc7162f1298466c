// A step towards the solution: a whole warp looks back, but a block idles while it waits.

constexpr unsigned POINTS_PER_THREAD = 16;
constexpr unsigned LANES = 32, ALL_LANES = 0xFFFFFFFF;

// What a tile has told the others, in one 64-bit word.
enum State : unsigned {
    NOTHING, // It has not counted yet.
    COUNT,   // `value` is the number of points that this tile keeps.
    TOTAL,   // `value` is the number that this tile and all before it keep.
};

struct Status {
    State state;
    unsigned value;
};

// A relaxed atomic store and load.
__device__ void publish(unsigned long long *word, State state, unsigned value) {
    const unsigned long long bits = (unsigned long long)state << 32 | value;
    asm volatile("st.relaxed.gpu.u64 [%0], %1;" : : "l"(word), "l"(bits) : "memory");
}

__device__ Status peek(const unsigned long long *word) {
    unsigned long long bits;
    asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(bits) : "l"(word) : "memory");
    return {(State)(bits >> 32), (unsigned)bits};
}

// All lanes of a warp call it, and all get the sum.
__device__ unsigned warp_sum(unsigned value) {
    for (unsigned distance = LANES / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

__device__ bool inside(float2 point, float2 low, float2 high) {
    return point.x >= low.x && point.y >= low.y && point.x <= high.x && point.y <= high.y;
}

// How many points the tiles before this one keep. All lanes of the block's first warp call it, with
// the tile's own count.
__device__ unsigned kept_before(int tile, unsigned own, unsigned long long *status) {
    const int lane = threadIdx.x;
    if (lane == 0) publish(&status[tile], COUNT, own);

    unsigned before = 0;
    unsigned totals = 0; // The lanes that found a TOTAL.
    for (int other = tile - 1 - lane; totals == 0; other -= (int)LANES) {
        Status seen = {TOTAL, 0}; // Nothing is kept before tile 0.
        do {
            if (other >= 0) seen = peek(&status[other]);
        } while (__any_sync(ALL_LANES, seen.state == NOTHING));
        // The nearest TOTAL covers every tile behind it, so the lanes past it add nothing.
        totals = __ballot_sync(ALL_LANES, seen.state == TOTAL);
        const bool covered = totals & ((1U << lane) - 1);
        before += warp_sum(covered ? 0 : seen.value);
    }

    if (lane == 0) publish(&status[tile], TOTAL, before + own);
    return before;
}

// Has the L2 cache fetch a later tile, so that memory stays busy while this block waits. Each
// thread names one line of 128 bytes, which is 16 points. It is only a hint, and changes no result.
__device__ void prefetch_ahead(const float2 *points, unsigned n, unsigned tile) {
    constexpr unsigned POINTS_AHEAD = 1 << 19; // 4 MiB.
    const unsigned i = (tile * blockDim.x + threadIdx.x) * POINTS_PER_THREAD + POINTS_AHEAD;
    if (i < n) asm volatile("prefetch.global.L2 [%0];" : : "l"(&points[i]));
}

__global__ void __launch_bounds__(512, 2)
    compact_in_order(const float2 *points, unsigned n, float2 low, float2 high, float2 *kept,
                     unsigned *count, unsigned *ticket, unsigned long long *status) {
    __shared__ unsigned tile, warp_counts[LANES], tile_start;
    const unsigned lane = threadIdx.x % LANES, warp = threadIdx.x / LANES;

    // Every smaller ticket is held by a block that has started, so it is safe to wait for.
    if (threadIdx.x == 0) tile = atomicAdd(ticket, 1);
    __syncthreads();

    // A warp takes 16 consecutive rows of 32 points, and holds them in registers.
    const unsigned first = (tile * blockDim.x + warp * LANES) * POINTS_PER_THREAD + lane;
    float2 mine[POINTS_PER_THREAD];
    for (unsigned row = 0; row < POINTS_PER_THREAD; row++) {
        const unsigned i = first + row * LANES;
        mine[row] = i < n ? points[i] : float2{NAN, NAN}; // NaN lies in no box.
    }
    unsigned hits = 0; // A bit for each row.
    for (unsigned row = 0; row < POINTS_PER_THREAD; row++)
        hits |= inside(mine[row], low, high) << row;
    const unsigned warp_count = warp_sum(__popc(hits));
    prefetch_ahead(points, n, tile);
    if (lane == 0) warp_counts[warp] = warp_count;
    __syncthreads();

    if (warp == 0) {
        const unsigned own = warp_sum(lane < blockDim.x / LANES ? warp_counts[lane] : 0);
        const unsigned before = kept_before(tile, own, status);
        if (lane == 0) tile_start = before;
        if (lane == 0 && (tile + 1) * blockDim.x * POINTS_PER_THREAD >= n) *count = before + own;
    }
    __syncthreads();

    unsigned next = tile_start + warp_sum(lane < warp ? warp_counts[lane] : 0);
    for (unsigned row = 0; row < POINTS_PER_THREAD; row++) {
        const bool keep = hits >> row & 1;
        const unsigned keepers = __ballot_sync(ALL_LANES, keep);
        if (keep) kept[next + __popc(keepers & ((1U << lane) - 1))] = mine[row];
        next += __popc(keepers);
    }
}
