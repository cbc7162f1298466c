// Lab 15: a barrier for the whole grid. Read README.md, then run: ./lab check 15
//
// Contract
//   Spread heat round a ring of n cells, for `rounds` rounds, in one launch. The first round reads
//   `even` and writes `odd`, the second reads `odd` and writes `even`, and so on.
//   - The launch is cooperative: all its blocks run at the same time.
//   - `barrier` is 64 + gridDim.x words, all zero at the launch. Keep your barrier's state there,
//     and do not call grid.sync().
//   - In a round, the barrier may write once for each block, and twice more. Any atomic update
//     counts as a write, even if it changes nothing.
//   - A block may have to wait through a million polls. It must not give up.
//   - Share the cells among the threads. Blocks have any size. For marks, there are 1 to 50 of
//     them, n is 1 to 70,000, and there are at most 1,100 rounds.
//
// TODO: make the kernel keep this contract.
#include <cuda/atomic>

__device__ void grid_barrier(unsigned *barrier) {
    __syncthreads();
    if (threadIdx.x == 0) {
        if (atomicAdd(barrier, 1) == gridDim.x - 1) {
            atomicExch(barrier, 0); // All are here. This lets them go, and is ready for next time.
        } else {
            while (atomicAdd(barrier, 0) != 0) {
            }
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
