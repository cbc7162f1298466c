// expect: clean
// Each term comes from a different flag of the line in coverage.bats.
#include <cstdio>
#include <system.h>

extern "C" int from_library(void);

__managed__ int sum;

__global__ void add(int more) { sum = FROM_SYSTEM + FORCED + FROM_HOST + more; }

int main(int argc, char **) {
    add<<<1, 1>>>(from_library());
    cudaDeviceSynchronize();
    printf("%d %d\n", sum, char(-argc));
}
