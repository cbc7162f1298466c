// Kernels that reach memory through the toolkit's headers. A card's counters are in libraries.tsv.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline.h>

#include <cuda/atomic>

namespace cg = cooperative_groups;

template <typename T> __global__ void copy_async(T *out, const T *in, int step) {
    __shared__ T tile[128];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[(blockIdx.x * 128 + threadIdx.x) * step],
                            sizeof(T));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[blockIdx.x * 128 + threadIdx.x] = tile[127 - threadIdx.x];
}

__global__ void count_by_reference(int *counts, const int *in) {
    using Counter = cuda::atomic_ref<int, cuda::thread_scope_device>;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    Counter(counts[0]).fetch_add(1, cuda::memory_order_relaxed);
    Counter(counts[1 + i % 5]).fetch_add(in[i], cuda::memory_order_relaxed);
    Counter(counts[8 + i]).store(i, cuda::memory_order_release);
}

__global__ void sum_by_tiles(int *total, const int *in) {
    const auto warp = cg::tiled_partition<16>(cg::this_thread_block());
    const int sum = cg::reduce(warp, in[cg::this_grid().thread_rank()], cg::plus<int>());
    if (warp.thread_rank() == 0) atomicAdd(total, sum);
}

__global__ void count_coalesced(int *count) {
    if (threadIdx.x % 3) return;
    const cg::coalesced_group group = cg::coalesced_threads();
    if (group.thread_rank() == 0) atomicAdd(&count[blockIdx.x], group.size());
}

__global__ void local_table(int *out, const int *in, int n) {
    int table[16];
    for (int k = 0; k < 16; k++) table[k] = in[k * 32 + threadIdx.x];
    out[threadIdx.x] = table[(threadIdx.x + n) % 16];
}

__device__ int depth_of(const int *in, int at) {
    return at < 2 ? 0 : in[at] + depth_of(in, at / 2) * 3;
}

__global__ void recursive_walk(int *out, const int *in) {
    out[threadIdx.x] = depth_of(in, threadIdx.x);
}

int main() {
    int *in, *out;
    cudaMalloc(&in, 1 << 20);
    cudaMalloc(&out, 1 << 20);
    cudaMemset(in, 0, 1 << 20);
    cudaMemset(out, 0, 1 << 20);
    for (int step : {1, 3}) {
        copy_async<<<4, 128>>>(out, in, step);
        copy_async<<<4, 128>>>((int4 *)out, (int4 *)in, step);
    }
    count_by_reference<<<4, 100>>>(out, in);
    sum_by_tiles<<<4, 128>>>(out, in);
    count_coalesced<<<4, 128>>>(out);
    local_table<<<1, 64>>>(out, in, 3);
    recursive_walk<<<1, 128>>>(out, in);
    return cudaDeviceSynchronize();
}
