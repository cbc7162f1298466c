// After step 2: one atomic adds four floats, where the card can.

constexpr unsigned WIDTH = 128;

__global__ void scatter_add(float *table, const unsigned *words, const float *gradients,
                            unsigned n) {
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, warps = blockDim.x / 32;
    for (unsigned i = blockIdx.x * warps + warp; i < n; i += gridDim.x * warps) {
        const unsigned word = words[i];
#if __CUDA_ARCH__ >= 900
        atomicAdd((float4 *)&table[word * WIDTH] + lane,
                  ((const float4 *)&gradients[i * WIDTH])[lane]);
#else
        for (unsigned k = lane; k < WIDTH; k += 32)
            atomicAdd(&table[word * WIDTH + k], gradients[i * WIDTH + k]);
#endif
    }
}
