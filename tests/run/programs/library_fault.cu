// Gives CUB less room than it is told that it has.
#include <cub/block/block_load.cuh>

__global__ void load(const int *values, int *sums) {
    int mine[2];
    cub::LoadDirectBlocked(threadIdx.x, values, mine); // [call]
    sums[threadIdx.x] = mine[0] + mine[1];
}

int main() {
    int *values, *sums;
    cudaMalloc(&values, 32 * sizeof(int));
    cudaMalloc(&sums, 32 * sizeof(int));
    cudaMemset(values, 0, 32 * sizeof(int));
    load<<<1, 32>>>(values, sums);
    return cudaDeviceSynchronize();
}
