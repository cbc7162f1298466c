// expect: clean
// needs: sm_80
// __reduce_add_sync needs compute capability 8.0, so the answer is checked for that.

__global__ void count_in_block(int *totals, const int *steps, int rounds) {
    __shared__ int count;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int step = steps[i];

    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    const unsigned live = min(32u, blockDim.x - (threadIdx.x & ~31u)),
                   mask = live == 32 ? ~0u : (1u << live) - 1;
    const int s = __reduce_add_sync(mask, step * rounds);
    if (threadIdx.x % 32 == 0) atomicAdd(&count, s);
    __syncthreads();
    totals[i] = count;
}
