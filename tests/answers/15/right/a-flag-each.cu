// expect: clean
// Each block has a flag of its own, and the threads of a block share the polling.
#include <cuda/atomic>

using DeviceWord = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

__device__ void grid_barrier(unsigned *barrier, unsigned meeting) {
    __syncthreads();
    if (threadIdx.x == 0)
        DeviceWord(barrier[blockIdx.x]).store(meeting, cuda::memory_order_release);
    for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x)
        while (DeviceWord(barrier[block]).load(cuda::memory_order_acquire) < meeting) {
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
        grid_barrier(barrier, round + 1);
    }
}
