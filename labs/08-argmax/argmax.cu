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

// TODO, step 1: a larger value must give a larger result, whatever its sign.
__device__ unsigned to_ordered(float value) {
    return __float_as_uint(value);
}

// Undoes to_ordered().
__device__ float from_ordered(unsigned ordered) {
    return __uint_as_float(ordered);
}

// TODO, step 2: the index may belong to another value.
// TODO, steps 3 to 5: ties, values that are not ordinary, and too many global atomics.
__global__ void find_max(unsigned long long *best, const float *values, unsigned n) {
    unsigned *best_ordered = reinterpret_cast<unsigned *>(best);
    unsigned *best_index = best_ordered + 1;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const unsigned ordered = to_ordered(values[i]);
        const unsigned record = atomicMax(best_ordered, ordered);
        if (record < ordered) atomicExch(best_index, i);
    }
}

__global__ void unpack_max(float *value, unsigned *index, const unsigned long long *best) {
    const unsigned *halves = reinterpret_cast<const unsigned *>(best);
    *value = from_ordered(halves[0]);
    *index = halves[1];
}
