// expect: clean
// A thread takes four floats of the flat input. In shared memory each starts at another of its
// four, and cells that hold zero are not flushed.

__global__ void scatter_add(float *table, const unsigned *words, const float *gradients,
                            unsigned n) {
    __shared__ float hot[90 * 128];
    for (unsigned k = threadIdx.x; k < 90 * 128; k += blockDim.x) hot[k] = 0;
    __syncthreads();
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n * 32ULL; i += threads) {
        const unsigned word = words[i / 32], lane = i % 32;
        if (word < 90) {
            const float4 four = ((const float4 *)gradients)[i];
            const float parts[4] = {four.x, four.y, four.z, four.w};
            for (unsigned step = 0; step < 4; step++) {
                const unsigned k = (step + lane / 8) % 4;
                atomicAdd(&hot[word * 128 + 4 * lane + k], parts[k]);
            }
        } else {
#if __CUDA_ARCH__ >= 900
            atomicAdd((float4 *)table + word * 32 + lane, ((const float4 *)gradients)[i]);
#else
            for (unsigned k = lane; k < 128; k += 32)
                atomicAdd(&table[word * 128 + k], gradients[i / 32 * 128 + k]);
#endif
        }
    }
    __syncthreads();
    for (unsigned k = threadIdx.x; k < 90 * 128; k += blockDim.x)
        if (hot[k] != 0) atomicAdd(&table[k], hot[k]);
}
