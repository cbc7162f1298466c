// expect: clean
// Peterson's lock for two threads, around a count that is kept with relaxed atomics. It needs
// sequential consistency: with -DSTORE=release -DLOAD=acquire both threads can get in.
#include <cuda/atomic>
#include <stdio.h>

#ifndef STORE
#define STORE seq_cst
#define LOAD seq_cst
#endif

using Cell = cuda::atomic_ref<int, cuda::thread_scope_device>;
using Order = cuda::std::memory_order;

constexpr Order release = cuda::memory_order_release, acquire = cuda::memory_order_acquire;
constexpr Order seq_cst = cuda::memory_order_seq_cst, relaxed = cuda::memory_order_relaxed;

__device__ int wants[2], turn, count;

__global__ void count_in_turn(void) {
    const int me = blockIdx.x, other = 1 - me;
    Cell(wants[me]).store(1, STORE);
    Cell(turn).store(other, STORE);
    while (Cell(wants[other]).load(LOAD) && Cell(turn).load(LOAD) == other) {
    }
    Cell(count).store(Cell(count).load(relaxed) + 1, relaxed);
    Cell(wants[me]).store(0, release);
}

int main(void) {
    int got = 0;
    count_in_turn<<<2, 1>>>();
    cudaMemcpyFromSymbol(&got, count, sizeof got);
    printf("count %d\n", got);
    return got != 2;
}
