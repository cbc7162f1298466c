// expect: wrong-answer
// fails: no-aba lock-free long-pause
// A give that has to retry winds the tag back.
#include <cuda/atomic>

using Head = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;
using Link = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

constexpr unsigned NONE = 0;

// The head's low half is the first free node. Its high half is a tag, which counts the changes.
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
        // Another thread may have the node by now. Then this is out of date, and so is the tag.
        const unsigned second = Link(next[node]).load(cuda::memory_order_relaxed);
        if (head.compare_exchange_weak(seen, changed(seen, second), cuda::memory_order_acquire))
            return node;
    }
    return NONE;
}

__device__ void give(Head head, unsigned *next, unsigned node) {
    unsigned long long seen = head.load(cuda::memory_order_relaxed);
    const unsigned long long wanted = changed(seen, node);
    do {
        Link(next[node]).store(first_node(seen), cuda::memory_order_relaxed);
    } while (!head.compare_exchange_weak(seen, wanted, cuda::memory_order_release));
}

// An event names one of its thread's slots. An empty slot gets a node, and a full one loses its
// own.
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
        if (node != NONE) uses[node]++; // Stands for all that a holder does with its node.
        slots[slot] = taken[i] = node;
    }
}
