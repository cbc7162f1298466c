// Three lanes add to two lines. That takes a third sector if the lines have one bank of tags, so
// the counters in tags.tsv give the rule of tag_bank() in common/sim/count/traffic.c.

__global__ void two_lines(int *words, unsigned other_line) {
    const unsigned places[] = {other_line * 32 + 1, 0, other_line * 32};
    atomicAdd(&words[places[threadIdx.x]], 1);
}

int main() {
    int *words;
    cudaMalloc(&words, 4 << 20);
    cudaMemset(words, 0, 4 << 20);
    for (unsigned far = 4; far <= 1 << 14; far *= 2)
        for (unsigned near = 0; near < 4; near++) two_lines<<<1, 3>>>(words, far + near);
    return cudaDeviceSynchronize();
}
