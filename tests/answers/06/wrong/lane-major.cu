// expect: wrong-answer
// fails: per-lane wide-loads
// A copy for each lane, laid out so that the bin chooses the bank and the lane does not.

__global__ void histogram(unsigned *bins, const signed char *bytes, unsigned n) {
    __shared__ unsigned counts[32][256];
    for (unsigned k = threadIdx.x; k < 32 * 256; k += blockDim.x) counts[k / 256][k % 256] = 0;
    __syncthreads();
    unsigned *mine = counts[threadIdx.x % 32];
    const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned words = (size_t)bytes % 16 == 0 ? n / 16 : 0;
    for (unsigned i = id; i < words; i += gridDim.x * blockDim.x) {
        const uint4 word = reinterpret_cast<const uint4 *>(bytes)[i];
        const unsigned char *own = reinterpret_cast<const unsigned char *>(&word);
        for (unsigned k = 0; k < 16; k++) atomicAdd(&mine[own[k]], 1);
    }
    for (unsigned i = 16 * words + id; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&mine[bytes[i] & 0xFF], 1);
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < 256; bin += blockDim.x) {
        unsigned total = 0;
        for (const auto &copy : counts) total += copy[bin];
        atomicAdd(&bins[bin], total);
    }
}
