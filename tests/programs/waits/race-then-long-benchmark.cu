// expect: shared-race
// The first of 20,000 launches shows the race, and the run must end soon after.
#include <cstdio>

constexpr int width = 256, blocks = 256, repeats = 20000;

__global__ void rotate(int *out) {
    __shared__ int ring[width];
    ring[threadIdx.x] = threadIdx.x;                                         // fault
    out[blockIdx.x * width + threadIdx.x] = ring[(threadIdx.x + 1) % width]; // fault
}

int main() {
    int *out = nullptr, first = 0;
    cudaMalloc(&out, blocks * width * sizeof *out);
    for (int i = 0; i < repeats; i++) rotate<<<blocks, width>>>(out);
    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    printf("%d\n", first);
    return first == 1 ? 0 : 1;
}
