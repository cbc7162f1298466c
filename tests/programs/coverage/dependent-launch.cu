// expect: clean
// The launch may begin before the one ahead of it has ended, which cards do only from sm_90.
__device__ int count;

__global__ void add() {
    atomicAdd(&count, 1);
}

int main() {
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t launch = {1, 1, 0, 0, &early, 1};
    int seen = 0;
    cudaLaunchKernelEx(&launch, add);
    cudaMemcpyFromSymbol(&seen, count, sizeof seen);
    return seen != 1;
}
