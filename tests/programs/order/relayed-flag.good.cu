// expect: clean
// The middle block passes the flag on with no fence. What the last block reads still proves that
// the first fence came before its own.
#include <cuda/atomic>

#ifndef LAST_FENCE
#define LAST_FENCE __threadfence()
#endif

__device__ int flag, data;
__managed__ int received;

__global__ void relay() {
    cuda::atomic_ref<int, cuda::thread_scope_device> turn(flag);
    const int block = blockIdx.x;
    if (block == 0) {
        data = 42;
        __threadfence();
    }
    while (turn.load(cuda::memory_order_relaxed) != block) {
    }
    turn.store(block + 1, cuda::memory_order_relaxed);
    if (block == 2) {
        LAST_FENCE;
        received = data;
    }
}

int main() {
    relay<<<3, 1>>>();
    cudaDeviceSynchronize();
    return received != 42;
}
