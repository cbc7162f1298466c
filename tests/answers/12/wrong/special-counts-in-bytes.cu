// expect: wrong-answer
// Blocks count +inf, -inf and NaN in bytes of one word: 256 blocks that each hold +inf carry into
// the -inf byte.
enum { LANES = 32, BINS = 32, EXPONENTS_PER_BIN = 8, LOADS_IN_FLIGHT = 4 };

// What a block has added up so far, in shared memory.
struct Totals {
    unsigned long long bins[BINS];
    float special;
};

// Adds one value to the block's totals, or to `own`, a register of this thread.
__device__ void add_value(Totals *totals, float *own, float value) {
    const unsigned bits = __float_as_uint(value), raw = bits >> 23 & 255, e = max(raw, 1u);
    if (raw == 255) {
        *own += value;
        return;
    }
    long long amount = (long long)((bits & 0x7FFFFF) | (raw ? 0x800000 : 0)) << e % 8;
    if (bits >> 31) amount = -amount;
    atomicAdd(&totals->bins[e / 8], (unsigned long long)amount);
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
    if (own != 0) atomicAdd(&totals.special, own);
    __syncthreads();

    if (threadIdx.x < BINS && totals.bins[threadIdx.x])
        atomicAdd(&workspace[threadIdx.x], totals.bins[threadIdx.x]);
    if (threadIdx.x == 0 && totals.special != 0)
        atomicAdd(workspace + BINS, isnan(totals.special) ? 1ull << 16
                                    : totals.special < 0  ? 1ull << 8
                                                          : 1ull);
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
    const unsigned long long c = workspace[BINS];
    const bool up = c & 255, down = c >> 8 & 255;
    *sum = c >> 16 || (up && down) ? NAN : up ? INFINITY : down ? -INFINITY : round_bins(workspace);
}
