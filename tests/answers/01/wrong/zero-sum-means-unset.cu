// expect: hang
// Warp sums are published with 0 as "not yet": hangs when a warp's steps cancel (+1, -1, ...) with
// rounds > 0.
__global__ void count_in_block(int *totals, const int *steps, int rounds) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    __shared__ int part[32], ready[32];
    if (rounds == 0) {
        totals[i] = 0;
        return;
    }
    const int warps = (blockDim.x + 31) / 32, t = threadIdx.x;
    if (t < warps) part[t] = ready[t] = 0;
    __syncthreads();
    atomicAdd(&part[t / 32], steps[i] * rounds);
    __syncthreads();
    __shared__ int count;
    if (t % 32 == 0) atomicExch(&ready[t / 32], part[t / 32]);
    if (t == 0) {
        int sum = 0;
        for (int w = 0; w < warps; w++) {
            int v;
            while ((v = atomicAdd(&ready[w], 0)) == 0) __nanosleep(20);
            sum += v;
        }
        count = sum;
    }
    __syncthreads();
    totals[i] = count;
}
