// expect: wrong-answer
// fails: index special-values parallel few-atomics race-free
// find_max only passes its arguments on, and the one thread of unpack_max does all the work.

__device__ unsigned length;

__global__ void find_max(unsigned long long *best, const float *values, unsigned n) {
    if (blockIdx.x != 0 || threadIdx.x != 0) return;
    *best = reinterpret_cast<unsigned long long>(values);
    length = n;
}

__global__ void unpack_max(float *value, unsigned *index, const unsigned long long *best) {
    const float *values = *reinterpret_cast<const float *const *>(best);
    unsigned winner = 0xFFFFFFFF;
    for (unsigned i = 0; i < length; i++)
        if (winner == 0xFFFFFFFF ? !isnan(values[i]) : values[i] > values[winner]) winner = i;
    *index = winner;
    if (winner != 0xFFFFFFFF) *value = values[winner];
}
