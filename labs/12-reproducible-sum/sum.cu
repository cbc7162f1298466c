// Lab 12: a reproducible sum. Read README.md, then run: ./lab check 12
//
// Contract
//   `accumulate` runs, then `finish` runs with one thread and sets *sum to the sum of the n values.
//   - The same values give the same bits, in any order and with any launch.
//   - The result is the exact sum, or one of the two floats on either side of it. With infinities
//     or NaN among the values, it is their sum.
//   - n is below 2^31, and may be 0. `values` is aligned to 16 bytes.
//   - `workspace` has 512 words, all zero at the start. Use them as you like.
//   - There is at least one block for every 2,200,000 values. Each has 32 to 1024 threads, a
//     multiple of 32.
//   - Share the work, and make at most one global atomic for every eight values.
//
// TODO: make the kernels keep this contract.

enum { LANES = 32, BINS = 32, EXPONENTS_PER_BIN = 8, LOADS_IN_FLIGHT = 4 };

// What a block has added up so far, in shared memory.
struct Totals {
    float sum;
};

// Adds one value to the block's totals, or to `own`, a register of this thread.
__device__ void add_value(Totals *totals, float *own, float value) {
    *own += value;
}

// Calls add_value() for each of this thread's values, with wide loads. It needs no change.
__device__ void add_share(Totals *totals, float *own, const float *values, unsigned n) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned threads = gridDim.x * blockDim.x;
    const float4 *quads = (const float4 *)values;
    for (unsigned first = thread; first < n / 4; first += LOADS_IN_FLIGHT * threads) {
        float4 loaded[LOADS_IN_FLIGHT];
        for (unsigned k = 0; k < LOADS_IN_FLIGHT; k++)
            if (first + k * threads < n / 4) loaded[k] = quads[first + k * threads];
        for (unsigned k = 0; k < LOADS_IN_FLIGHT && first + k * threads < n / 4; k++) {
            add_value(totals, own, loaded[k].x);
            add_value(totals, own, loaded[k].y);
            add_value(totals, own, loaded[k].z);
            add_value(totals, own, loaded[k].w);
        }
    }
    if (thread < n % 4) add_value(totals, own, values[n / 4 * 4 + thread]);
}

__global__ void accumulate(const float *values, unsigned n, unsigned long long *workspace) {
    __shared__ Totals totals;
    unsigned *words = (unsigned *)&totals;
    for (unsigned i = threadIdx.x; i < sizeof totals / 4; i += blockDim.x) words[i] = 0;
    __syncthreads();

    float own = 0;
    add_share(&totals, &own, values, n);
    atomicAdd(&totals.sum, own);
    __syncthreads();

    if (threadIdx.x == 0) atomicAdd((float *)workspace, totals.sum);
}

// The float for BINS signed totals, of which bins[b] counts units of 2^(8b - 150). It is one of the
// two floats nearest to their exact sum. It needs no change.
__device__ float round_bins(const unsigned long long *bins) {
    // Carry upward first, so that bins of opposite sign cancel before anything is rounded.
    int digits[BINS];
    long long carry = 0;
    for (int bin = 0; bin < BINS; bin++) {
        carry += (long long)bins[bin];
        digits[bin] = (int)(carry & 255);
        carry >>= EXPONENTS_PER_BIN;
    }
    double total = (double)carry;
    for (int bin = BINS - 1; bin >= 0; bin--) total = total * 256 + digits[bin];
    return (float)(total * 0x1p-150);
}

__global__ void finish(const unsigned long long *workspace, float *sum) {
    *sum = *(const float *)workspace;
}
