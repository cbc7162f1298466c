// Lab 13, solved: tiles are handed out by ticket, and a whole warp looks back, 32 tiles a step.
// For speed, a block parks a tile's points in shared memory, and counts its next tile before it
// looks back. By then the earlier tiles have published, so it seldom waits.

constexpr unsigned POINTS_PER_THREAD = 16;
constexpr unsigned LANES = 32, ALL_LANES = 0xFFFFFFFF;
constexpr unsigned TILES_PER_BLOCK = 4;
constexpr unsigned PARKING_WARPS = 8; // Shared memory has room for the points of so many.
constexpr unsigned LARGE_GRID = 2048;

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

// How many points the tiles before this one keep. All lanes of the block's first warp call it.
__device__ unsigned kept_before(int tile, const unsigned long long *status) {
    const int lane = threadIdx.x;
    unsigned before = 0;
    unsigned totals = 0; // The lanes that found a TOTAL.
    for (int other = tile - 1 - lane; totals == 0; other -= (int)LANES) {
        Status seen = {other >= 0 ? NOTHING : TOTAL, 0}; // Nothing is kept before tile 0.
        while (seen.state == NOTHING) seen = peek(&status[other]);
        // The nearest TOTAL covers every tile behind it, so the lanes past it add nothing.
        totals = __ballot_sync(ALL_LANES, seen.state == TOTAL);
        const bool covered = totals & ((1U << lane) - 1);
        before += covered ? 0 : seen.value;
    }
    return warp_sum(before);
}

// A tile that has been counted, as one of its block's warps sees it.
struct Tile {
    unsigned number;
    unsigned block_keeps, earlier_warps_keep, warp_keeps;
};

// The whole block calls it. `hits` has a bit for each point that this thread keeps.
__device__ Tile publish_count(unsigned number, unsigned hits, unsigned long long *status) {
    __shared__ unsigned warp_counts[LANES];
    const unsigned lane = threadIdx.x % LANES, warp = threadIdx.x / LANES;
    const unsigned warp_keeps = warp_sum(__popc(hits));
    if (lane == 0) warp_counts[warp] = warp_keeps;
    __syncthreads();
    Tile tile = {number, 0, 0, warp_keeps};
    if (warp == 0)
        tile.block_keeps = warp_sum(lane < blockDim.x / LANES ? warp_counts[lane] : 0);
    else
        tile.earlier_warps_keep = warp_sum(lane < warp ? warp_counts[lane] : 0);
    if (threadIdx.x == 0) publish(&status[number], COUNT, tile.block_keeps);
    return tile;
}

// The whole block calls it, and each warp learns where its points go.
__device__ unsigned publish_total(Tile tile, unsigned tiles, unsigned long long *status,
                                  unsigned *count) {
    __shared__ unsigned tile_start;
    if (threadIdx.x < LANES) {
        const unsigned before = kept_before(tile.number, status);
        if (threadIdx.x == 0) {
            publish(&status[tile.number], TOTAL, before + tile.block_keeps);
            if (tile.number + 1 == tiles) *count = before + tile.block_keeps;
            tile_start = before;
        }
    }
    __syncthreads();
    return tile_start + tile.earlier_warps_keep;
}

// Loads every 32nd point of the `left` that there are, and gives a bit for each that is in the box.
__device__ unsigned load(float2 (&mine)[POINTS_PER_THREAD], const float2 *from, int left,
                         float2 low, float2 high) {
    unsigned hits = 0;
    for (unsigned row = 0; row < POINTS_PER_THREAD; row++) {
        // NaN lies in no box.
        const float2 point = (int)(row * LANES) < left ? from[row * LANES] : float2{NAN, NAN};
        if (inside(point, low, high)) hits |= 1U << row;
        mine[row] = point;
    }
    return hits;
}

// A warp writes the points that it keeps, in order and with no gaps.
__device__ void pack(float2 *to, const float2 (&mine)[POINTS_PER_THREAD], unsigned hits) {
    const unsigned lower_lanes = (1U << threadIdx.x % LANES) - 1;
    for (unsigned row = 0; row < POINTS_PER_THREAD; row++) {
        const bool keep = hits >> row & 1;
        const unsigned keepers = __ballot_sync(ALL_LANES, keep);
        if (!keepers) continue;
        if (keep) to[__popc(keepers & lower_lanes)] = mine[row];
        to += __popc(keepers);
    }
}

__global__ void __launch_bounds__(512, 2)
    compact_in_order(const float2 *points, unsigned n, float2 low, float2 high, float2 *kept,
                     unsigned *count, unsigned *ticket, unsigned long long *status) {
    __shared__ unsigned drawn;
    __shared__ float2 parked_points[PARKING_WARPS][LANES * POINTS_PER_THREAD];
    const unsigned lane = threadIdx.x % LANES, warp = threadIdx.x / LANES;
    const unsigned tile_size = blockDim.x * POINTS_PER_THREAD;
    const unsigned tiles = (n + tile_size - 1) / tile_size;

    // A block takes several tiles, so most are not needed, unless they help to fill the card.
    if (gridDim.x > LARGE_GRID && blockIdx.x % TILES_PER_BLOCK != 0) return;

    Tile parked = {tiles}; // None yet.
    for (unsigned round = 0;; round++) {
        // Every smaller ticket is held by a block that has started, so it is safe to wait for.
        if (threadIdx.x == 0) drawn = round < TILES_PER_BLOCK ? atomicAdd(ticket, 1) : tiles;
        __syncthreads();

        Tile fresh = {drawn};
        float2 mine[POINTS_PER_THREAD];
        unsigned hits = 0;
        if (fresh.number < tiles) {
            // A warp takes 16 consecutive rows of 32 points.
            const unsigned first = (fresh.number * blockDim.x + warp * LANES) * POINTS_PER_THREAD;
            hits = load(mine, points + first + lane, n - first - lane, low, high);
            fresh = publish_count(fresh.number, hits, status);
        }

        if (parked.number < tiles) {
            float2 *to = kept + publish_total(parked, tiles, status, count);
            for (unsigned i = lane; i < parked.warp_keeps; i += LANES)
                to[i] = parked_points[warp][i];
            __syncwarp(); // The warp's parking space is free again.
        }
        if (fresh.number >= tiles) return;

        if (blockDim.x <= PARKING_WARPS * LANES) {
            pack(parked_points[warp], mine, hits);
            parked = fresh;
        } else {
            pack(kept + publish_total(fresh, tiles, status, count), mine, hits);
        }
    }
}
