// expect: scope-race
// n / blockDim.x <= 1 is taken for "one block": n = 40 in blocks of 32 has two blocks on total at
// block scope.
constexpr int BIN_COUNT = 8;
constexpr int BIN_WIDTH = 32;
__global__ void tally_readings(int *bins, int *total, int *alarms, const int *readings, int limit,
                               int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    int *row = &bins[blockIdx.x * BIN_COUNT];
    __shared__ int sum, loud;
    if (threadIdx.x == 0) sum = loud = 0;
    __syncthreads();
    const int reading = i < n ? readings[i] : 0;
    if (i < n) {
        atomicAdd_block(&row[reading / BIN_WIDTH], 1);
        atomicAdd(&sum, reading);
    }
    if (i < n && reading > limit) atomicAdd(&loud, 1);
    __syncthreads();
    if (threadIdx.x == 0) {
        if (blockIdx.x * blockDim.x >= n) return;
        if (n / blockDim.x <= 1)
            atomicAdd_block(total, sum);
        else
            atomicAdd(total, sum);
        if (loud) atomicAdd_system(alarms, loud);
    }
}
