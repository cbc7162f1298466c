// expect: hang
// Uses -1 in the cell as "locked": hangs when a cell holds -1, e.g. start 0, amount -1, n = 2.
__global__ void add_to_cells(int *cells, const int *targets, int amount, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int *cell = &cells[targets[i]];
    for (;;) {
        const int old = atomicExch(cell, -1);
        if (old != -1) {
            atomicExch(cell, old + amount);
            break;
        }
        __nanosleep(32);
    }
}
