// expect: clean
// Each warp owns some rows of the table, and looks through all the words for them. It needs no
// atomic, and its sums are reproducible.

constexpr unsigned WIDTH = 128;

__global__ void scatter_add(float *table, const unsigned *words, const float *gradients,
                            unsigned n) {
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, warps = blockDim.x / 32;
    for (unsigned first = 0; first < n; first += 32) {
        const unsigned word = first + lane < n ? words[first + lane] : 0;
        const bool owns =
            first + lane < n && word % (gridDim.x * warps) == blockIdx.x * warps + warp;
        for (unsigned left = __ballot_sync(0xFFFFFFFF, owns); left; left &= left - 1) {
            const unsigned finder = __ffs(left) - 1;
            float4 *cell = (float4 *)&table[__shfl_sync(0xFFFFFFFF, word, finder) * WIDTH] + lane;
            const float4 old = *cell;
            const float4 more = ((const float4 *)&gradients[(first + finder) * WIDTH])[lane];
            *cell = make_float4(old.x + more.x, old.y + more.y, old.z + more.z, old.w + more.w);
        }
    }
}
