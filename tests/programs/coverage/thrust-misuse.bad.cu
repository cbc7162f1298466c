// expect: global-race out-of-bounds
// What Thrust's own code is allowed hides no fault in a functor or in the arguments.
#include <thrust/execution_policy.h>
#include <thrust/sequence.h>
#include <thrust/unique.h>

constexpr int count = 4000;

struct SameTen {
    int *calls;
    __device__ bool operator()(int left, int right) const {
        if (calls) ++*calls; // fault: global-race
        return left / 10 == right / 10;
    }
};

int main() { // NOLINT(bugprone-exception-escape): the last call is meant to fail.
    int *items, *small;
    cudaMalloc(&items, 2 * count * sizeof(int));
    cudaMalloc(&small, 8 * sizeof(int));
    int *const end = items + count;
    thrust::sequence(thrust::device, items, end + count);
    thrust::unique_copy(thrust::device, items, end, end, SameTen{items + 2 * count - 1});
    thrust::unique_copy(thrust::device, items, end, end - 10, SameTen{}); // fault: global-race
    thrust::sequence(thrust::device, items, end);
    thrust::unique_copy(thrust::device, items, end, items, SameTen{}); // right
    thrust::sequence(thrust::device, items, end);
    thrust::unique_copy(thrust::device, items, end, small, SameTen{}); // fault: out-of-bounds
}
