// expect: wrong-answer
// Faults that need one or two switches between a few of many threads. -D chooses the fault and the
// threads. All accesses are atomic, and the fixed schedules miss most choices.

#ifndef FAULT
#define FAULT look_twice
#endif
#ifndef BLOCKS
#define BLOCKS 16
#endif
#ifndef FIRST
#define FIRST 3
#endif
#ifndef SECOND
#define SECOND 777
#endif
#ifndef THIRD
#define THIRD 400
#endif

__device__ int cell, other, seen, visitors;

__device__ int load(int &word) {
    return atomicAdd(&word, 0); // fault
}

// One switch.
__device__ bool look_twice(int me) {
    if (me == FIRST) atomicExch(&cell, 1);
    if (me != SECOND) return false;
    const int before = load(cell);
    return load(cell) != before;
}

// Likewise, but all threads look, and only one answer counts.
__device__ int moved[BLOCKS * 64];

__device__ bool all_look_twice(int me) {
    if (me == FIRST) atomicExch(&cell, 1);
    const int before = load(cell);
    moved[me] = load(cell) != before;
    return me == SECOND && atomicAdd(&moved[me], 0);
}

// Two switches: one thread sees a value that is there only for a moment, and then the next.
__device__ bool catch_each_step(int me) {
    if (me == FIRST)
        for (int step = 1; step <= 6; step++) atomicExch(&cell, step);
    if (me != SECOND) return false;
    const int before = load(cell);
    return (load(cell) == 6) & (before == 4);
}

// Three threads: one sees both of the others half done.
__device__ bool see_both_busy(int me) {
    if (me == FIRST || me == THIRD) {
        int *busy = me == FIRST ? &cell : &other;
        atomicExch(busy, 1);
        atomicExch(busy, 0);
    }
    if (me != SECOND) return false;
    const int first = load(cell);
    return first & load(other);
}

__global__ void run(void) {
    atomicAdd(&visitors, 1);
    if (FAULT(blockIdx.x * blockDim.x + threadIdx.x)) atomicExch(&seen, 1);
}

int main(void) {
    int got = 0;
    run<<<BLOCKS, 64>>>();
    cudaMemcpyFromSymbol(&got, seen, sizeof got);
    return got;
}
