// expect: out-of-bounds
// The shared staging list is flushed only at the end; n = 5000, <<<1,128>>>, all inside, overruns
// it.

constexpr unsigned WARP_SIZE = 32;

__device__ bool is_inside(float2 point, float2 low, float2 high) {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y;
}

__global__ void keep_inside(float2 *kept, unsigned *count, const float2 *points, unsigned n,
                            float2 low, float2 high) {
    __shared__ float2 stage[4096];
    __shared__ unsigned used, base;
    const unsigned lane = threadIdx.x % 32;
    if (threadIdx.x == 0) used = 0;
    __syncthreads();
    for (unsigned tile = blockIdx.x * blockDim.x; tile < n; tile += gridDim.x * blockDim.x) {
        const unsigned i = tile + threadIdx.x;
        float2 p = i < n ? points[i] : float2{0, 0};
        const bool keep = i < n && is_inside(p, low, high);
        const unsigned b = __ballot_sync(~0u, keep);
        unsigned first = 0;
        if (lane == 0) first = atomicAdd(&used, __popc(b));
        first = __shfl_sync(~0u, first, 0);
        if (keep) stage[first + __popc(b & ((1u << lane) - 1))] = p;
    }
    __syncthreads();
    if (threadIdx.x == 0) base = atomicAdd(count, used);
    __syncthreads();
    for (unsigned k = threadIdx.x; k < used; k += blockDim.x) kept[base + k] = stage[k];
}
