// expect: clean
// The older calls, with the goal worked out from the ticket.
#include <cuda/atomic>

using DeviceWord = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

__device__ void grid_barrier(unsigned *barrier) {
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        const unsigned goal = (atomicAdd(barrier, 1) / gridDim.x + 1) * gridDim.x;
        while (DeviceWord(*barrier).load(cuda::memory_order_relaxed) < goal) {
        }
        __threadfence();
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
