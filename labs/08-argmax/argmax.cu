// Lab 08: argmax. Read README.md, then run: ./lab check 08
//
// Contract
//   find_max searches `values`, and leaves what it found in *best, in any form that you like.
//   Then unpack_max, run by one thread, turns *best into the largest value and its index.
//   - *best starts at 0. n may be 0. `values` is aligned to 16 bytes.
//   - Among equal values the lowest index wins. -0 equals +0, and either may be reported.
//   - Skip NaNs. If that leaves nothing, the index is 0xFFFFFFFF and the value does not matter.
//   - A block has 32 to 1024 threads, in whole warps. For marks, there are 1 to 2,100 blocks, and n
//     is at most 2,200,000. On a card both go much further.
//   - README.md gives the rules on sharing the work and on atomics.

__global__ void find_max(unsigned long long *best, const float *values, unsigned n) {
    int *best_bits = reinterpret_cast<int *>(best);
    int *best_index = best_bits + 1;

    // TODO, step 1: negative values never win. About 8 lines.
    // TODO, step 2: the index may belong to another value. About 6 lines change.
    // TODO, step 3: NaN and -0. About 2 lines.
    // TODO, step 4: one global atomic for each block. About 8 lines more.
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const int bits = __float_as_int(values[i]);
        if (atomicMax(best_bits, bits) < bits) atomicExch(best_index, (int)i);
    }
}

__global__ void unpack_max(float *value, unsigned *index, const unsigned long long *best) {
    const int *halves = reinterpret_cast<const int *>(best);
    *value = __int_as_float(halves[0]);
    *index = halves[1];
}
