// expect: warp-mask
// Each __activemask() may give another answer, so the leader, the count and the ranks disagree.

constexpr unsigned WARP_SIZE = 32;

__device__ bool is_inside(float2 point, float2 low, float2 high) {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y;
}

__global__ void keep_inside(float2 *kept, unsigned *count, const float2 *points, unsigned n,
                            float2 low, float2 high) {
    __shared__ unsigned used, base;
    const unsigned lane = threadIdx.x % 32;
    for (unsigned tile = blockIdx.x * blockDim.x * 4; tile < n;
         tile += gridDim.x * blockDim.x * 4) {
        if (threadIdx.x == 0) used = 0;
        __syncthreads();
        float2 p[4];
        unsigned at[4];
        bool keep[4];
        for (unsigned k = 0; k < 4; k++) {
            const unsigned i = tile + k * blockDim.x + threadIdx.x;
            keep[k] = i < n && is_inside(p[k] = points[i], low, high);
            if (keep[k]) {
                const unsigned leader = __ffs(__activemask()) - 1, many = __popc(__activemask());
                unsigned first = 0;
                if (lane == leader) first = atomicAdd(&used, many);
                first = __shfl_sync(__activemask(), first, leader);
                at[k] = first + __popc(__activemask() & ((1u << lane) - 1));
            }
        }
        __syncthreads();
        if (threadIdx.x == 0) base = atomicAdd(count, used);
        __syncthreads();
        for (unsigned k = 0; k < 4; k++)
            if (keep[k]) kept[base + at[k]] = p[k];
    }
}
