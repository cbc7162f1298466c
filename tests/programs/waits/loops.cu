// Loops that never end, loops that cannot end within the limit, and their twins that do end. The
// argument names the kernel. A comment after each loop gives its name, so that its line is known.
#include <cstdio>
#include <cstring>

constexpr int long_enough = 1000000; // More laps than it takes for a loop to be looked into.

struct Bounds {
    int first, last, step;
};

__device__ __noinline__ void bump(int *cell) {
    atomicAdd(cell, 1);
}

__global__ void narrow_counter(int *cells, int n) {
    for (unsigned char i = 0; i < n; i++) cells[i] += 1; // narrow_counter
}

__global__ void short_counter(int *cells, int n) {
    for (short i = 0; i < n * 200; i++) cells[1] += i; // short_counter
}

__global__ void steps_over(int *cells, int n) {
    for (unsigned i = 1; i != n; i += 2) cells[i % 64] = (int)i; // steps_over
}

__global__ void stands_still(int *cells, Bounds bounds) {
    for (int i = bounds.first; i < bounds.last; i += bounds.step) bump(cells); // stands_still
}

__global__ void inner_is_honest(int *cells, int n) {
    while (n > 0) { // inner_is_honest
        for (int i = 0; i < n; i++) cells[i] += cells[i + 1] > 3 ? 1 : 2;
    }
}

__global__ void with_barrier(int *cells, int n) {
    for (int half = n; half >= 0; half /= 2) { // with_barrier
        cells[threadIdx.x] += 1;
        __syncthreads();
    }
}

__global__ void unset_flag(int *cells, int) {
    while (atomicAdd(&cells[0], 0) == 0) atomicAdd(&cells[1], 1); // unset_flag
}

__global__ void wrong_way(int *cells, int n) {
    for (unsigned i = n + 1; i != n; i++) *cells += 1; // wrong_way
}

__global__ void all_too_long(int *cells, int n) {
    int sum = 0;
    for (int i = 0; i < n * 1000; i++) sum += i ^ (int)threadIdx.x; // all_too_long
    atomicAdd(cells, sum);
}

__global__ void runs_off(int *cells, int) {
    for (unsigned i = long_enough - 1; i >= 0; i--) cells[i] = 1; // runs_off
}

__global__ void counts_up(int *cells, int) {
    for (int i = 0; i < long_enough; i++) *cells += 1;
}

__global__ void wraps_to_its_end(int *cells, int n) {
    for (unsigned i = -long_enough; i != n; i++) *cells += 1;
}

__global__ void breaks_out(int *cells, int) {
    for (;;)
        if (++*cells == long_enough) break;
}

__global__ void bound_moves(int *cells, int) {
    for (unsigned i = 0; cells[0] == 0; i++) cells[i < long_enough ? 1 : 0] += 1;
}

__global__ void late_flag(int *cells, int) {
    if (blockIdx.x == 0)
        while (atomicAdd(&cells[0], 0) == 0) atomicAdd(&cells[1], 1);
    else if (blockIdx.x == 2)
        for (int i = 0; i <= long_enough; i++) atomicAdd(&cells[i == long_enough ? 0 : 2], 1);
}

int main(int, char **words) {
    const auto is = [&](const char *name) { return strcmp(words[1], name) == 0; };
    int *cells = nullptr;
    cudaMalloc(&cells, long_enough * sizeof *cells);
    cudaMemset(cells, 0, long_enough * sizeof *cells);
    if (is("narrow_counter")) narrow_counter<<<1, 1>>>(cells, 300);
    if (is("short_counter")) short_counter<<<1, 1>>>(cells, 300);
    if (is("steps_over")) steps_over<<<1, 1>>>(cells, 300);
    if (is("stands_still")) stands_still<<<64, 64>>>(cells, Bounds{0, 300, 0});
    if (is("inner_is_honest")) inner_is_honest<<<1, 1>>>(cells, 300);
    if (is("with_barrier")) with_barrier<<<1, 64>>>(cells, 300);
    if (is("unset_flag")) unset_flag<<<2, 32>>>(cells, 0);
    if (is("wrong_way")) wrong_way<<<1, 1>>>(cells, 300);
    if (is("all_too_long")) all_too_long<<<64, 256>>>(cells, 300);
    if (is("runs_off")) runs_off<<<1, 1>>>(cells, 0);
    if (is("honest")) {
        void (*const kernels[])(int *, int) = {counts_up, wraps_to_its_end, breaks_out, bound_moves,
                                               late_flag};
        for (const auto kernel : kernels) {
            kernel<<<kernel == late_flag ? 3 : 1, 1>>>(cells, 300);
            cudaMemset(cells, 0, 4 * sizeof *cells);
        }
    }
    return cudaDeviceSynchronize() != cudaSuccess;
}
