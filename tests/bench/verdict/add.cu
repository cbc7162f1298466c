// Adds two vectors of 2^24 floats.
#include <stdlib.h>

enum { N = 1 << 24 };

__global__ void add(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

int main(void) {
    static float a[N], b[N], c[N];
    for (int i = 0; i < N; i++) a[i] = i % 1000, b[i] = i % 77;
    float *d_a, *d_b, *d_c;
    cudaMalloc(&d_a, sizeof a);
    cudaMalloc(&d_b, sizeof b);
    cudaMalloc(&d_c, sizeof c);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);
    add<<<N / 256, 256>>>(d_a, d_b, d_c, N);
    cudaMemcpy(c, d_c, sizeof c, cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++)
        if (c[i] != a[i] + b[i]) return 1;
    return 0;
}
