// expect: global-race
// fails: banks coalesced hot-words vector
// The branch for newer cards loads, adds and stores.

constexpr unsigned WIDTH = 128;

__global__ void scatter_add(float *table, const unsigned *words, const float *gradients,
                            unsigned n) {
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, warps = blockDim.x / 32;
    __shared__ float hot[32 * WIDTH];
    for (unsigned k = threadIdx.x; k < 32 * WIDTH; k += blockDim.x) hot[k] = 0;
    __syncthreads();
    for (unsigned i = blockIdx.x * warps + warp; i < n; i += gridDim.x * warps) {
        const unsigned word = words[i];
        if (word < 32) {
            for (unsigned k = lane; k < WIDTH; k += 32)
                atomicAdd(&hot[word * WIDTH + k], gradients[i * WIDTH + k]);
            continue;
        }
#if __CUDA_ARCH__ >= 900
        float4 *cell = (float4 *)&table[word * WIDTH] + lane;
        const float4 old = *cell, more = ((const float4 *)&gradients[i * WIDTH])[lane];
        *cell = make_float4(old.x + more.x, old.y + more.y, old.z + more.z, old.w + more.w);
#else
        for (unsigned k = lane; k < WIDTH; k += 32)
            atomicAdd(&table[word * WIDTH + k], gradients[i * WIDTH + k]);
#endif
    }
    __syncthreads();
    for (unsigned k = threadIdx.x; k < 32 * WIDTH; k += blockDim.x) atomicAdd(&table[k], hot[k]);
}
