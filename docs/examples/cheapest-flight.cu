// Finds the cheapest flight, and the hour at which it leaves, with one atomic for each flight.
// Run it with `./lab run docs/examples/cheapest-flight.cu`.
#include <stdio.h>

__managed__ unsigned prices[] = {120, 85, 85};
__managed__ unsigned hours[] = {7, 19, 9};
__managed__ unsigned cheapest = 0xFFFFFFFF;

__global__ void compare_flights() {
    const unsigned price = prices[threadIdx.x];
    const unsigned hour = hours[threadIdx.x];
    atomicMin(&cheapest, price << 8 | hour);
}

int main() {
    compare_flights<<<1, 3>>>();
    cudaDeviceSynchronize();
    printf("price %u, hour %u\n", cheapest >> 8, cheapest & 0xFF);
    return cheapest >> 8 == 85 ? 0 : 1;
}
