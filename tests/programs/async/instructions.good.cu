// expect: clean
// flags: -arch=sm_90
// The right twins of waits.bad.cu that the libraries do not cover.
#include "bulk.h"

KERNEL(bulk_stages) {
    __shared__ __align__(16) int stages[2][THREADS], sums[THREADS];
    __shared__ __mbarrier_t full[2];
    set_up(&full[0], 1);
    set_up(&full[1], 1);
    int sum = 0;
    for (int tile = 0, fetched = 0; tile < TILES; tile++) {
        for (; threadIdx.x == 0 && fetched < TILES && fetched < tile + 2; fetched++) {
            arrive_expecting(&full[fetched % 2], TILE_BYTES);
            COPY_IN(stages[fetched % 2], tile_at(in, fetched), &full[fetched % 2]);
        }
        await(&full[tile % 2], tile / 2);
        sum += stages[tile % 2][mirror()];
        __syncthreads();
    }
    sums[threadIdx.x] = sum - 1;
    proxy_fence();
    __syncthreads();
    if (threadIdx.x == 0) {
        COPY_OUT(&result(out), sums);
        WAIT_OUT(".read");
        sums[0] = 0;
        WAIT_OUT("");
    }
    __syncthreads();
    result(out)++;
}

// One fence will do, if it is on the way from every write to the copy.
template <int fencer> KERNEL(one_proxy_fence) {
    __shared__ __align__(16) int sums[THREADS];
    sums[threadIdx.x] = 0;
    for (int tile = 0; tile < TILES; tile++) sums[threadIdx.x] += tile_at(in, tile)[mirror()];
    __syncthreads();
    if (threadIdx.x == fencer) proxy_fence();
    if (fencer) __syncwarp();
    if (threadIdx.x) return;
    COPY_OUT(&result(out), sums);
    WAIT_OUT("");
}

KERNEL(within_a_warp) {
    __shared__ int stage[THREADS];
    for (int tile = 0; tile < TILES; tile++) {
        __pipeline_memcpy_async(&stage[threadIdx.x ^ 1], tile_at(in, tile) + (mirror() ^ 1), 4);
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncwarp();
        result(out) += stage[threadIdx.x];
        __syncwarp();
    }
}

// Atomics may see older values, but none from before the copy.
KERNEL(atomics_on_a_stage) {
    __shared__ int stage[THREADS];
    for (int tile = 0; tile < TILES; tile++) {
        __pipeline_memcpy_async(&stage[threadIdx.x], tile_at(in, tile) + threadIdx.x, 4);
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
        result(out) += *(volatile int *)&stage[mirror()];
        __syncthreads();
        atomicExch(&stage[threadIdx.x], -1);
        __syncthreads();
    }
}

// A copy that reads nothing may be given any source.
KERNEL(zeros_past_the_end) {
    __shared__ int stages[TILES + 1][THREADS];
    for (int tile = 0; tile <= TILES; tile++)
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(
                         in_shared(&stages[tile][threadIdx.x])),
                     "l"(tile_at(in, tile) + threadIdx.x), "r"(tile < TILES ? 4 : 0));
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
    for (int tile = 0; tile <= TILES; tile++) result(out) += stages[tile][mirror()];
}

int main() {
    CHECK(bulk_stages);
    CHECK(one_proxy_fence<0>);
    CHECK(one_proxy_fence<1>);
    CHECK(within_a_warp);
    CHECK(atomics_on_a_stage);
    CHECK(zeros_past_the_end);
    return verdict();
}
