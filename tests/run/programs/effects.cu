// Does to its surroundings what its first argument says, and then launches a kernel.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

__global__ void count(int *total, bool is_racy) {
    // Only a schedule that stops a thread between two atomics leads here.
    const int ticket = atomicAdd(total, 1);
    if (is_racy && atomicAdd(total, 0) != ticket + 1) total[1] = ticket; // [late]
}

__global__ void note_last(int *last) {
    atomicExch(last, threadIdx.x);
}

static void echo_line(FILE *file) {
    // By the byte, so that it takes no more than the line.
    for (char byte = 0; byte != '\n' && read(fileno(file), &byte, 1) == 1;) putchar(byte);
}

int main(int, char **words) {
    const char *what = words[1];
    if (!strcmp(what, "line")) echo_line(stdin);
    if (!strcmp(what, "open")) echo_line(fopen(words[2], "r"));
    // NOLINTNEXTLINE(cert-env33-c)
    if (!strcmp(what, "shell") && system(words[2]) != 0) return 1;
    if (!strcmp(what, "rename") && rename(words[2], words[3]) != 0) return 1;
    if (!strcmp(what, "append") || !strcmp(what, "late")) fputs("once\n", fopen(words[2], "a"));
    int *total;
    cudaMalloc(&total, 2 * sizeof(int));
    cudaMemset(total, 0, 2 * sizeof(int));
    count<<<1, 8>>>(total, !strcmp(what, "late"));
    if (strcmp(what, "clock") != 0) return cudaDeviceSynchronize();
    int last = 0;
    note_last<<<1, 8>>>(total);
    cudaMemcpy(&last, total, sizeof last, cudaMemcpyDeviceToHost);
    timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    printf("ends at %ld.%09ld\n", now.tv_sec, now.tv_nsec);
}
