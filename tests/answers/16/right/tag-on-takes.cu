// expect: clean
// The tag is in the low half and counts takes only. It uses the older calls.

constexpr unsigned NONE = 0;
typedef unsigned long long *Head;

__device__ unsigned take(Head head, unsigned *next) {
    for (;;) {
        const unsigned long long seen = atomicAdd(head, 0);
        __threadfence();
        const unsigned node = seen >> 32;
        if (node == NONE) return NONE;
        const unsigned long long second = atomicAdd(&next[node], 0);
        if (atomicCAS(head, seen, second << 32 | (unsigned)(seen + 1)) == seen) return node;
    }
}

__device__ void give(Head head, unsigned *next, unsigned long long node) {
    for (;;) {
        const unsigned long long seen = atomicAdd(head, 0);
        atomicExch(&next[node], seen >> 32);
        __threadfence();
        if (atomicCAS(head, seen, node << 32 | (unsigned)seen) == seen) return;
    }
}

__global__ void run_events(unsigned long long *head, unsigned *next, unsigned *uses,
                           unsigned *slots, const unsigned *first_event, const unsigned *events,
                           unsigned *taken) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (unsigned i = first_event[thread]; i < first_event[thread + 1]; i++) {
        const unsigned slot = events[i];
        unsigned node = NONE;
        if (slots[slot] == NONE)
            node = take(head, next);
        else
            give(head, next, slots[slot]);
        if (node != NONE) uses[node]++;
        slots[slot] = taken[i] = node;
    }
}
