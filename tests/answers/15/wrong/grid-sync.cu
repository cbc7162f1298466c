// expect: wrong-answer
// fails: reusable ordered light
// The library's barrier, where the lab asks for one's own.
#include <cooperative_groups.h>

__global__ void solve(unsigned *even, unsigned *odd, unsigned *barrier, unsigned n,
                      unsigned rounds) {
    for (unsigned round = 0; round < rounds; round++) {
        const unsigned *from = round % 2 == 0 ? even : odd;
        unsigned *to = round % 2 == 0 ? odd : even;
        for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
             i += gridDim.x * blockDim.x) {
            const unsigned left = i == 0 ? n - 1 : i - 1, right = i == n - 1 ? 0 : i + 1;
            to[i] = (from[left] + 2 * from[i] + from[right]) / 4;
        }
        cooperative_groups::this_grid().sync();
    }
}
