// expect: wrong-answer
// The tree over warp sums halves (w + 1) / 2 once and then rounds down: 5 or 6 warps (160 threads)
// lose a sum.
__global__ void count_in_block(int *totals, const int *steps, int rounds) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    __shared__ int part[32];
    const int warps = (blockDim.x + 31) / 32, t = threadIdx.x;
    if (t < warps) part[t] = 0;
    __syncthreads();
    atomicAdd(&part[t / 32], steps[i] * rounds);
    __syncthreads();
    for (int s = (warps + 1) / 2; s > 0; s /= 2) {
        if (t < s && t + s < warps) part[t] += part[t + s];
        __syncthreads();
    }
    totals[i] = part[0];
}
