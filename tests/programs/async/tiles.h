// What the tests of asynchronous copies share. Each block goes through TILES tiles of its input,
// and each thread sums the elements that its mirror image in the block has fetched.
#pragma once
#include "../expect.h"

enum { THREADS = 64, BLOCKS = 2, TILES = 5 };
#define TILE_BYTES (THREADS * sizeof(int))

#define KERNEL(name) __global__ void name(int *in, int *out)
#define CHECK(name) EXPECT(sums_are_right(name))

__device__ inline int *tile_at(int *in, int tile) {
    return in + (blockIdx.x * TILES + tile) * THREADS;
}

__device__ inline int mirror() {
    return THREADS - 1 - threadIdx.x;
}

__device__ inline int &result(int *out) {
    return out[blockIdx.x * THREADS + threadIdx.x];
}

__device__ inline unsigned in_shared(const void *pointer) {
    return __cvta_generic_to_shared(pointer);
}

static bool sums_are_right(void (*kernel)(int *, int *)) {
    int *in = managed<int>(BLOCKS * TILES * THREADS), *out = managed<int>(BLOCKS * THREADS);
    for (int i = 0; i < BLOCKS * TILES * THREADS; i++) in[i] = i * i % 1009;
    kernel<<<BLOCKS, THREADS>>>(in, out);
    finish_kernels();
    for (int i = 0; i < BLOCKS * THREADS; i++) {
        for (int tile = 0; tile < TILES; tile++) {
            const int at = (i / THREADS * TILES + tile + 1) * THREADS - 1 - i % THREADS;
            out[i] -= at * at % 1009;
        }
        if (out[i]) return false;
    }
    return true;
}
