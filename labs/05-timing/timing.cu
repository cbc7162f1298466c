// Lab 05: timing. Read README.md, then run: ./lab check 05
//
// Contract
//   measure() times one kernel, in which n threads each add 10 to one of `cell_count` cells.
//   - Each time comes from a pair of events with one launch, and nothing else, between them.
//   - Each timed launch starts from cells that are all zero. A kernel's first launch is no sample.
//   - `microseconds` is the median of at least 5 samples.
//   - `right` says whether every cell ended with its exact sum. If not, the time may be anything.
//   - For marks, n is at most 7,001, and there are 1 to 70,001 cells.
//   Change measure() only.
#include <stdio.h>

#include <algorithm>
#include <string>
#include <vector>

__global__ void add_plain(int *cells, int cell_count, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) cells[i % cell_count] = cells[i % cell_count] + 10;
}

__global__ void add_atomic(int *cells, int cell_count, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&cells[i % cell_count], 10);
}

typedef void Kernel(int *cells, int cell_count, int n);

struct Timing {
    float microseconds;
    bool right;
};

// TODO: neither the time nor `right` can be believed. The fix adds about a dozen lines.
static Timing measure(Kernel *kernel, int cell_count, int n) {
    const size_t bytes = cell_count * sizeof(int);
    const int blocks = (n + 127) / 128;
    int *cells;
    cudaEvent_t start, stop;
    cudaMalloc(&cells, bytes);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);

    float milliseconds = 0;
    cudaEventRecord(start);
    cudaMemset(cells, 0, bytes);
    kernel<<<blocks, 128>>>(cells, cell_count, n);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);

    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    cudaFree(cells);
    return {1000 * milliseconds, true};
}

// Usage: timing N CELL_COUNT...
int main(int argc, char **argv) {
    Kernel *const kernels[] = {add_plain, add_atomic};
    for (int i = 2; i < argc; i++) {
        for (Kernel *kernel : kernels) {
            const Timing timing = measure(kernel, std::stoi(argv[i]), std::stoi(argv[1]));
            printf("%-6s %7s cells %9.3f us  %s\n", kernel == add_plain ? "plain" : "atomic",
                   argv[i], timing.microseconds, timing.right ? "right" : "wrong");
        }
    }
    return cudaDeviceSynchronize() != cudaSuccess;
}
