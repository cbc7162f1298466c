// Lab 16: a free list. Read README.md, then run: ./lab check 16
//
// Contract
//   Keep a pool of nodes, numbered from 1. No node may be lost, or be with two holders at once.
//   - `take` returns NONE only if the pool is empty. A node's next holder must see what its last
//     holder wrote.
//   - `head` and `next` are yours to use as you like. They start at zero, which must mean an empty
//     pool, and a later launch finds them as you left them.
//   - No thread may wait for another, or give up. One may be paused anywhere, while the others
//     take and give 140,000 times, and one may lose its CAS to each of the others.
//   - A thread that is alone makes at most 12 accesses to `head` and `next` for an event.
//   - Each thread runs its own events. Blocks have any size. For marks, there are at most 4,096
//     threads, and no node's number is above 100,000.
//
// TODO: make the pool keep this contract.
#include <cuda/atomic>

using Head = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;
using Link = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

constexpr unsigned NONE = 0;

// `head` is the first free node, and next[node] is the free node after that one.
__device__ unsigned take(Head head, unsigned *next) {
    unsigned long long seen = head.load(cuda::memory_order_acquire);
    while (seen != NONE) {
        const unsigned node = seen;
        const unsigned second = Link(next[node]).load(cuda::memory_order_relaxed);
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
