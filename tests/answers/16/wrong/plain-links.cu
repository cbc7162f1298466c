// expect: global-race
// fails: no-aba lock-free long-pause
// A taker may read a link while its node is being given back.
#include <cuda/atomic>

using Head = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;

constexpr unsigned NONE = 0;

__device__ unsigned first_node(unsigned long long head) {
    return (unsigned)head;
}

__device__ unsigned long long changed(unsigned long long head, unsigned first) {
    const unsigned tag = head >> 32;
    return (unsigned long long)(tag + 1) << 32 | first;
}

__device__ unsigned take(Head head, unsigned *next) {
    unsigned long long seen = head.load(cuda::memory_order_acquire);
    while (first_node(seen) != NONE) {
        const unsigned node = first_node(seen);
        const unsigned second = next[node];
        if (head.compare_exchange_weak(seen, changed(seen, second), cuda::memory_order_acquire))
            return node;
    }
    return NONE;
}

__device__ void give(Head head, unsigned *next, unsigned node) {
    unsigned long long seen = head.load(cuda::memory_order_relaxed);
    do {
        next[node] = first_node(seen);
    } while (!head.compare_exchange_weak(seen, changed(seen, node), cuda::memory_order_release));
}

__global__ void run_events(unsigned long long *head, unsigned *next, unsigned *uses,
                           unsigned *slots, const unsigned *first_event, const unsigned *events,
                           unsigned *taken) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (unsigned i = first_event[thread]; i < first_event[thread + 1]; i++) {
        const unsigned slot = events[i];
        unsigned node = NONE;
        if (slots[slot] == NONE)
            node = take(Head(*head), next);
        else
            give(Head(*head), next, slots[slot]);
        if (node != NONE) uses[node]++;
        slots[slot] = taken[i] = node;
    }
}
