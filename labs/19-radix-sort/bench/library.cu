// CUB's radix sort, for bench.c. With no scratch memory it only says how much it needs.

#include <cub/device/device_radix_sort.cuh>

extern "C" int library_sort(void *scratch, size_t *scratch_bytes, const unsigned *keys,
                            unsigned *sorted, unsigned n) {
    return cub::DeviceRadixSort::SortKeys(scratch, *scratch_bytes, keys, sorted, (int)n);
}
