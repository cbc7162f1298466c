// expect: misaligned
// Each element of this vector atomic is aligned, but the vector is not.

__global__ void add(float *cells) {
    atomicAdd((float4 *)(cells + 2), make_float4(1, 2, 3, 4)); // fault
}

int main(void) {
    float *cells = NULL;
    cudaMalloc(&cells, 8 * sizeof(float));
    cudaMemset(cells, 0, 8 * sizeof(float));
    add<<<1, 1>>>(cells);
    return cudaDeviceSynchronize();
}
