// expect: clean
// Copies that travel in pieces arrive whole, and large allocations work where they are touched.
#include <vector>

#include "../expect.h"

constexpr size_t mebibyte = 1 << 20;

__global__ void put(int *cell, int value) {
    *cell = value;
}
__global__ void put_through(int **where, int value) {
    **where = value;
}

static void do_nothing(void *) {
}

static void copy_in_pieces() {
    const size_t width = 70001, height = 9, host_pitch = 70020, size = host_pitch * height;
    std::vector<char> sent(size), seen(size), want(size);
    for (size_t i = 0; i < size; i++) sent[i] = char(i % 251);
    for (size_t i = 0; i < size; i++) want[i] = i % host_pitch < width ? sent[i] : 0;
    char *rows = nullptr, *line = nullptr;
    size_t pitch = 0;
    OK(cudaMallocPitch(&rows, &pitch, width, height));
    OK(cudaMemcpy2D(rows, pitch, sent.data(), host_pitch, width, height, cudaMemcpyDefault));
    OK(cudaMemcpy2D(seen.data(), host_pitch, rows, pitch, width, height, cudaMemcpyDefault));
    EXPECT(seen == want);

    // Behind a host function, the pieces wait in its queue.
    OK(cudaMallocManaged(&line, size));
    OK(cudaLaunchHostFunc(0, do_nothing, nullptr));
    OK(cudaMemcpyAsync(line, sent.data(), size, cudaMemcpyDefault));
    OK(cudaMemcpy(seen.data(), line, size, cudaMemcpyDefault));
    EXPECT(seen == sent && line[size - 1] == sent.back());
}

static void touch_sparsely() {
    const size_t count = 16 * mebibyte;
    int *pinned = nullptr, **where = managed<int *>(1);
    OK(cudaMallocHost(&pinned, count * sizeof(int)));
    pinned[count - 1] = 1;
    pinned[count / 8] = 2;
    // The kernel's arguments do not show that it reaches the untouched middle.
    *where = pinned + count / 2;
    put_through<<<1, 1>>>(where, 3);
    finish_kernels();
    EXPECT(pinned[count - 1] == 1 && pinned[count / 8] == 2 && pinned[count / 2] == 3);
}

static void fill_the_card() {
    size_t before = 0, after = 0, total = 0;
    int *large = nullptr, *extra = nullptr, seen = 0;
    OK(cudaMemGetInfo(&before, &total));
    OK(cudaMalloc(&large, 1536 * mebibyte));
    OK(cudaMemGetInfo(&after, &total));
    EXPECT(before - after == 1536 * mebibyte);
    EXPECT(cudaMalloc(&extra, after + 1) == cudaErrorMemoryAllocation && !extra);
    cudaGetLastError();
    put<<<1, 1>>>(large + 300 * mebibyte, 7);
    OK(cudaMemcpy(&seen, large + 300 * mebibyte, sizeof seen, cudaMemcpyDeviceToHost));
    EXPECT(seen == 7);
}

static void use_the_default_pool() {
    cudaMemPool_t pool;
    unsigned long long threshold = 4096, seen = 0;
    int *cell = nullptr;
    OK(cudaDeviceGetDefaultMemPool(&pool, 0));
    OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &seen));
    EXPECT(seen == threshold);
    OK(cudaMallocFromPoolAsync(&cell, sizeof *cell, pool, 0));
    put<<<1, 1>>>(cell, 1);
    OK(cudaFreeAsync(cell, 0));
}

int main() {
    touch_sparsely();
    fill_the_card();
    use_the_default_pool();
    copy_in_pieces();
    return verdict();
}
