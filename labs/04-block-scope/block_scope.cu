// Lab 04: block scope. Read README.md, then run: ./lab check 04
//
// Contract
//   For each i below n, with readings[i] from 0 to 255:
//   - Add 1 to bin readings[i] / BIN_WIDTH in row i / blockDim.x of `bins`. Each block has a row of
//     BIN_COUNT bins to itself.
//   - Add the reading to *total, which all blocks share.
//   - If the reading is above `limit`, add 1 to *alarms, which the CPU and other GPUs update too
//     while this kernel runs.
//   No counter need start at zero. Every atomic on one must have the narrowest scope that is right.
//   The launch has at least n threads, in blocks of any size.
//   `limit` may be any int. For marks, n is at most 70,000; `--gpu` goes further.
//   Share the work: no thread reads `readings` more than 32 times, and in a large launch no block
//   makes more than half of the reads.

constexpr int BIN_COUNT = 8;
constexpr int BIN_WIDTH = 32;

__global__ void tally_readings(int *bins, int *total, int *alarms, const int *readings, int limit,
                               int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const int reading = readings[i];
    int *row = &bins[blockIdx.x * BIN_COUNT];

    // TODO: the scope of each atomic may be too narrow, too wide or right.
    atomicAdd(&row[reading / BIN_WIDTH], 1);
    atomicAdd_block(total, reading);
    if (reading > limit) atomicAdd(alarms, 1);
}
