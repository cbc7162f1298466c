// expect: clean
// flags: -arch=sm_80
// An asynchronous copy is read after its wait and then a block barrier, which is right.
#include <cuda_pipeline.h>
#include <stdio.h>

#define N 64

__global__ void mirror(const int *in, int *out) {
    __shared__ int tile[N];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[threadIdx.x] = tile[N - 1 - threadIdx.x];
}

static int verdict(long long got, long long want) {
    cudaError_t err = cudaGetLastError();
    int ok = err == cudaSuccess && got == want;
    printf("%s: got %lld, want %lld (%s)\n", ok ? "right" : "wrong", got, want,
           cudaGetErrorString(err));
    return ok ? 0 : 1;
}

int main(void) {
    int values[N], right = 0, *d_in, *d_out;
    for (int i = 0; i < N; i++) values[i] = i + 1;
    cudaMalloc(&d_in, sizeof values);
    cudaMalloc(&d_out, sizeof values);
    cudaMemcpy(d_in, values, sizeof values, cudaMemcpyHostToDevice);
    mirror<<<1, N>>>(d_in, d_out);
    cudaMemcpy(values, d_out, sizeof values, cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++) right += values[i] == N - i;
    return verdict(right, N);
}
