// Host code that misbehaves, in the way that its argument names. A comment tags the line to blame.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" int cublasSaxpy_v2(void **handle);

__global__ void race(int *cell) {
    *cell += 1; // [race]
}

__global__ void speak() {
    printf("from the device\n");
}

__global__ void await_host(volatile int *flag) {
    while (!*flag) continue;
}

static void crashes(const char *what, int *d_cells) {
    int *volatile nowhere = NULL, *shared;
    if (!strcmp(what, "device-pointer")) printf("%d\n", d_cells[1]); // [device-pointer]
    if (!strcmp(what, "free")) free(d_cells);                        // [free]
    if (!strcmp(what, "null")) *nowhere = 1;     // [null] NOLINT(clang-analyzer-core.*)
    if (!strcmp(what, "assert")) assert(!*what); // [assert]
    if (!strcmp(what, "exit")) exit(7);
    if (!strcmp(what, "race-then-abort")) {
        race<<<1, 2>>>(d_cells);
        abort();
    }
    if (!strcmp(what, "after-free")) {
        cudaMallocManaged(&shared, sizeof(int));
        cudaFree(shared);
        *shared = 1; // [after-free]
    }
}

static void refusals(const char *what) {
    void *handle;
    int *flag;
    cudaGraph_t graph;
    if (!strcmp(what, "graph")) cudaGraphCreate(&graph, 0);                    // [graph]
    if (!strcmp(what, "cublas")) cublasSaxpy_v2(&handle);                      // [cublas]
    for (volatile bool spins = !strcmp(what, "spin"); spins;) continue;        // [spin]
    for (bool calls = !strcmp(what, "calls"); calls;) cudaDeviceSynchronize(); // [calls] NOLINT
    for (volatile bool prints = !strcmp(what, "flood"); prints;) puts("and more");
    if (!strcmp(what, "garbage")) {
        static char noise[4096];
        memset(noise, 0xEE, sizeof noise);
        if (write(3, noise, sizeof noise) > 0) pause();
    }
    if (!strcmp(what, "fork")) {
        if (fork() == 0) _exit(cudaDeviceSynchronize()); // [fork]
        wait(NULL);
    }
    if (!strcmp(what, "handshake")) {
        cudaMallocHost(&flag, sizeof(int));
        *flag = 0;
        await_host<<<1, 1>>>(flag); // [handshake]
        *flag = 1;
    }
}

// Each run must get all of the input, and have the file to itself.
static int use_input_and_file(const char *path) {
    char line[32] = "", again[32] = "";
    int count = 0;
    while (fgets(line, sizeof line, stdin)) count++;
    FILE *file = fopen(path, "w+");
    fprintf(file, "%d", getpid());
    fflush(file);
    usleep(50000);
    rewind(file);
    const bool is_mine = fgets(again, sizeof again, file) && strtol(again, NULL, 10) == getpid();
    fclose(file);
    printf("%d lines\n", count);
    return count != 30000 || !is_mine;
}

int main(int argc, char **argv) {
    int *d_other, *d_cells;
    cudaMalloc(&d_other, 4), cudaMalloc((void **)&d_cells, 16);
    cudaMemset(d_cells, 0, 16);
    puts("started");
    crashes(argv[1], d_cells);
    refusals(argv[1]);
    if (!strcmp(argv[1], "input")) return use_input_and_file(argv[2]);
    if (!strcmp(argv[1], "orphan") && fork() == 0) return sleep(5);
    if (!strcmp(argv[1], "orphan")) speak<<<1, 1>>>();
}
