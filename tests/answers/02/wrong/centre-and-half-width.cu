// expect: wrong-answer
// |x - centre| > half-width rounds, and drops edge points: sample 1, scale 0.1f, box 0.1f to 0.7f
// counts 0.

__global__ void keep_inside(float *xs, float *ys, int *count, int capacity, float *metres,
                            const int *samples, int n, float scale, float2 low, float2 high) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    const float x = samples[2 * i] * scale;
    const float y = samples[2 * i + 1] * scale;
    if (fabsf(x - (low.x + high.x) / 2) > (high.x - low.x) / 2 ||
        fabsf(y - (low.y + high.y) / 2) > (high.y - low.y) / 2)
        return;
    const int slot = atomicAdd(count, 1);
    if (slot >= capacity) return;
    xs[slot] = x;
    ys[slot] = y;
}
