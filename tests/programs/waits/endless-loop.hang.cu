// expect: hang
// A loop that keeps changing memory is still a hang: an unsigned counter never goes below zero.
__global__ void count_down(int *n) {
    for (unsigned i = 10; i >= 0; i--) *n += 1; // fault
}
int main() {
    int *d;
    cudaMalloc(&d, 4);
    cudaMemset(d, 0, 4);
    count_down<<<1, 1>>>(d);
    return cudaDeviceSynchronize();
}
