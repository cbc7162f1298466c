// expect: wrong-answer
// fails: last-place
// Amounts reach 2^39, so a bin overflows past 2^24 values; the contract allows 2^31.

enum { LANES = 32, BINS = 16, EXPONENTS_PER_BIN = 16, LOADS_IN_FLIGHT = 4 };

// What a block has added up so far, in shared memory.
struct Totals {
    unsigned long long bins[BINS];
};

// Adds one value to the block's totals, or to `own`, a register of this thread.
__device__ void add_value(Totals *totals, float *own, float value) {
    unsigned bits = __float_as_uint(value), e = bits >> 23 & 255;
    if (e == 255) {
        *own += value;
        return;
    }
    long long m = (bits & 0x7fffff) | (e ? 0x800000 : 0);
    e = max(e, 1u);
    m <<= e % 16;
    atomicAdd(&totals->bins[e / 16], (unsigned long long)(bits >> 31 ? -m : m));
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
    if (own != 0) atomicAdd((float *)&workspace[BINS], own);
    __syncthreads();

    if (threadIdx.x < BINS) atomicAdd(&workspace[threadIdx.x], totals.bins[threadIdx.x]);
}

// The float for BINS signed totals, of which bins[b] counts units of 2^(8b - 150). It is one of the
// two floats nearest to their exact sum. It needs no change.
__device__ float round_bins(const unsigned long long *bins) {
    // Carry upward first, so that bins of opposite sign cancel before anything is rounded.
    int digits[BINS];
    long long carry = 0;
    for (int bin = 0; bin < BINS; bin++) {
        carry += (long long)bins[bin];
        digits[bin] = (int)(carry & 65535);
        carry >>= EXPONENTS_PER_BIN;
    }
    double total = (double)carry;
    for (int bin = BINS - 1; bin >= 0; bin--) total = total * 65536 + digits[bin];
    return (float)(total * 0x1p-150);
}

__global__ void finish(const unsigned long long *workspace, float *sum) {
    const float odd = *(const float *)&workspace[BINS];
    *sum = odd != 0 ? odd : round_bins(workspace);
}
