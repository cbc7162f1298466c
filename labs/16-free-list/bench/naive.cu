// The list under a lock, with back-off. It has no ABA problem, but threads wait for each other.
#include <cuda/atomic>

using Head = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;

constexpr unsigned NONE = 0;

// The head is the first free node, or LOCKED while a thread works on the list.
constexpr unsigned long long LOCKED = ~0ULL;

__device__ unsigned lock(Head head) {
    for (unsigned pause = 64;; pause = min(2 * pause, 4096U)) {
        const unsigned long long first = head.exchange(LOCKED, cuda::memory_order_acquire);
        if (first != LOCKED) return first;
        __nanosleep(pause);
    }
}

__device__ unsigned take(Head head, unsigned *next) {
    const unsigned node = lock(head);
    head.store(node == NONE ? NONE : next[node], cuda::memory_order_release);
    return node;
}

__device__ void give(Head head, unsigned *next, unsigned node) {
    next[node] = lock(head);
    head.store(node, cuda::memory_order_release);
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
