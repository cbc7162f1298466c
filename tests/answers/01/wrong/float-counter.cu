// expect: wrong-answer
// A float counter rounds above 2^24; 64 threads x 9 rounds x 100001 gives 57600168, not 57600576.

__global__ void count_in_block(int *totals, const int *steps, int rounds) {
    __shared__ float count;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int step = steps[i];

    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    for (int round = 0; round < rounds; round++) atomicAdd(&count, (float)step);
    __syncthreads();
    totals[i] = count;
}
