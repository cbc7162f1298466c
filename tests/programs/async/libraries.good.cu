// expect: clean
// flags: -arch=sm_80
// Right uses of each library interface to asynchronous copies. Built for sm_90, those with a
// cuda::barrier make bulk copies.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

#include "tiles.h"

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;
using State = cuda::pipeline_shared_state<cuda::thread_scope_block, 2>;

// clang, which lints this file, allows no __shared__ variable of a class with a constructor.
#define SHARED(Type, name)                                                                         \
    __shared__ __align__(8) char name##_bytes[sizeof(Type)];                                       \
    auto &(name) = *reinterpret_cast<Type *>(name##_bytes) // NOLINT(bugprone-macro-parentheses)

KERNEL(primitives) {
    __shared__ int stages[2][THREADS];
    int sum = 0;
    for (int tile = -1; tile < TILES; tile++) {
        if (tile + 1 < TILES)
            __pipeline_memcpy_async(&stages[(tile + 1) % 2][threadIdx.x],
                                    tile_at(in, tile + 1) + threadIdx.x, sizeof(int));
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        if (tile >= 0) sum += stages[tile % 2][mirror()];
        __syncthreads();
    }
    result(out) = sum;
}

KERNEL(thread_pipeline) {
    __shared__ int stages[3][THREADS];
    auto pipeline = cuda::make_pipeline();
    int sum = 0;
    for (int tile = 0, fetched = 0; tile < TILES; tile++) {
        for (; fetched < TILES && fetched < tile + 3; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&stages[fetched % 3][threadIdx.x], tile_at(in, fetched) + mirror(),
                               sizeof(int), pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum += stages[tile % 3][threadIdx.x];
        pipeline.consumer_release();
    }
    result(out) = sum;
}

KERNEL(block_pipeline) {
    __shared__ int stages[2][THREADS];
    SHARED(State, state);
    const auto block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    int sum = 0;
    for (int tile = 0, fetched = 0; tile < TILES; tile++) {
        for (; fetched < TILES && fetched < tile + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, stages[fetched % 2], tile_at(in, fetched), TILE_BYTES,
                               pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum += stages[tile % 2][mirror()];
        pipeline.consumer_release();
    }
    result(out) = sum;
}

KERNEL(producers_and_consumers) {
    __shared__ int stages[2][THREADS];
    SHARED(State, state);
    const bool produces = threadIdx.x < 32;
    auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state,
                                        produces ? cuda::pipeline_role::producer
                                                 : cuda::pipeline_role::consumer);
    for (int tile = 0; tile < TILES; tile++) {
        int *stage = stages[tile % 2];
        if (produces) {
            pipeline.producer_acquire();
            cuda::memcpy_async(stage + 2 * threadIdx.x, tile_at(in, tile) + 2 * threadIdx.x,
                               2 * sizeof(int), pipeline);
            pipeline.producer_commit();
        } else {
            pipeline.consumer_wait();
            result(out) += stage[mirror()];
            result(out - 32) += stage[mirror() + 32];
            pipeline.consumer_release();
        }
    }
}

KERNEL(with_barrier) {
    __shared__ __align__(16) int stage[THREADS];
    SHARED(Barrier, barrier);
    const auto block = cg::this_thread_block();
    if (threadIdx.x == 0) init(&barrier, THREADS);
    block.sync();
    for (int tile = 0; tile < TILES; tile++) {
        cuda::memcpy_async(block, stage, tile_at(in, tile), cuda::aligned_size_t<16>(TILE_BYTES),
                           barrier);
        barrier.arrive_and_wait();
        result(out) += stage[mirror()];
        barrier.wait(barrier.arrive());
    }
}

KERNEL(leavers_drop_out) {
    __shared__ int stage[THREADS];
    SHARED(Barrier, barrier);
    if (threadIdx.x == 0) init(&barrier, THREADS);
    __syncthreads();
    int sum = 0;
    for (int tile = 0; tile < TILES; tile++) sum += tile_at(in, tile)[threadIdx.x];
    stage[mirror()] = sum;
    if (threadIdx.x) {
        barrier.arrive_and_drop();
        return;
    }
    barrier.arrive_and_wait();
    barrier.arrive_and_wait();
    for (int i = 0; i < THREADS; i++) result(out + i) = stage[i];
}

KERNEL(with_groups) {
    __shared__ int stages[2][THREADS];
    const auto block = cg::this_thread_block();
    cg::memcpy_async(block, stages[0], tile_at(in, 0), TILE_BYTES);
    for (int tile = 0; tile < TILES; tile++) {
        if (tile + 1 < TILES) {
            cg::memcpy_async(block, stages[(tile + 1) % 2], tile_at(in, tile + 1), TILE_BYTES);
            cg::wait_prior<1>(block);
        } else {
            cg::wait(block);
        }
        result(out) += stages[tile % 2][mirror()];
        block.sync();
    }
}

int main() {
    CHECK(primitives);
    CHECK(thread_pipeline);
    CHECK(block_pipeline);
    CHECK(producers_and_consumers);
    CHECK(with_barrier);
    CHECK(leavers_drop_out);
    CHECK(with_groups);
    return verdict();
}
