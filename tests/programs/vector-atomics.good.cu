// expect: clean
// Adds vectors atomically, and checks the sums and the old values that come back.
#include <stdio.h>

constexpr int THREADS = 64;

__global__ void add(float4 *four, float2 *two, float *old_sums) {
    const float4 old = atomicAdd(four, make_float4(1, 2, 3, 4));
    atomicAdd(&four->w, 1.0F); // Each element is atomic by itself, so this does not race.
    atomicAdd(two, make_float2(old.x, old.z));
    // The results take the place of the operands, in the other order.
    float a = 5, b = 7;
    asm volatile("atom.global.add.v2.f32 {%1, %0}, [%2], {%0, %1};"
                 : "+f"(a), "+f"(b)
                 : "l"(__cvta_generic_to_global(two + 1)));
    atomicAdd(old_sums, b);
}

int main(void) {
    float *cells = NULL;
    cudaMallocManaged(&cells, 9 * sizeof(float));
    for (int i = 0; i < 9; i++) cells[i] = 0;
    add<<<2, THREADS / 2>>>((float4 *)cells, (float2 *)(cells + 4), cells + 8);
    cudaDeviceSynchronize();
    const float n = THREADS, pairs = n * (n - 1) / 2;
    const float wanted[9] = {n, 2 * n, 3 * n, 5 * n, pairs, 3 * pairs, 5 * n, 7 * n, 5 * pairs};
    int wrong = 0;
    for (int i = 0; i < 9; i++) wrong += cells[i] != wanted[i];
    puts(wrong ? "wrong" : "right");
    return wrong;
}
