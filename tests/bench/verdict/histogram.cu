// A 256-bin histogram of 1 MiB in shared memory. Its argument is how many launches to make, each on
// fresh input.
#include <stdlib.h>

enum { N = 1 << 20, BINS = 256 };

__global__ void histogram(const unsigned char *bytes, unsigned *bins, int n) {
    __shared__ unsigned counts[BINS];
    counts[threadIdx.x] = 0;
    __syncthreads();
    const int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        atomicAdd(&counts[bytes[i]], 1U);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

int main(int, char **words) {
    static unsigned numbers[N / 4];
    unsigned bins[BINS], *d_bins, total = 0, state = 1;
    unsigned char *d_bytes;
    cudaMalloc(&d_bytes, N);
    cudaMalloc(&d_bins, sizeof bins);
    for (int launch = 0; launch < strtol(words[1], NULL, 10); launch++) {
        for (unsigned &number : numbers)
            number = (state = state * 1664525 + 1013904223) ^ state >> 16;
        cudaMemcpy(d_bytes, numbers, N, cudaMemcpyHostToDevice);
        cudaMemset(d_bins, 0, sizeof bins);
        histogram<<<256, BINS>>>(d_bytes, d_bins, N);
    }
    cudaMemcpy(bins, d_bins, sizeof bins, cudaMemcpyDeviceToHost);
    for (unsigned count : bins) total += count;
    return total != N;
}
