// expect: clean
// A managed allocation and a launch for each item, and one wait. Its argument is the count.
#include <cstdlib>
#include <vector>
__global__ void twice(int *n) {
    *n *= 2;
}
int main(int argc, char **argv) {
    std::vector<int *> items(argc > 1 ? (int)strtol(argv[1], nullptr, 10) : 500);
    for (int *&item : items) {
        cudaMallocManaged(&item, sizeof *item);
        *item = 21;
        twice<<<1, 1>>>(item);
    }
    cudaDeviceSynchronize();
    for (int *item : items)
        if (*item != 42 || cudaFree(item) != cudaSuccess) return 1;
}
