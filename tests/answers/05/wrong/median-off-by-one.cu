// expect: wrong-answer
// fails: median
// Reports the 6th of 9 sorted samples as the median.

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

static Timing measure(Kernel *kernel, int cell_count, int n) {
    const size_t bytes = cell_count * sizeof(int);
    const int blocks = (n + 127) / 128;
    int *cells;
    cudaEvent_t start, stop;
    cudaMalloc(&cells, bytes);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);

    kernel<<<blocks, 128>>>(cells, cell_count, n);
    std::vector<float> t;
    bool right = true;
    std::vector<int> h(cell_count);
    for (int r = 0; r < 9; r++) {
        float ms = 0;
        cudaMemset(cells, 0, bytes);
        cudaEventRecord(start);
        kernel<<<blocks, 128>>>(cells, cell_count, n);
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&ms, start, stop);
        t.push_back(ms);
        cudaMemcpy(h.data(), cells, bytes, cudaMemcpyDeviceToHost);
        for (int c = 0; c < cell_count; c++)
            if (h[c] != 10 * (n / cell_count + (c < n % cell_count))) right = false;
    }
    std::sort(t.begin(), t.end());
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    cudaFree(cells);
    return {1000 * t[(t.size() + 1) / 2], right};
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
