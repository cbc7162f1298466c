// Loops that never end, loops that cannot end within the limit, and their twins that do end. A
// comment after a loop gives its kernel's name, so that loops.c can find its line.

constexpr int long_enough = 1000000; // More laps than it takes for a loop to be looked into.

struct Bounds {
    int first, last, step;
};

__device__ __noinline__ void bump(int *cell) {
    atomicAdd(cell, 1);
}

// NOLINTBEGIN(bugprone-too-small-loop-variable,bugprone-infinite-loop): these are the faults.
extern "C" __global__ void narrow_counter(int *cells, int n) {
    for (unsigned char i = 0; i < n; i++) cells[i] += 1; // narrow_counter
}

extern "C" __global__ void short_counter(int *cells, int n) {
    for (short i = 0; i < n * 200; i = (short)(i + 1U)) atomicAdd(cells, i); // short_counter
}

extern "C" __global__ void steps_over(int *cells, int n) {
    for (unsigned i = 1; i != n; i += 2) cells[i % 64] = (int)i; // steps_over
}

extern "C" __global__ void stands_still(int *cells, int, Bounds bounds) {
    for (int i = bounds.first; i < bounds.last; i += bounds.step) bump(cells); // stands_still
}

extern "C" __global__ void inner_is_honest(int *cells, int n) {
    while (n > 0) { // inner_is_honest
        for (int i = 0; i < n; i++) cells[i] += cells[i + 1] > 3 ? 1 : 2;
    }
}

// NOLINTEND(bugprone-too-small-loop-variable,bugprone-infinite-loop)

extern "C" __global__ void with_barrier(int *cells, int n) {
    for (int half = n; half >= 0; half /= 2) { // with_barrier
        cells[threadIdx.x] += 1;
        __syncthreads();
    }
}

extern "C" __global__ void unset_flag(int *cells, int) {
    while (atomicAdd(&cells[0], 0) == 0) atomicAdd(&cells[1], 1); // unset_flag
}

extern "C" __global__ void wrong_way(int *cells, int n) {
    for (unsigned i = n + 1; i != n; i++) atomicAdd(cells, 1); // wrong_way
}

extern "C" __global__ void all_too_long(int *cells, int n) {
    int sum = 0;
    for (int i = 0; i < n * 1000; i++) sum += sum * i + 1; // all_too_long
    atomicAdd(cells, sum);
}

extern "C" __global__ void each_short_but_many(int *cells, int n) {
    int sum = 0;
    for (int i = 0; i < n * 30; i++) sum += sum * cells[i] + 1; // each_short_but_many
    if (sum == 1) *cells = sum;
}

extern "C" __global__ void runs_off(int *cells, int) {
    for (unsigned i = long_enough - 1; i >= 0; i--) cells[i] = 1; // runs_off
}

extern "C" __global__ void counts_up(int *cells, int) {
    for (int i = 0; i < long_enough; i++) *cells += 1;
}

extern "C" __global__ void wraps_to_its_end(int *cells, int n) {
    for (unsigned i = -long_enough; i != n; i++) *cells += 1;
}

extern "C" __global__ void breaks_out(int *cells, int) {
    for (;;)
        if (++*cells == long_enough) break;
}

extern "C" __global__ void bound_moves(int *cells, int) {
    for (unsigned i = 0; cells[0] == 0; i++) cells[i < long_enough ? 1 : 0] += 1;
}

extern "C" __global__ void late_flag(int *cells, int) {
    if (blockIdx.x == 0)
        while (atomicAdd(&cells[0], 0) == 0) atomicAdd(&cells[1], 1);
    else if (blockIdx.x == 2)
        for (int i = 0; i <= long_enough; i++) atomicAdd(&cells[i == long_enough ? 0 : 2], 1);
}

extern "C" __global__ void ends_by_call(int *cells, int) {
    while (*(volatile int *)cells < long_enough / 2) bump(cells);
}

extern "C" __global__ void ends_by_pointer(int *cells, int n) {
    int left[2] = {long_enough / 2, 0};
    while (left[0]) {
        left[n % 2] -= 1;
        *cells += 1;
    }
}

extern "C" __global__ void ends_by_shared_flag(int *cells, int) {
    __shared__ int is_done;
    if (threadIdx.x == 0) is_done = 0;
    __syncthreads();
    for (int i = 0; !is_done; i++) {
        cells[threadIdx.x] += 1;
        __syncthreads();
        if (threadIdx.x == 1 && i == long_enough / 4) is_done = 1;
        __syncthreads();
    }
}

extern "C" __global__ void only_few_are_long(int *cells, int) {
    const unsigned laps = blockIdx.x == 0 && threadIdx.x < 2 ? long_enough : 1;
    int sum = 0;
    for (unsigned i = 0; i < laps; i++) sum += sum * sum + 1;
    atomicAdd(cells, sum);
}
