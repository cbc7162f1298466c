// After step 1: a warp takes a row.

constexpr unsigned WIDTH = 128;

__global__ void scatter_add(float *table, const unsigned *words, const float *gradients,
                            unsigned n) {
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, warps = blockDim.x / 32;
    for (unsigned i = blockIdx.x * warps + warp; i < n; i += gridDim.x * warps) {
        const unsigned word = words[i];
        for (unsigned k = lane; k < WIDTH; k += 32)
            atomicAdd(&table[word * WIDTH + k], gradients[i * WIDTH + k]);
    }
}
