// expect: clean
// The tag counts gives only, and has all the bits that a node leaves.
#include <cuda/atomic>

using Head = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;
using Link = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

constexpr unsigned NONE = 0;

constexpr unsigned long long ONE_GIVE = 1 << 17;

__device__ unsigned first_node(unsigned long long head) {
    return head % ONE_GIVE;
}

__device__ unsigned long long changed(unsigned long long head, unsigned first) {
    return head - first_node(head) + first;
}

__device__ unsigned take(Head head, unsigned *next) {
    unsigned long long seen = head.load(cuda::memory_order_acquire);
    while (first_node(seen) != NONE) {
        const unsigned node = first_node(seen);
        const unsigned second = Link(next[node]).load(cuda::memory_order_relaxed);
        if (head.compare_exchange_weak(seen, changed(seen, second), cuda::memory_order_acquire))
            return node;
    }
    return NONE;
}

__device__ void give(Head head, unsigned *next, unsigned node) {
    unsigned long long seen = head.load(cuda::memory_order_relaxed);
    do {
        Link(next[node]).store(first_node(seen), cuda::memory_order_relaxed);
    } while (!head.compare_exchange_weak(seen, changed(seen + ONE_GIVE, node),
                                         cuda::memory_order_release));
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
