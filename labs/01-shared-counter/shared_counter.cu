// Lab 01: the shared counter. Read README.md, then run: ./lab check 01
//
// Contract
//   Thread i adds steps[i] to its block's count, `rounds` times. Then every thread i writes its
//   block's final count to totals[i].
//   - Both arrays have one element for each thread. `rounds` is from 0 to 70,000.
//   - A step may be any int, negative too, so long as no count overflows.
//   - There are up to 70,000 blocks, of any size from 1 to 1024.
//   - Share the work. With many blocks of 256 threads and 2 rounds: no thread reads `steps` more
//     than 32 times or accesses shared memory more than 100 times, no block makes more than half
//     of the reads, and a block passes at most 40 barriers.

__global__ void count_in_block(int *totals, const int *steps, int rounds) {
    __shared__ int count;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int step = steps[i];

    // TODO: the totals come out too low. The fix adds two lines, and improves a third.
    count = 0;
    for (int round = 0; round < rounds; round++) atomicAdd(&count, step);
    totals[i] = count;
}
