// expect: shared-race
// flags: -arch=sm_90
// Each kernel lacks one wait, barrier or fence. A marked line must be named, with those words.
#include <initializer_list>

#include "bulk.h"

#define FETCH(stage, tile)                                                                         \
    __pipeline_memcpy_async(&(stage)[threadIdx.x], tile_at(in, tile) + threadIdx.x, sizeof(int))

KERNEL(own_copy) {
    __shared__ int stage[THREADS];
    FETCH(stage, 0);
    __pipeline_commit();
    result(out) = stage[threadIdx.x]; // fault: shared-race, Even the thread that issued it
}

KERNEL(no_commit) {
    __shared__ int stage[THREADS];
    FETCH(stage, 0);
    __pipeline_wait_prior(0);
    __syncthreads();
    result(out) = stage[mirror()]; // fault: shared-race, no committed group
}

KERNEL(too_few_groups) {
    __shared__ int stages[2][THREADS];
    for (int tile = 0; tile < 2; tile++) {
        FETCH(stages[tile], tile);
        __pipeline_commit();
    }
    __pipeline_wait_prior(1);
    __syncthreads();
    result(out) = stages[0][mirror()];
    result(out) += stages[1][mirror()]; // fault: shared-race, too few groups
}

KERNEL(barrier_before_wait) {
    __shared__ int stage[THREADS];
    FETCH(stage, 0);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    result(out) = stage[mirror()]; // fault: shared-race, wait for it
}

KERNEL(stage_reused) {
    __shared__ int stage[THREADS];
    for (int tile = 0; tile < 2; tile++) {
        FETCH(stage, tile);
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
        result(out) += stage[mirror()]; // fault: shared-race, reuses a stage
    }
}

KERNEL(source_written) {
    __shared__ int stage[THREADS];
    FETCH(stage, 0);
    __pipeline_commit();
    tile_at(in, 0)[threadIdx.x] = -1; // fault: global-race, source is written
    __pipeline_wait_prior(0);
    result(out) = stage[threadIdx.x];
}

KERNEL(two_copies_to_one_place) {
    __shared__ int stage[THREADS];
    FETCH(stage, 0);
    FETCH(stage, 1); // fault: shared-race, no committed group
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

KERNEL(arrival_is_no_wait) {
    __shared__ int stage[THREADS];
    __shared__ __mbarrier_t full;
    set_up(&full, THREADS);
    FETCH(stage, 0);
    __mbarrier_arrive(&full);
    await(&full, 0);
    result(out) = stage[mirror()]; // fault: shared-race, a barrier does not complete a copy
}

KERNEL(tied_but_not_awaited) {
    __shared__ int stage[THREADS];
    __shared__ __mbarrier_t full;
    set_up(&full, THREADS);
    FETCH(stage, 0);
    __pipeline_arrive_on(&full);
    __mbarrier_arrive(&full);
    __syncthreads();
    result(out) = stage[mirror()]; // fault: shared-race, tied to an mbarrier
}

KERNEL(write_after_arrival) {
    __shared__ int stage[THREADS];
    __shared__ __mbarrier_t full;
    set_up(&full, THREADS);
    __mbarrier_arrive(&full);
    stage[threadIdx.x] = 1; // fault: shared-race, Nothing orders
    await(&full, 0);
    stage[mirror()] = 2;
}

KERNEL(wrong_mbarrier) {
    __shared__ __align__(16) int stages[2][THREADS];
    __shared__ __mbarrier_t full[2];
    set_up(&full[0], 1);
    set_up(&full[1], 1);
    for (int tile = 0; threadIdx.x == 0 && tile < 2; tile++) {
        arrive_expecting(&full[tile], TILE_BYTES);
        COPY_IN(stages[tile], tile_at(in, tile), &full[tile]);
    }
    await(&full[1], 0);
    result(out) = stages[0][mirror()]; // fault: shared-race, phase of its mbarrier
}

KERNEL(bytes_not_expected) {
    __shared__ __align__(16) int stage[THREADS];
    __shared__ __mbarrier_t full;
    set_up(&full, THREADS);
    if (threadIdx.x == 0) COPY_IN(stage, tile_at(in, 0), &full);
    __mbarrier_arrive(&full);
    await(&full, 0);
    result(out) = stage[mirror()]; // fault: shared-race, expect all of its bytes
}

KERNEL(no_proxy_fence) {
    __shared__ __align__(16) int sums[THREADS];
    sums[threadIdx.x] = 1; // fault: shared-race, proxy fence is missing
    __syncthreads();
    if (threadIdx.x) return;
    COPY_OUT(&result(out), sums);
    WAIT_OUT(".read");
    in[blockIdx.x] = result(out); // fault: global-race, only that the source
}

KERNEL(some_writers_fence) {
    __shared__ __align__(16) int sums[THREADS];
    sums[threadIdx.x] = 1; // fault: shared-race, proxy fence is missing
    if (threadIdx.x % 4 != 1) proxy_fence();
    __syncthreads();
    if (threadIdx.x) return;
    COPY_OUT(&result(out), sums);
    WAIT_OUT("");
}

KERNEL(fence_beside_the_copy) {
    __shared__ __align__(16) int sums[THREADS];
    sums[threadIdx.x] = 1; // fault: shared-race, proxy fence is missing
    __syncthreads();
    if (threadIdx.x == 0) proxy_fence();
    if (threadIdx.x != 1) return;
    COPY_OUT(&out[blockIdx.x * THREADS], sums);
    WAIT_OUT("");
}

KERNEL(init_without_barrier) {
    __shared__ __mbarrier_t all;
    if (threadIdx.x == 0) __mbarrier_init(&all, THREADS);
    __mbarrier_arrive(&all); // fault: shared-race, must initialise an mbarrier
}

int main() {
    for (auto kernel :
         {own_copy, no_commit, too_few_groups, barrier_before_wait, stage_reused, source_written,
          two_copies_to_one_place, arrival_is_no_wait, tied_but_not_awaited, write_after_arrival,
          wrong_mbarrier, bytes_not_expected, no_proxy_fence, some_writers_fence,
          fence_beside_the_copy, init_without_barrier})
        sums_are_right(kernel);
    return verdict();
}
