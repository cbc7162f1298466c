// expect: clean
// flags: -arch=sm_90
// Thrust's and CUB's device-wide algorithms give the standard library's answers. Its argument is
// the number of items.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_histogram.cuh>
#include <numeric>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/unique.h>
#include <vector>

constexpr int bins = 64;

struct Descending {
    __host__ __device__ bool operator()(int left, int right) const {
        return left > right;
    }
};

struct IsOdd {
    __host__ __device__ bool operator()(int value) const {
        return value % 2;
    }
};

static int failures;

static void compare(const char *name, const thrust::device_vector<int> &got,
                    const std::vector<int> &want) {
    std::vector<int> seen(want.size());
    thrust::copy_n(got.begin(), want.size(), seen.begin());
    printf("%s: %s\n", name, seen == want ? "right" : "wrong");
    failures += seen != want;
}

int main(int argc, char **argv) { // NOLINT(bugprone-exception-escape): that fails the test.
    const int count = argc > 1 ? (int)strtol(argv[1], nullptr, 10) : 12000;
    std::vector<int> input(count), want(count), counts(bins);
    for (int i = 0; i < count; i++) counts[input[i] = i * 37 % bins]++;
    const thrust::device_vector<int> items(input.begin(), input.end());
    thrust::device_vector<int> out(count), keys(count);

    failures += thrust::reduce(items.begin(), items.end()) !=
                std::accumulate(input.begin(), input.end(), 0);

    thrust::inclusive_scan(items.begin(), items.end(), out.begin());
    std::partial_sum(input.begin(), input.end(), want.begin());
    compare("scan", out, want);

    thrust::copy_if(items.begin(), items.end(), out.begin(), IsOdd{});
    want.erase(std::copy_if(input.begin(), input.end(), want.begin(), IsOdd{}), want.end());
    compare("select", out, want);

    out = items;
    want = input;
    thrust::sort(out.begin(), out.end(), Descending{});
    std::sort(want.begin(), want.end(), Descending{});
    compare("merge sort", out, want);

    thrust::device_vector<int> sorted = items;
    thrust::sort(sorted.begin(), sorted.end());
    std::sort(want.begin(), want.end());
    compare("radix sort", sorted, want);

    thrust::reduce_by_key(sorted.begin(), sorted.end(), thrust::constant_iterator<int>(1),
                          keys.begin(), out.begin());
    compare("reduce by key", out, counts);

    thrust::unique(sorted.begin(), sorted.end());
    want.erase(std::unique(want.begin(), want.end()), want.end());
    compare("unique", sorted, want);

    size_t bytes = 0;
    void *scratch = nullptr;
    for (int pass = 0; pass < 2; pass++) {
        cub::DeviceHistogram::HistogramEven(scratch, bytes, items.data().get(), keys.data().get(),
                                            bins + 1, 0, bins, count);
        if (!scratch) cudaMalloc(&scratch, bytes);
    }
    compare("histogram", keys, counts);
    return failures;
}
