__global__ void count_negatives(int *count, const int *values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] < 0) atomicAdd(count, 1);
}
