// Lab 06: the histogram. Read README.md, then run: ./lab check 06
//
// Contract
//   For each i below n, add 1 to the bin of bytes[i]: its eight bits, read as a number from 0 to
//   255.
//   - There are 256 bins. They need not start at zero.
//   - n may be 0. `bytes` may have any alignment. Read nothing outside it.
//   - A block has 32 to 1024 threads, in whole warps. For marks, there are 1 to 2,100 blocks, and n
//     is at most 2,200,000. On a card both go much further.
//   - README.md gives the rules on sharing the work, on atomics and on loads.

__global__ void histogram(unsigned *bins, const signed char *bytes, unsigned n) {
    const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned stride = gridDim.x * blockDim.x;
    // TODO, step 1: bytes that are not ASCII go missing. The fix is one cast.
    // TODO, step 2: count in shared memory, and add to `bins` once a block. About 8 lines.
    // TODO, step 3: load 16 bytes at a time, if the input is aligned. About 10 lines.
    // TODO, step 4: do so at any alignment. About 4 lines.
    // TODO, step 5: keep a warp's lanes out of each other's banks. About 5 lines.
    for (unsigned i = id; i < n; i += stride) atomicAdd(&bins[bytes[i]], 1);
}
