// expect: global-race wrong-answer
// fails: reusable ordered light
// The goal overflows after some hundreds of rounds.
#include <cuda/atomic>

using DeviceWord = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

// `meeting` is 1 for the launch's first barrier, 2 for its second, and so on.
__device__ void grid_barrier(unsigned *barrier, unsigned meeting) {
    __syncthreads(); // The block's writes are done, so thread 0 can release them all.
    if (threadIdx.x == 0) {
        DeviceWord arrivals(*barrier);
        unsigned arrived = arrivals.fetch_add(1, cuda::memory_order_acq_rel) + 1;
        const short goal = meeting * gridDim.x;
        while ((int)arrived < goal) arrived = arrivals.load(cuda::memory_order_acquire);
    }
    __syncthreads(); // Thread 0 has acquired for the whole block.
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
        grid_barrier(barrier, round + 1);
    }
}
