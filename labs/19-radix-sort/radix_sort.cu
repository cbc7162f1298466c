// Lab 19: radix sort. Read README.md, then run: ./lab check 19
//
// Contract
//   A key has four digits of 8 bits: digit 0 is its lowest byte. The host sorts n keys, fewer than
//   2^30, by launching count_digits, find_starts, and then sort_pass for passes 0 to 3.
//   Every block has 256 threads. `keys`, `in` and `out` are aligned to 16 bytes.
//
//   count_digits: any number of blocks; n may be 0. `counts` starts at zero. Afterwards
//     counts[256 * p + v] is the number of keys whose digit p has the value v.
//
//   find_starts: one block for each pass p. Set starts[256 * p + v] to the number of keys whose
//     digit p is less than v.
//
//   sort_pass: copy `in` to `out`, in rising order of digit `pass`. Keys with the same digit keep
//   their order. `starts` points at the 256 starts of this pass, and n is at least 1.
//   - Tile t is the tile_size keys from in[t * tile_size] on; the last tile may be shorter.
//     tile_size is 1 to 8,192. There is a block for each tile, 2^17 at most, started in any order.
//   - *ticket and `status` start at zero. status[256 * t + v] is what tile t says about value v:
//       0            nothing yet
//       COUNT | c    tile t has c keys whose digit is v
//       TOTAL | c    tiles 0 to t together have c of them
//   - A tile may have to poll a slow one 100,000 times. At most 1,100 are under way at once.
//   - `look-back` also tests a launch that is under way, as lab 13 did: *ticket and the words of
//     the tiles below it are set as if those blocks had paused, and the grid has only the rest.

constexpr unsigned COUNT = 1U << 30, TOTAL = 1U << 31;

// TODO: everything.

__global__ void count_digits(const unsigned *keys, unsigned n, unsigned *counts) {
}

__global__ void find_starts(const unsigned *counts, unsigned *starts) {
}

__global__ void sort_pass(const unsigned *in, unsigned *out, unsigned n, unsigned tile_size,
                          unsigned pass, const unsigned *starts, unsigned *ticket,
                          unsigned *status) {
}
