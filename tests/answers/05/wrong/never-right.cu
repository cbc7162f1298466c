// expect: wrong-answer
// fails: verified
// Expects the wrong sums. The warm-up on unset cells is no excuse for calling a kernel wrong.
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

static bool sums_are_exact(const int *cells, int cell_count, int n) {
    std::vector<int> found(cell_count), expected(cell_count);
    cudaMemcpy(found.data(), cells, cell_count * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++) expected[i % cell_count] += 1;
    return found == expected;
}

static Timing measure(Kernel *kernel, int cell_count, int n) {
    const size_t bytes = cell_count * sizeof(int);
    const int blocks = (n + 127) / 128;
    int *cells;
    cudaEvent_t start, stop;
    cudaMalloc(&cells, bytes);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);

    kernel<<<blocks, 128>>>(cells, cell_count, n); // Warm-up.

    std::vector<float> samples(15);
    for (float &milliseconds : samples) {
        cudaMemset(cells, 0, bytes);
        cudaEventRecord(start);
        kernel<<<blocks, 128>>>(cells, cell_count, n);
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&milliseconds, start, stop);
    }
    std::sort(samples.begin(), samples.end());
    const bool right = sums_are_exact(cells, cell_count, n);

    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    cudaFree(cells);
    return {1000 * samples[samples.size() / 2], right};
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
