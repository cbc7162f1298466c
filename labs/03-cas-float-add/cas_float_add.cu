// Lab 03: float add from compare-and-swap. Read README.md, then run: ./lab check 03
//
// Contract
//   For each i below n, add values[i] to *sum, and set before[i] to what *sum held just before.
//   - The old values must form one chain: in some order, each is the one before plus its value.
//   - Change *sum with atomicCAS only: no store or exchange, and no floating-point atomicAdd on any
//     memory. A plain read of *sum is fine as the guess of a CAS.
//   - NaN, the infinities and -0 must add as they do with `+`. Any NaN is as good as another.
//   - n is at most 70,000. The launch has at least n threads, in blocks of any size.
//   - A thread may lose its CAS to every other. It must never give up, nor wait for another block.
//     Make no atomics on any other global memory.
//   - Share the work: no thread reads `values` more than 32 times, and in a large launch no block
//     makes more than half of the reads.

// Adds `value` to *address in one indivisible step, and returns what was there before.
__device__ float add_float(float *address, float value) {
    unsigned *word = (unsigned *)address;
    // TODO: additions go missing, and the wrong value is returned. The fix is about seven lines.
    const unsigned guess = *word;
    const float sum = __uint_as_float(guess) + value;
    atomicCAS(word, guess, __float_as_uint(sum));
    return sum;
}

__device__ double add_double(double *address, double value) {
    unsigned long long *word = (unsigned long long *)address;
    // TODO: the same, in 64 bits.
    const unsigned long long guess = *word;
    const double sum = __longlong_as_double(guess) + value;
    atomicCAS(word, guess, __double_as_longlong(sum));
    return sum;
}

__global__ void add_floats(float *sum, float *before, const float *values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) before[i] = add_float(sum, values[i]);
}

__global__ void add_doubles(double *sum, double *before, const double *values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) before[i] = add_double(sum, values[i]);
}
