// A tiled multiply of two 128 x 128 matrices. Its argument is how many launches to make, each on
// fresh input; with a second argument they are all on the same.
#include <stdlib.h>

enum { N = 128, TILE = 16 };

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        tile_a[y][x] = a[row * n + start + x];
        tile_b[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += tile_a[y][k] * tile_b[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

int main(int, char **words) {
    static float a[N * N], b[N * N], c[N * N];
    float *d_a, *d_b, *d_c;
    cudaMalloc(&d_a, sizeof a);
    cudaMalloc(&d_b, sizeof b);
    cudaMalloc(&d_c, sizeof c);
    const bool is_fresh = !words[2];
    for (int launch = 0; launch < strtol(words[1], NULL, 10); launch++) {
        if (is_fresh || launch == 0) {
            for (int i = 0; i < N * N; i++) a[i] = rand() % 16, b[i] = rand() % 16;
            cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
            cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);
        }
        multiply<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(d_a, d_b, d_c, N);
    }
    cudaMemcpy(c, d_c, sizeof c, cudaMemcpyDeviceToHost);
    for (int k = 0; k < N; k++) c[5] -= a[k] * b[k * N + 5];
    return c[5] != 0;
}
