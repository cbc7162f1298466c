// Programs that go on long after a race. The argument says how: in one launch of 2^24 threads, in
// every trial, or after writing a file.
#include <cstdio>
#include <cstring>

__global__ void count(int *total) {
    *total += 1; // fault
}

__global__ void count_well(int *total, int laps) {
    for (int i = 0; i < laps; i++) atomicAdd(total, 1);
}

static void append(const char *line) {
    FILE *log = fopen("log", "a");
    fputs(line, log);
    fclose(log);
}

int main(int, char **words) {
    int *total = nullptr;
    cudaMalloc(&total, sizeof *total);
    cudaMemset(total, 0, sizeof *total);
    if (strcmp(words[1], "launch") == 0) count<<<1 << 16, 256>>>(total);
    if (strcmp(words[1], "trials") == 0) {
        count<<<1, 2>>>(total);
        for (int i = 0; i < 3; i++) count_well<<<1, 1>>>(total, 1000000 + i);
    }
    if (strcmp(words[1], "file") == 0) {
        append("begun\n");
        count<<<1, 2>>>(total);
        for (int i = 0; i < 20000; i++) count_well<<<1, 1>>>(total, 100000 + i);
        append("ended\n");
    }
    puts("the end");
    return cudaDeviceSynchronize() != cudaSuccess;
}
