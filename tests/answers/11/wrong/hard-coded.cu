// expect: wrong-answer
// fails: one-id-a-key no-waiting full-table cheap-repeats
// Says that the table is full.

constexpr unsigned NONE = 0xFFFFFFFF;

struct alignas(8) Slot {
    unsigned key;
    unsigned id;
};

__global__ void weld(Slot *table, unsigned capacity, const unsigned *keys, const unsigned *ids,
                     unsigned *welded, unsigned n) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        welded[i] = NONE;
}
