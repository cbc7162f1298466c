// expect: global-race
// Order that the runtime does not promise. Each marked line must be named.
#include <fcntl.h>
#include <unistd.h>

#include "expect.h"

enum { N = 64, BYTES = N * sizeof(int) };

__global__ void fill(int *values) {
    values[threadIdx.x] = 1;
}

static void look(void *values) {
    failures += *(volatile int *)values > 1; // fault: global-race
}

static cudaStream_t a, b, apart;

static int *on_device() {
    int *values;
    cudaDeviceSynchronize();
    cudaMalloc(&values, BYTES);
    return values;
}

static void allocations() {
    int *early, *freed;
    cudaMallocAsync(&early, BYTES, a);
    cudaMemsetAsync(early, 0, BYTES, b); // fault: global-race
    cudaDeviceSynchronize();

    cudaMallocAsync(&freed, BYTES, a);
    fill<<<1, N, 0, a>>>(freed);
    cudaFree(freed); // fault: global-race
}

static void copies() {
    int pageable[N] = {}, *values = on_device();
    cudaMemcpy(values, pageable, BYTES, cudaMemcpyHostToDevice); // fault: global-race
    fill<<<1, N, 0, apart>>>(values);

    int *other = on_device(), *shared = managed<int>(N);
    fill<<<1, N, 0, a>>>(shared);
    cudaMemcpyAsync(other, pageable, BYTES, cudaMemcpyHostToDevice, a);
    pageable[0] = shared[0]; // fault: global-race
    cudaDeviceSynchronize();

    fill<<<1, N>>>(shared);
    cudaMemcpy(other, values, BYTES, cudaMemcpyDeviceToDevice);
    failures += shared[1] > 1; // fault: global-race
    cudaDeviceSynchronize();
}

static void events() {
    cudaEvent_t never_recorded, too_early;
    cudaEventCreate(&never_recorded);
    cudaEventCreate(&too_early);
    int *shared = managed<int>(N);
    fill<<<1, N, 0, a>>>(shared);
    cudaEventSynchronize(never_recorded);
    failures += shared[0] > 1; // fault: global-race
    cudaDeviceSynchronize();

    cudaEventRecord(too_early, a);
    fill<<<1, N, 0, a>>>(shared);
    while (cudaEventQuery(too_early) == cudaErrorNotReady) continue;
    failures += shared[0] > 1; // fault: global-race
    cudaDeviceSynchronize();
}

static void host_functions() {
    int *shared = managed<int>(N);
    fill<<<1, N, 0, a>>>(shared);
    cudaLaunchHostFunc(b, look, shared);
    cudaDeviceSynchronize();
}

static void system_calls() {
    int *values = on_device(), *pinned;
    cudaMallocHost(&pinned, BYTES);
    const int zeros = open("/dev/zero", O_RDONLY);
    EXPECT(read(zeros, pinned, BYTES) == BYTES);
    cudaMemcpyAsync(values, pinned, BYTES, cudaMemcpyHostToDevice, a);
    EXPECT(read(zeros, pinned, BYTES) == BYTES); // fault: global-race
    cudaDeviceSynchronize();
}

int main() {
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    allocations();
    copies();
    events();
    host_functions();
    system_calls();
    return verdict();
}
