// Each block says that it is here, and waits until all are. Run it with
// `./lab run docs/examples/roll-call.cu -- BLOCKS`; add `cooperative` for that kind of launch.
// Do not run it on a card with an ordinary launch: with too many blocks it spins for ever.
#include <cstdio>
#include <cstdlib>

__device__ unsigned present;

__global__ void roll_call() {
    atomicAdd(&present, 1);
    while (atomicAdd(&present, 0) < gridDim.x) continue;
}

int main(int argc, char **argv) {
    const long blocks = argc > 1 ? strtol(argv[1], nullptr, 10) : 1;
    const size_t shared_bytes = 40000; // For each block.
    if (argc > 2)
        cudaLaunchCooperativeKernel((void *)roll_call, blocks, 1, nullptr, shared_bytes);
    else
        roll_call<<<blocks, 1, shared_bytes>>>();
    cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess) error = cudaDeviceSynchronize();
    printf("%ld blocks: %s\n", blocks, cudaGetErrorString(error));
}
