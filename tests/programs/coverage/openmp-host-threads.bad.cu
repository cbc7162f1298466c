// expect: global-race
// flags: -Xcompiler -fopenmp
// OpenMP threads call the runtime, each with its own stream, but all write one cell. The later
// threads are slow, so the first could finish its wait before they launch.
#include <omp.h>

__global__ void sign(int *cell, int name) {
    *cell = name + 1; // fault
}

int main() {
    constexpr int workers = 4;
    int *cells = nullptr, seen[workers];
    cudaMalloc(&cells, sizeof seen);
    cudaMemset(cells, 0, sizeof seen);
    omp_set_dynamic(0);
#pragma omp parallel num_threads(workers)
    {
        const int me = omp_get_thread_num();
        for (volatile int delay = 0; delay < me * 500000; delay = delay + 1) {
        }
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        sign<<<1, 1, 0, stream>>>(cells, me);
        cudaStreamSynchronize(stream);
        cudaStreamDestroy(stream);
    }
    cudaMemcpy(seen, cells, sizeof seen, cudaMemcpyDeviceToHost);
    return seen[0] == 0;
}
