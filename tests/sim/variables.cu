// Kernels for variables.c, which lists the thread's variables at each access to `at`. Every cell of
// `at` is used once, and holds -3 at first.
#include <cuda/atomic>

struct Pair {
    int count;
    float mean;
};

__device__ Pair pairs[2];
__device__ cuda::atomic<unsigned, cuda::thread_scope_device> counter;

extern "C" __global__ void kinds(int *at) {
    const int negative = at[0];
    unsigned big = negative;
    float third = negative / -9.0f;
    double wide = negative * 0.5;
    long long far = negative * 10000000000LL;
    Pair pair = {negative + 5, 1.5f};
    int row[2] = {negative, 4};
    int table[64] = {};
    int *pointer = at + 1;
    cuda::atomic_ref<int, cuda::thread_scope_device> cell(*pointer);
    cell.store(table[big % 64] + row[big % 2] + pair.count + (int)(third + wide + far));
}

extern "C" __global__ void scopes(int *at) {
    int total = at[0];
    bool is_first = true;
    for (int i = 1; i < 3; i++) {
        const int seen = at[i];
        total += is_first ? seen : 10;
        is_first = false;
        at[i + 2] = total;
    }
    if (total > 0) {
        const int total = at[5];
        at[6] = total;
    }
    at[7] = total;
}

extern "C" __global__ void choices(int *at) {
    int best = at[0];
    const int other = at[1] - 1;
    at[2] = 0;
    if (other < best) best = other;
    at[3] = 0;
    best = other > 0 ? best : 7;
    at[4] = best;
}

__device__ int bump(int *cell, int by) {
    const int seen = cell[0];
    by += 1;
    cell[1] = seen + by;
    return seen;
}

__forceinline__ __device__ void put(int *cell, int value) {
    *cell = value;
}

extern "C" __global__ void calls(int *at) {
    const int first = bump(at, 4);
    put(at + 2, bump(at + 3, first) * 2);
}

extern "C" __global__ void unused(int *at) {
    int old = at[0];
    at[1] = old;
    [[maybe_unused]] const int ignored = atomicExch(at + 2, 1);
    atomicExch(at + 3, 1);
}
