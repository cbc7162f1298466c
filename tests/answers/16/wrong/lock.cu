// expect: wrong-answer
// fails: lock-free long-pause
// A lock has no ABA problem, but a paused holder stops everyone.
#include <cuda/atomic>

using Head = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;

constexpr unsigned NONE = 0;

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
