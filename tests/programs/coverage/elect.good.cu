// expect: clean
// flags: -arch=sm_90
// `elect.sync`, which thrust::transform uses from sm_90, picks one lane of its mask and names it.
#include <cstdio>

enum { FIRST_LANE = 5 };

__managed__ int leaders, agreeing;

__global__ void elect() {
    if (threadIdx.x < FIRST_LANE) return;
    int is_leader = 0;
    unsigned leader = 0;
    asm volatile("{ .reg .pred p; elect.sync %1|p, %2; selp.s32 %0, 1, 0, p; }"
                 : "=r"(is_leader), "=r"(leader)
                 : "r"(~0U << FIRST_LANE));
    if (is_leader) leaders++;
    if (is_leader == (leader == threadIdx.x)) atomicAdd(&agreeing, 1);
}

int main() {
    elect<<<1, 32>>>();
    cudaDeviceSynchronize();
    printf("%d %d\n", leaders, agreeing);
}
