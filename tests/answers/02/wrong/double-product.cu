// expect: wrong-answer
// Works in double and then rounds: sample 16,777,217 with scale 3 gives 50331652, not 50331648.
__global__ void keep_inside(float *xs, float *ys, int *count, int capacity, float *metres,
                            const int *samples, int n, float scale, float2 low, float2 high) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const float x = samples[2 * i] * (double)scale, y = samples[2 * i + 1] * (double)scale;
    if (x < low.x || x > high.x || y < low.y || y > high.y) return;
    const int slot = atomicAdd(count, 1);
    if (slot < capacity) {
        xs[slot] = x;
        ys[slot] = y;
    }
}
