// expect: uninitialized
// Undefined values on their way through the host's memory. Each marked line must be named.
#include "expect.h"

enum { N = 64, BYTES = N * sizeof(int) };

__global__ void choose(int *to, const int *from) {
    if (from[threadIdx.x] > 0) to[threadIdx.x] = 1; // fault: uninitialized
}

__global__ void twice(int *to, const int *from) {
    to[threadIdx.x] = 2 * from[threadIdx.x]; // fault: uninitialized
}

__global__ void fill_half(int *to) {
    if (threadIdx.x < N / 2) to[threadIdx.x] = 1;
}

int main() {
    int *half_set, *never_set, *device, *pinned, *half_filled;
    cudaMallocHost(&half_set, BYTES);
    for (int i = 0; i < N / 2; i++) half_set[i] = i;
    choose<<<1, N>>>(managed<int>(N), half_set);

    cudaMalloc(&never_set, BYTES);
    cudaMalloc(&device, BYTES);
    cudaMallocHost(&pinned, BYTES);
    twice<<<1, N>>>(device, never_set);
    cudaMemcpy(pinned, device, BYTES, cudaMemcpyDeviceToHost);
    printf("%d\n", pinned[3]); // fault: uninitialized

    cudaMallocManaged(&half_filled, BYTES);
    fill_half<<<1, N>>>(half_filled);
    finish_kernels();
    int sum = 0;
    for (int i = 0; i < N; i++) sum += half_filled[i]; // fault: uninitialized
    printf("%d\n", sum);
}
