// expect: clean
// A host and a running kernel hand data to each other through flags of system scope.
#include <stdio.h>

#include <atomic>

// So that no card waits for ever, whatever the host does.
__device__ bool await(int *flag, int value) {
    const long long start = clock64();
    while (atomicAdd_system(flag, 0) < value)
        if (clock64() - start > 4000000000LL) return false;
    __threadfence_system();
    return true;
}

__device__ void announce(int *flag, int value) {
    __threadfence_system();
    atomicExch_system(flag, value);
}

__global__ void tell_host(int *ready, int *data) {
    data[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x) return;
    __threadfence_system();
    atomicAdd_system(ready, 1);
}

// Device scope is enough between the blocks. Only the last of them speaks to the host.
__global__ void last_tells_host(int *ready, int *data) {
    static __device__ unsigned ticket;
    data[blockIdx.x] = 1;
    __threadfence();
    if (atomicInc(&ticket, gridDim.x - 1) == gridDim.x - 1) announce(ready, 1);
}

__global__ void all_fence_and_one_tells(int *ready, int *data) {
    data[threadIdx.x] = 2;
    __threadfence_system();
    __syncthreads();
    if (threadIdx.x == 0) atomicExch_system(ready, 2);
}

__global__ void only_write(int *data) {
    *data = 9;
}

__global__ void only_tell(int *ready) {
    announce(ready, 3);
}

__global__ void ping_pong(int *ping, int *pong, int *data, int rounds) {
    for (int round = 1; round <= rounds; round++) {
        if (!__syncthreads_and(threadIdx.x || await(ping, round))) return;
        data[threadIdx.x] *= 2;
        __syncthreads();
        if (threadIdx.x == 0) announce(pong, round);
    }
}

__global__ void work_until_told(int *stop, int *laps) {
    const long long start = clock64();
    do {
        atomicAdd(laps, 1);
    } while (!atomicAdd_system(stop, 0) && clock64() - start < 4000000000LL);
}

static int wrong;

static void converse(int *flags, int *data) {
    int *ping = flags, *ready = flags + 2;
    std::atomic<int> *pong = (std::atomic<int> *)(flags + 1);
    flags[0] = flags[1] = flags[2] = 0;
    tell_host<<<2, 4>>>(ready, data);
    while (__atomic_load_n(ready, __ATOMIC_ACQUIRE) < 2) continue;
    wrong += data[3] + data[6] != 5;
    *ready = 0;
    cudaDeviceSynchronize();

    last_tells_host<<<4, 1>>>(ready, data);
    while (__atomic_load_n(ready, __ATOMIC_ACQUIRE) < 1) continue;
    wrong += data[0] + data[3] != 2;
    cudaDeviceSynchronize();
    all_fence_and_one_tells<<<1, 4>>>(ready, data);
    while (__atomic_load_n(ready, __ATOMIC_ACQUIRE) < 2) continue;
    wrong += data[0] + data[3] != 4;
    cudaDeviceSynchronize();

    only_write<<<1, 1>>>(data);
    cudaMemsetAsync(data + 1, 0, sizeof(int));
    only_tell<<<1, 1>>>(ready);
    while (__atomic_load_n(ready, __ATOMIC_ACQUIRE) < 3) continue;
    wrong += data[0] + data[1] != 9;
    cudaDeviceSynchronize();

    ping_pong<<<1, 4>>>(ping, flags + 1, data, 3);
    wrong += cudaStreamQuery(0) != cudaErrorNotReady;
    for (int round = 1; round <= 3; round++) {
        for (int i = 0; i < 4; i++) data[i] = round + i;
        __atomic_store_n(ping, round, __ATOMIC_RELEASE);
        while (*pong != round) continue;
        for (int i = 0; i < 4; i++) wrong += data[i] != 2 * (round + i);
    }
    wrong += cudaDeviceSynchronize() != cudaSuccess;
}

int main() {
    int *flags, *data, *laps;
    cudaHostAlloc(&flags, 3 * sizeof(int), cudaHostAllocMapped);
    cudaHostAlloc(&data, 8 * sizeof(int), cudaHostAllocMapped);
    converse(flags, data);
    cudaMallocManaged(&flags, 3 * sizeof(int));
    cudaMallocManaged(&data, 8 * sizeof(int));
    converse(flags, data);

    cudaMalloc(&laps, sizeof(int));
    cudaMemset(laps, 0, sizeof(int));
    work_until_told<<<1, 1>>>(flags + 2, laps);
    __atomic_store_n(flags + 2, 1, __ATOMIC_SEQ_CST);
    wrong += cudaDeviceSynchronize() != cudaSuccess;
    puts(wrong ? "wrong" : "right");
    return wrong != 0;
}
