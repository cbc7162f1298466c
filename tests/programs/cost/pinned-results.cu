// expect: clean
// Fetches results into a pinned buffer in 4 KiB pieces, and reads each. Its argument is the count.
#include <cstdlib>
int main(int argc, char **argv) {
    const long n = argc > 1 ? strtol(argv[1], nullptr, 10) : 2000;
    char *h, *d;
    cudaMallocHost(&h, n * 4096);
    cudaMalloc(&d, 4096);
    cudaMemset(d, 7, 4096);
    for (long i = 0; i < n; i++) {
        cudaMemcpy(h + i * 4096, d, 4096, cudaMemcpyDeviceToHost);
        if (h[i * 4096] != 7) return 1;
    }
}
