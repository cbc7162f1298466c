// Lab 13: ordered compaction. Read README.md, then run: ./lab check 13
//
// Contract
//   Copy the points that lie in the box to the front of `kept`, in the order of `points`, and set
//   *count to their number. Write nothing else in `kept`, and read no point more than twice.
//   - A tile is blockDim.x * POINTS_PER_THREAD points; the last may be short, or empty if n is 0.
//   - There is one block for each tile, of 32 to 512 threads, a multiple of 32. n is at most 2^30.
//   - A tile may have to poll a slow predecessor a million times. It must not give up.
//   - At most 2,100 tiles are under way at once.
//   - *count, *ticket and the status words, one for each tile, start at zero.
//   - The last two steps also test a launch that is under way: *ticket and the words of the tiles
//     below it are set as if those blocks had paused, and gridDim.x counts only the blocks to come.
//
// TODO: make the kernel keep this contract, in the four steps of README.md.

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
// the tile's own count; lane 0's answer is the one used.
__device__ unsigned kept_before(unsigned tile, unsigned own, unsigned long long *status,
                                unsigned *count) {
    return threadIdx.x == 0 ? atomicAdd(count, own) : 0;
}

__global__ void __launch_bounds__(512, 2)
    compact_in_order(const float2 *points, unsigned n, float2 low, float2 high, float2 *kept,
                     unsigned *count, unsigned *ticket, unsigned long long *status) {
    __shared__ unsigned warp_counts[LANES], tile_start;
    const unsigned lane = threadIdx.x % LANES, warp = threadIdx.x / LANES;

    const unsigned tile = blockIdx.x;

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
    if (lane == 0) warp_counts[warp] = warp_count;
    __syncthreads();

    if (warp == 0) {
        const unsigned own = warp_sum(lane < blockDim.x / LANES ? warp_counts[lane] : 0);
        const unsigned before = kept_before(tile, own, status, count);
        if (lane == 0) tile_start = before;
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
