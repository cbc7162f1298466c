// expect: global-race
// Registered memory that shares its pages with other things. Each marked line must be named.
#include <stdlib.h>

#include "expect.h"

enum { N = 64, BYTES = N * sizeof(int) };

__global__ void fill(int *values) {
    values[threadIdx.x] = 1;
}

int main() {
    int on_stack[N] = {}, *on_heap = (int *)calloc(N, sizeof(int)), *device, *mapped;
    OK(cudaMalloc(&device, BYTES));
    OK(cudaHostRegister(on_stack, BYTES, 0));
    OK(cudaHostRegister(on_heap, BYTES, cudaHostRegisterMapped));
    OK(cudaMemcpyAsync(device, on_stack, BYTES, cudaMemcpyHostToDevice));
    on_stack[N - 1] = 2; // fault: global-race
    finish_kernels();

    OK(cudaHostGetDevicePointer(&mapped, on_heap, 0));
    fill<<<1, N>>>(mapped);
    EXPECT(on_heap[3] == 1); // fault: global-race
    return verdict();
}
