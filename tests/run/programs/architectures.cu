// Right for old cards, and racy for newer ones.
#include "../../programs/expect.h"

__global__ void count(int *total) {
#if __CUDA_ARCH__ >= 800
    *total += 1; // [newer]
#else
    atomicAdd(total, 1);
#endif
}

int main() {
    count<<<1, 2>>>(managed<int>(1));
    return verdict();
}
