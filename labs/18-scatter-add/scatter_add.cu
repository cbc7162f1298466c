// Lab 18: scatter-add. Read README.md, then run: ./lab check 18
//
// Contract
//   `gradients` has n rows of WIDTH floats. For each i, add row i to row words[i] of `table`.
//   - `table` already holds values, and has at least 256 rows. n may be 0. Floats may be tiny.
//   - The grader goes up to 5,000 rows and n = 2,500. The benchmark has 50,000 rows and n = 2^21.
//   - Words are numbered by how common they are, the commonest first. Any may repeat, or be absent.
//   - `table` and `gradients` are aligned to 512 bytes.
//   - Any number of blocks, of 32 to 1024 threads, a multiple of 32.
//   - The file must be right when built for sm_75, and when built for sm_90.

constexpr unsigned WIDTH = 128;

// TODO: the sums are right. Make it fast.
__global__ void scatter_add(float *table, const unsigned *words, const float *gradients,
                            unsigned n) {
    const unsigned threads = gridDim.x * blockDim.x;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
        float *row = &table[words[i] * WIDTH];
        for (unsigned k = 0; k < WIDTH; k++) atomicAdd(&row[k], gradients[i * WIDTH + k]);
    }
}
