// expect: global-race
// A race makes a loop too long to wait for. The race must be reported, and the loop refused at its
// line.
__device__ long long limit = -1;
__device__ unsigned long long work;

__global__ void count_up() {
    if (threadIdx.x == 1) limit = 8; // fault
    if (threadIdx.x == 0) {
        const long long mine = limit;                                 // fault
        for (long long i = 0; i != mine; i++) atomicAdd(&work, 1ULL); // too long
    }
}

int main(void) {
    count_up<<<1, 2>>>();
    return cudaDeviceSynchronize() != cudaSuccess;
}
