// A worker goes to sleep unless there is work. Its boss posts work, and rings if it is asleep.
// Run it with `./lab run docs/examples/wake-up.cu -- ORDER`, for relaxed, acq_rel or seq_cst.
#include <cstdio>
#include <cstring>
#include <cuda/atomic>

using Word = cuda::atomic_ref<int, cuda::thread_scope_device>;

__device__ int asleep, work;
__managed__ int stays_up, rings;

__global__ void evening(cuda::memory_order order) {
    if (blockIdx.x == 0) { // The worker.
        Word(asleep).store(1, cuda::memory_order_relaxed);
        cuda::atomic_thread_fence(order, cuda::thread_scope_device);
        stays_up = Word(work).load(cuda::memory_order_relaxed);
    } else { // The boss.
        Word(work).store(1, cuda::memory_order_relaxed);
        cuda::atomic_thread_fence(order, cuda::thread_scope_device);
        rings = Word(asleep).load(cuda::memory_order_relaxed);
    }
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "relaxed";
    cuda::memory_order order = cuda::memory_order_relaxed;
    if (strcmp(name, "acq_rel") == 0) order = cuda::memory_order_acq_rel;
    if (strcmp(name, "seq_cst") == 0) order = cuda::memory_order_seq_cst;
    evening<<<2, 1>>>(order);
    if (cudaDeviceSynchronize() != cudaSuccess) return 2;
    puts(stays_up || rings ? "The work gets done." : "The worker sleeps, and nobody rings.");
    return stays_up || rings ? 0 : 1;
}
