// Loops that no proof reaches: the first depends on a cell that keeps changing, and the second,
// which an argument chooses, on the clock.
__global__ void miss(unsigned *total) {
    while (atomicAdd(total, 2) != 7) continue; // misses
}

__global__ void await(unsigned *flag) {
    const long long start = clock64();
    while (!atomicAdd(flag, 0) && clock64() >= start) continue; // fault
}

int main(int words, char **) {
    unsigned *cell = nullptr;
    cudaMalloc(&cell, sizeof *cell);
    cudaMemset(cell, 0, sizeof *cell);
    (words == 1 ? miss : await)<<<1, 1>>>(cell);
    return cudaDeviceSynchronize() != cudaSuccess;
}
