// Lab 07: warp aggregation. Read README.md, then run: ./lab check 07
//
// Contract
//   Copy the points inside the box from `low` to `high`, edges included, to kept[0], kept[1], ...
//   in any order, and count them in *count, which starts at 0.
//   - `kept` has room for n points. n may be 0.
//   - All coordinates are finite. `points` and `kept` are aligned to 16 bytes.
//   - A block has 32 to 1024 threads, in whole warps. For marks, there are 1 to 2,100 blocks, and n
//     is at most 300,000. On a card both go much further.
//   - README.md gives the rules on sharing the work and on atomics.

constexpr unsigned WARP_SIZE = 32;

__device__ bool is_inside(float2 point, float2 low, float2 high) {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y;
}

__global__ void keep_inside(float2 *kept, unsigned *count, const float2 *points, unsigned n,
                            float2 low, float2 high) {
    __shared__ volatile unsigned first_slot[32]; // One for each warp.
    const unsigned warp = threadIdx.x / WARP_SIZE;
    const unsigned lane = threadIdx.x % WARP_SIZE;
    const unsigned lower_lanes = (1U << lane) - 1;

    // TODO, step 1: points go missing. Vote and shuffle with the whole warp. About 8 lines change.
    // TODO, step 2: one global atomic for the block, not one for each warp. About 10 lines more.
    // TODO, step 3: let each thread take several points between two atomics. About 8 lines more.
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const float2 point = points[i];
        if (is_inside(point, low, high)) {
            const unsigned keepers = __activemask();
            if (lane == 0) first_slot[warp] = atomicAdd(count, __popc(keepers));
            kept[first_slot[warp] + __popc(keepers & lower_lanes)] = point;
        }
    }
}
