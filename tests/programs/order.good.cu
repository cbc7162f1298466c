// expect: clean
// The order that the runtime does promise, for allocation, host functions and the host's memory.
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include <atomic>

#include "expect.h"

enum { N = 64, BYTES = N * sizeof(int) };

static __global__ void add_one(int *values) {
    values[threadIdx.x] += 1;
}

namespace {
__global__ void copy_half(int *to, const int *from) {
    if (threadIdx.x < N / 2) to[threadIdx.x] = from[threadIdx.x];
}
} // namespace

static cudaStream_t a, b, apart;

static void allocations() {
    cudaEvent_t made, used;
    OK(cudaEventCreate(&made));
    OK(cudaEventCreate(&used));
    int *values;
    OK(cudaMallocAsync(&values, BYTES, a));
    OK(cudaEventRecord(made, a));
    OK(cudaStreamWaitEvent(b, made));
    OK(cudaMemsetAsync(values, 0, BYTES, b));
    OK(cudaEventRecord(used, b));
    OK(cudaStreamWaitEvent(a, used));
    OK(cudaFreeAsync(values, a));
}

static void set_sevens(void *values) {
    for (int i = 0; i < N; i++) ((int *)values)[i] = 7;
}

static void host_functions() {
    int *pinned, *device;
    OK(cudaMallocHost(&pinned, BYTES));
    OK(cudaMalloc(&device, BYTES));
    static std::atomic<int> seen;
    OK(cudaLaunchHostFunc(apart, set_sevens, pinned));
    OK(cudaMemcpyAsync(device, pinned, BYTES, cudaMemcpyHostToDevice, apart));
    add_one<<<1, N, 0, apart>>>(device);
    OK(cudaMemcpyAsync(pinned, device, BYTES, cudaMemcpyDeviceToHost, apart));
    OK(cudaLaunchHostFunc(
        apart, [](void *values) { seen = ((int *)values)[5]; }, pinned));
    while (!seen) usleep(100);
    EXPECT(seen == 8 && pinned[N - 1] == 8);
}

static void registered() {
    int on_stack[N] = {}, *on_heap = (int *)calloc(N + 1, sizeof(int)), *mapped, *device;
    OK(cudaMalloc(&device, BYTES));
    OK(cudaHostRegister(on_stack, BYTES, 0));
    OK(cudaHostRegister(on_heap, BYTES, cudaHostRegisterMapped));
    OK(cudaHostGetDevicePointer(&mapped, on_heap, 0));
    on_heap[2] = 40;
    add_one<<<1, N, 0, a>>>(mapped);
    on_heap[N] = 9; // Beside the registered bytes, so the host's own.
    OK(cudaMemcpyAsync(device, on_heap, BYTES, cudaMemcpyHostToDevice, a));
    add_one<<<1, N, 0, a>>>(device);
    OK(cudaMemcpyAsync(on_stack, device, BYTES, cudaMemcpyDeviceToHost, a));
    while (cudaStreamQuery(a) == cudaErrorNotReady) continue;
    EXPECT(on_heap[2] == 41 && on_heap[N] == 9 && on_stack[2] == 42 && on_stack[3] == 2);
    OK(cudaHostUnregister(on_stack));
    OK(cudaHostUnregister(on_heap));
    free(on_heap);
}

static void partly_written() {
    int *from, *to;
    OK(cudaMallocManaged(&from, BYTES));
    OK(cudaMallocManaged(&to, BYTES));
    const int zeros = open("/dev/zero", O_RDONLY);
    EXPECT(read(zeros, from, BYTES / 2) == BYTES / 2);
    copy_half<<<1, N>>>(to, from);
    finish_kernels();
    for (int i = 0; i < N / 2; i++) EXPECT(to[i] == 0);
}

int main() {
    OK(cudaStreamCreate(&a));
    OK(cudaStreamCreate(&b));
    OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    allocations();
    host_functions();
    registered();
    partly_written();
    return verdict();
}
