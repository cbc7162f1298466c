// expect: clean
// Each term comes from a different flag of the line in coverage.bats.
#include <cstdio>

#if __has_include(<course.h>)
#include <course.h>
#else
enum { FROM_SYSTEM, FORCED, FROM_HOST }; // For the linter, which has none of the flags.
#endif

extern "C" int from_library(void);

__managed__ int sum;

__global__ void add(int more) {
    sum = FROM_SYSTEM + FORCED + FROM_HOST + more;
}

int main(int argc, char **) {
    add<<<1, 1>>>(from_library());
    cudaDeviceSynchronize();
    printf("%d %d\n", sum, char(-argc));
}
