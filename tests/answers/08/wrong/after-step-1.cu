// expect: wrong-answer
// fails: index special-values few-atomics race-free
// The starter with its map mended. It gets ties wrong too, but the report must show the two
// atomics.

__device__ unsigned to_ordered(float value) {
    const unsigned bits = __float_as_uint(value);
    return bits >> 31 ? ~bits : bits | 0x80000000;
}

__device__ float from_ordered(unsigned ordered) {
    return __uint_as_float(ordered >> 31 ? ordered & 0x7FFFFFFF : ~ordered);
}

__global__ void find_max(unsigned long long *best, const float *values, unsigned n) {
    unsigned *best_ordered = reinterpret_cast<unsigned *>(best);
    unsigned *best_index = best_ordered + 1;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const unsigned ordered = to_ordered(values[i]);
        const unsigned record = atomicMax(best_ordered, ordered); // fault
        if (record < ordered) atomicExch(best_index, i);
    }
}

__global__ void unpack_max(float *value, unsigned *index, const unsigned long long *best) {
    const unsigned *halves = reinterpret_cast<const unsigned *>(best);
    *value = from_ordered(halves[0]);
    *index = halves[1];
}
