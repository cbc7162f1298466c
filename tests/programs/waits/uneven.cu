// Launches whose cost lies in their data, so that only a sample of their blocks can tell it. The
// test sets the limit to 100 million instructions. With `even` the launch is far past it. The
// others start at a pace that would be, and then end well within it.
#include <cstring>

constexpr int blocks = 4096, threads = 32, heavy = 500;

__device__ unsigned jobs_taken;

__device__ int churn(int laps) {
    int sum = 0;
    for (int i = 0; i < laps; i++) sum += i ^ laps;
    return sum;
}

__global__ void by_table(const int *laps, int *out) {
    out[blockIdx.x * threads + threadIdx.x] = churn(laps[blockIdx.x]);
}

__global__ void by_queue(int *out) {
    const bool has_job = atomicAdd(&jobs_taken, 1) < 150 * threads;
    out[blockIdx.x * threads + threadIdx.x] = churn(has_job ? heavy : 0);
}

int main(int, char **words) {
    int *laps = nullptr, *out = nullptr;
    cudaMalloc(&laps, blocks * sizeof *laps);
    cudaMalloc(&out, blocks * threads * sizeof *out);
    const auto launch = [&](auto laps_of) {
        static int table[blocks];
        for (int i = 0; i < blocks; i++) table[i] = laps_of(i);
        cudaMemcpy(laps, table, blocks * sizeof *laps, cudaMemcpyHostToDevice);
        by_table<<<blocks, threads>>>(laps, out); // launch
    };
    if (strcmp(words[1], "even") == 0) {
        launch([](int) { return 20 * heavy; });
    } else {
        launch([](int i) { return i < 150 ? heavy : 0; });
        launch([](int i) { return i % 512 == 0 ? 20 * heavy : 0; });
        by_queue<<<blocks, threads>>>(out);
    }
    return cudaDeviceSynchronize() != cudaSuccess;
}
