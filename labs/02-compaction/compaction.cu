// Lab 02: compaction. Read README.md, then run: ./lab check 02
//
// Contract
//   Point i, for i below n, is (samples[2i] * scale, samples[2i + 1] * scale), worked out in float.
//   - Count the points inside the box from `low` to `high`, edges included, in *count, which starts
//     at 0. Count them all, even those for which the lists have no room.
//   - Pack them into xs and ys from index 0, in any order, each x beside its own y. The lists hold
//     `capacity` points, which may be 0; if more are inside, any of them may fill the lists.
//   - `metres` is room for 2n floats, to use or to ignore. It holds leftovers at first.
//   - `scale` is positive, and `low` is not above `high`.
//   - For marks, n is at most 140,000; `--gpu` goes further.
//   - The launch has at least n threads, in blocks of any size.
//   - Share the work: no thread reads `samples` more than 64 times, and in a large launch no block
//     makes more than half of the reads.

__global__ void keep_inside(float *xs, float *ys, int *count, int capacity, float *metres,
                            const int *samples, int n, float scale, float2 low, float2 high) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    // TODO, step 1: the count is too low. The fix changes two lines and deletes two.
    metres[i] = samples[i] * scale;
    metres[n + i] = samples[n + i] * scale;
    const float x = metres[2 * i];
    const float y = metres[2 * i + 1];
    if (x < low.x || x > high.x || y < low.y || y > high.y) return;

    // TODO, step 2: the lists have gaps, and can overflow. The fix turns three lines into two.
    atomicAdd(count, 1);
    if (capacity == 0) return; // The caller wants only the count.
    const int slot = *count - 1;
    xs[slot] = x;
    ys[slot] = y;
}
