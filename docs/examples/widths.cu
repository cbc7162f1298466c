// Looks for a byte that is not zero in 16 MiB, with loads of 1, 4 and 16 bytes. Compare them with
// `./lab profile docs/examples/widths.cu`.

__device__ bool is_set(unsigned word) {
    return word != 0;
}

__device__ bool is_set(uint4 words) {
    return (words.x | words.y | words.z | words.w) != 0;
}

template <typename Word> __global__ void any_set(int *found, const Word *words, int bytes_each) {
    const unsigned count = (16 << 20) / bytes_each, stride = gridDim.x * blockDim.x;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride)
        if (is_set(words[i])) atomicOr(found, 1);
}

template <typename Word> static void search() {
    int *found;
    Word *words;
    cudaMalloc(&found, sizeof *found);
    cudaMalloc(&words, 16 << 20);
    cudaMemset(found, 0, sizeof *found);
    cudaMemset(words, 0, 16 << 20);
    any_set<<<528, 512>>>(found, words, sizeof(Word));
}

int main() {
    search<unsigned char>();
    search<unsigned>();
    search<uint4>();
    return cudaDeviceSynchronize();
}
