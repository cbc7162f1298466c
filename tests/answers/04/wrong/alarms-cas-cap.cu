// expect: wrong-answer
// A system-scope CAS on alarms gives up after 1000 refusals: 2,000 blocks or a busy CPU can refuse
// it that often.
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
        atomicAdd(total, sum);
        int guess = 0;
        for (int tries = 0; loud && tries < 1000; tries++) {
            const int seen = atomicCAS_system(alarms, guess, guess + loud);
            if (seen == guess) break;
            guess = seen;
        }
    }
}
