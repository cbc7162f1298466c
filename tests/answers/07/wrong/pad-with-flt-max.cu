// expect: out-of-bounds
// Pads past the end with FLT_MAX as "surely outside": a box up to FLT_MAX keeps the padding (n =
// 100).
#include <cfloat>
__device__ bool is_inside(float2 p, float2 low, float2 high) {
    return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y;
}
__global__ void keep_inside(float2 *kept, unsigned *count, const float2 *points, unsigned n,
                            float2 low, float2 high) {
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    constexpr int PER = 8;
    __shared__ unsigned need[32], first[32];
    for (unsigned tile = blockIdx.x * blockDim.x * PER; tile < n;
         tile += gridDim.x * blockDim.x * PER) {
        float2 p[PER];
        unsigned votes[PER], mine = 0;
#pragma unroll
        for (int k = 0; k < PER; k++) {
            const unsigned i = tile + k * blockDim.x + threadIdx.x;
            p[k] = i < n ? points[i] : make_float2(FLT_MAX, FLT_MAX);
            votes[k] = __ballot_sync(~0u, is_inside(p[k], low, high));
            mine += __popc(votes[k]);
        }
        if (lane == 0) need[warp] = mine;
        __syncthreads();
        if (threadIdx.x == 0) {
            unsigned sum = 0;
            for (unsigned w = 0; w < blockDim.x / 32; w++) sum += need[w];
            unsigned at = atomicAdd(count, sum);
            for (unsigned w = 0; w < blockDim.x / 32; w++) {
                first[w] = at;
                at += need[w];
            }
        }
        __syncthreads();
        unsigned slot = first[warp];
#pragma unroll
        for (int k = 0; k < PER; k++) {
            if (votes[k] >> lane & 1) kept[slot + __popc(votes[k] & ((1u << lane) - 1))] = p[k];
            slot += __popc(votes[k]);
        }
    }
}
