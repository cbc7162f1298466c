// expect: wrong-answer
// fails: vector
// Newer cards get the code of older ones.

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
        for (unsigned k = lane; k < WIDTH; k += 32)
            atomicAdd(&table[word * WIDTH + k], gradients[i * WIDTH + k]);
    }
    __syncthreads();
    for (unsigned k = threadIdx.x; k < 32 * WIDTH; k += blockDim.x) atomicAdd(&table[k], hot[k]);
}
