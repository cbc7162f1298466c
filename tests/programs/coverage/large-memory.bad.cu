// expect: error
// Faults still show in memory that is filled late, and in copies that are many or come in pieces.
#include <cstdio>
#include <vector>

constexpr size_t large = 32 << 20, chunk = 4096, chunks = 64;

__global__ void branch_on_device(const int *cell, int *out) {
    if (*cell == 1) *out = 1; // fault
}

__global__ void branch_on_managed(const int *cell, int *out) {
    if (*cell == 2) *out = 2; // fault
}

__device__ int *hidden;

__global__ void branch_on_hidden(int *out) {
    hidden[large / 16] = 4;
    if (hidden[large / 16] == 4) *out = 4; // right
    if (hidden[large / 8] == 5) *out = 5;  // fault
}

__global__ void read_first(const char *bytes, int *out) {
    *out = bytes[0] == 0; // fault
}

int main() {
    int *device, *managed, *pinned, *out;
    cudaMalloc(&out, sizeof *out);
    cudaMalloc(&device, large);
    cudaMallocManaged(&managed, large);
    cudaMallocHost(&pinned, large);
    branch_on_device<<<1, 1>>>(device + large / 8, out);
    managed[0] = 0;
    branch_on_managed<<<1, 1>>>(managed + large / 8, out);
    cudaDeviceSynchronize();
    if (pinned[large / 16] == 3) puts("three"); // fault

    cudaMallocHost(&pinned, large);
    cudaMemcpyToSymbol(hidden, &pinned, sizeof pinned);
    branch_on_hidden<<<1, 1>>>(out);
    cudaDeviceSynchronize();
    if (pinned[large / 16] != 4) puts("lost"); // right
    if (pinned[large / 32] == 6) puts("six");  // fault

    // Only the odd chunks are still on their way when the host writes.
    char *staging, *target;
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMallocHost(&staging, chunks * chunk);
    cudaMalloc(&target, chunks * chunk);
    memset(staging, 0, chunks * chunk);
    for (size_t i = 0; i < chunks; i++)
        cudaMemcpyAsync(target + i * chunk, staging + i * chunk, chunk, cudaMemcpyHostToDevice,
                        streams[i % 2]);
    cudaStreamSynchronize(streams[0]);
    staging[40 * chunk] = 1; // right
    staging[41 * chunk] = 1; // fault
    cudaDeviceSynchronize();

    const std::vector<char> pageable(chunks * chunk);
    cudaMemcpy(target, pageable.data(), pageable.size(), cudaMemcpyHostToDevice);
    read_first<<<1, 1, 0, streams[0]>>>(target, out);
    return cudaDeviceSynchronize();
}
