// Three diners sit round a table, with one fork between each two. Each needs both forks to eat.
// Run it with `./lab run docs/examples/diners.cu`; add `-- cured` for the cure.
// Do not run it on a card without the cure: it can spin for ever.

enum { DINERS = 3 };

__managed__ unsigned forks[DINERS];

__device__ void eat_with(unsigned first, unsigned second) {
    while (atomicExch(&forks[first], 1) == 1) continue;
    while (atomicExch(&forks[second], 1) == 1) continue;
    atomicExch(&forks[second], 0);
    atomicExch(&forks[first], 0);
}

__global__ void broken() {
    eat_with(threadIdx.x, (threadIdx.x + 1) % DINERS);
}

__global__ void cured() {
    if (threadIdx.x == DINERS - 1)
        eat_with(0, threadIdx.x);
    else
        eat_with(threadIdx.x, threadIdx.x + 1);
}

int main(int argc, char **) {
    const auto kernel = argc > 1 ? cured : broken;
    kernel<<<1, DINERS>>>();
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
