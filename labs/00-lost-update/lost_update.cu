// Lab 00: the lost update. Read README.md, then run: ./lab check 00
//
// Contract
//   For each i below n, add `amount` to cells[targets[i]].
//   - There are 10 cells. They need not start at zero. `amount` may be negative. No sum overflows.
//   - n is at most 150,000. The launch has at least n threads, in blocks of any size.
//   - Share the work: no thread reads `targets` more than 32 times, and in a large launch no block
//     makes more than half of the reads.

__global__ void add_to_cells(int *cells, const int *targets, int amount, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        const int cell = targets[i];
        // TODO: most of these additions go missing. The fix changes one line.
        cells[cell] = cells[cell] + amount;
    }
}
