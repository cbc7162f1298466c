// The starter: a thread takes a whole row.

constexpr unsigned WIDTH = 128;

__global__ void scatter_add(float *table, const unsigned *words, const float *gradients,
                            unsigned n) {
    const unsigned threads = gridDim.x * blockDim.x;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
        float *row = &table[words[i] * WIDTH];
        for (unsigned k = 0; k < WIDTH; k++) atomicAdd(&row[k], gradients[i * WIDTH + k]);
    }
}
