// expect: wrong-answer
// fails: no-aba lock-free long-pause
// A second look at the link only makes the window smaller.
#include <cuda/atomic>

using Head = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;
using Link = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

constexpr unsigned NONE = 0;

__device__ unsigned take(Head head, unsigned *next) {
    unsigned long long seen = head.load(cuda::memory_order_acquire);
    while (seen != NONE) {
        const unsigned node = seen;
        const unsigned second = Link(next[node]).load(cuda::memory_order_relaxed);
        if (Link(next[node]).load(cuda::memory_order_relaxed) != second) {
            seen = head.load(cuda::memory_order_acquire);
            continue;
        }
        if (head.compare_exchange_weak(seen, second, cuda::memory_order_acquire)) return node;
    }
    return NONE;
}

__device__ void give(Head head, unsigned *next, unsigned node) {
    unsigned long long seen = head.load(cuda::memory_order_relaxed);
    do {
        Link(next[node]).store(seen, cuda::memory_order_relaxed);
    } while (!head.compare_exchange_weak(seen, node, cuda::memory_order_release));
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
