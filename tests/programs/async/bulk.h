// The instructions of sm_90, without the cost of compiling libcu++.
#pragma once
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline_primitives.h>

#include "tiles.h"

__device__ inline void set_up(__mbarrier_t *mbarrier, int count) {
    if (threadIdx.x == 0) __mbarrier_init(mbarrier, count);
    __syncthreads();
}

__device__ inline void await(__mbarrier_t *mbarrier, int phase) {
    while (!__mbarrier_try_wait_parity(mbarrier, phase % 2, 1000)) continue;
}

__device__ inline void arrive_expecting(__mbarrier_t *mbarrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(in_shared(mbarrier)),
                 "r"(bytes)
                 : "memory");
}

__device__ inline void proxy_fence() {
    asm volatile("fence.proxy.async;" ::: "memory");
}

// Macros, so that a finding names the caller's line.
#define COPY_IN(to, from, mbarrier)                                                                \
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "              \
                 "[%0], [%1], %2, [%3];" ::"r"(in_shared(to)),                                     \
                 "l"(from), "n"(TILE_BYTES), "r"(in_shared(mbarrier))                              \
                 : "memory")
#define COPY_OUT(to, from)                                                                         \
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"                     \
                 "cp.async.bulk.commit_group;" ::"l"(to),                                          \
                 "r"(in_shared(from)), "n"(TILE_BYTES)                                             \
                 : "memory")
#define WAIT_OUT(how) asm volatile("cp.async.bulk.wait_group" how " 0;" ::: "memory")
