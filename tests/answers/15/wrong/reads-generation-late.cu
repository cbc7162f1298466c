// expect: hang
// fails: reusable ordered light
// The generation may have changed by the time that a waiter first reads it.
#include <cuda/atomic>

using DeviceWord = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

__device__ void grid_barrier(unsigned *barrier) {
    __syncthreads();
    if (threadIdx.x == 0) {
        DeviceWord arrivals(barrier[0]), generation(barrier[32]);
        if (arrivals.fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x - 1) {
            arrivals.store(0, cuda::memory_order_relaxed);
            generation.fetch_add(1, cuda::memory_order_release);
        } else {
            const unsigned mine = generation.load(cuda::memory_order_relaxed);
            while (generation.load(cuda::memory_order_acquire) == mine) __nanosleep(20);
        }
    }
    __syncthreads();
}

__global__ void solve(unsigned *even, unsigned *odd, unsigned *barrier, unsigned n,
                      unsigned rounds) {
    for (unsigned round = 0; round < rounds; round++) {
        const unsigned *from = round % 2 == 0 ? even : odd;
        unsigned *to = round % 2 == 0 ? odd : even;
        for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
             i += gridDim.x * blockDim.x) {
            const unsigned left = i == 0 ? n - 1 : i - 1, right = i == n - 1 ? 0 : i + 1;
            to[i] = (from[left] + 2 * from[i] + from[right]) / 4;
        }
        grid_barrier(barrier);
    }
}
