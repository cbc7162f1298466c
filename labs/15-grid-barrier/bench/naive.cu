// No barrier: each round is a launch of its own.

__global__ void one_round(const unsigned *from, unsigned *to, unsigned n) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const unsigned left = i == 0 ? n - 1 : i - 1, right = i == n - 1 ? 0 : i + 1;
        to[i] = (from[left] + 2 * from[i] + from[right]) / 4;
    }
}
