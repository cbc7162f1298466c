// expect: clean
// Adds two vectors of floats, with large copies each way. Its argument is their length.
#include <cstdlib>
__global__ void add(const float *a, const float *b, float *sum, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) sum[i] = a[i] + b[i];
}
int main(int argc, char **argv) {
    const int n = argc > 1 ? (int)strtol(argv[1], nullptr, 10) : 1 << 16;
    const size_t bytes = n * sizeof(float);
    float *host[3], *device[3];
    for (int k = 0; k < 3; k++) {
        host[k] = (float *)malloc(bytes);
        cudaMalloc(&device[k], bytes);
    }
    for (int i = 0; i < n; i++) host[0][i] = i % 1000, host[1][i] = i % 7;
    for (int k = 0; k < 2; k++) cudaMemcpy(device[k], host[k], bytes, cudaMemcpyHostToDevice);
    add<<<(n + 255) / 256, 256>>>(device[0], device[1], device[2], n);
    cudaMemcpy(host[2], device[2], bytes, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++)
        if (host[2][i] != host[0][i] + host[1][i]) return 1;
}
