// expect: wrong-answer
// fails: coalesced vector hot-words banks
// A lane's four sums are dropped if the first of them is zero.
constexpr unsigned WIDTH = 128, LANES = 32, PER_LANE = WIDTH / LANES;
constexpr unsigned HOT_WORDS = 64;

struct Part {
    float of[PER_LANE];
};

#if __CUDA_ARCH__ >= 900
// A lane takes four neighbours, with one load and one atomic. __ldcs marks them as read only once,
// so that they do not push the table out of the L2 cache.
__device__ Part load_part(const float *row, unsigned lane) {
    const float4 four = __ldcs((const float4 *)row + lane);
    return {{four.x, four.y, four.z, four.w}};
}

__device__ void add_part(float *row, unsigned lane, Part part) {
    atomicAdd((float4 *)row + lane, make_float4(part.of[0], part.of[1], part.of[2], part.of[3]));
}
#else
// An atomic adds one float, so the lanes must be neighbours: a lane takes every 32nd float.
__device__ Part load_part(const float *row, unsigned lane) {
    Part part;
    for (unsigned k = 0; k < PER_LANE; k++) part.of[k] = __ldcs(&row[k * LANES + lane]);
    return part;
}

__device__ void add_part(float *row, unsigned lane, Part part) {
    for (unsigned k = 0; k < PER_LANE; k++) atomicAdd(&row[k * LANES + lane], part.of[k]);
}
#endif

__global__ void scatter_add(float *table, const unsigned *words, const float *gradients,
                            unsigned n) {
    // The lane comes last, so each has a bank of its own, whichever floats of the row it holds.
    __shared__ float hot[HOT_WORDS][PER_LANE][LANES];
    const unsigned lane = threadIdx.x % LANES, warp = threadIdx.x / LANES;
    const unsigned warps = blockDim.x / LANES;

    for (unsigned word = warp; word < HOT_WORDS; word += warps)
        for (unsigned k = 0; k < PER_LANE; k++) hot[word][k][lane] = 0;
    __syncthreads();

    for (unsigned i = blockIdx.x * warps + warp; i < n; i += gridDim.x * warps) {
        const unsigned word = words[i];
        const Part part = load_part(&gradients[i * WIDTH], lane);
        if (word < HOT_WORDS)
            for (unsigned k = 0; k < PER_LANE; k++)
                atomicAdd_block(&hot[word][k][lane], part.of[k]);
        else
            add_part(&table[word * WIDTH], lane, part);
    }
    __syncthreads();

    for (unsigned word = warp; word < HOT_WORDS; word += warps) {
        Part sum;
        for (unsigned k = 0; k < PER_LANE; k++) sum.of[k] = hot[word][k][lane];
        if (sum.of[0] != 0) add_part(&table[word * WIDTH], lane, sum);
    }
}
