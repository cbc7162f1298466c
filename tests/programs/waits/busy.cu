// Runs until it is interrupted. With an argument, its first launch has a race.
__global__ void count(unsigned *total) {
    *total += 1; // fault
}

__global__ void churn(unsigned *total) {
    atomicAdd(total, blockIdx.x);
}

int main(int words, char **) {
    unsigned *total = nullptr;
    cudaMalloc(&total, sizeof *total);
    cudaMemset(total, 0, sizeof *total);
    count<<<1, words>>>(total);
    for (unsigned blocks = 50000; blocks < 60000; blocks++) churn<<<blocks, 256>>>(total);
    return cudaDeviceSynchronize() != cudaSuccess;
}
