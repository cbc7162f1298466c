// expect: hang
// flags: -arch=sm_90
// Faults that end a launch. The program's argument chooses one.
#include "bulk.h"

KERNEL(count_too_large) {
    __shared__ __mbarrier_t all;
    set_up(&all, THREADS);
    if (threadIdx.x < 3) return;
    __mbarrier_arrive(&all);
    await(&all, 0);
}

KERNEL(count_too_small) {
    __shared__ __mbarrier_t all;
    set_up(&all, THREADS / 2);
    const __mbarrier_token_t token = __mbarrier_arrive(&all);
    while (!__mbarrier_test_wait(&all, token)) continue;
}

KERNEL(too_many_bytes) {
    __shared__ __align__(16) int stage[THREADS];
    __shared__ __mbarrier_t full;
    set_up(&full, 1);
    if (threadIdx.x == 0) {
        arrive_expecting(&full, 2 * TILE_BYTES);
        COPY_IN(stage, in, &full);
    }
    await(&full, 0);
}

KERNEL(past_the_source) {
    __shared__ int stage[THREADS];
    __pipeline_memcpy_async(&stage[threadIdx.x], tile_at(in, TILES) + threadIdx.x, sizeof(int));
}

int main(int, char **argv) {
    void (*const kernels[])(int *, int *) = {count_too_large, count_too_small, too_many_bytes,
                                             past_the_source};
    sums_are_right(kernels[argv[1][0] - '0']);
    return verdict();
}
