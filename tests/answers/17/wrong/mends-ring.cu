// expect: wrong-answer hang
// fails: distances ending all-together
// Only the missing release is mended.
#include <cuda/atomic>

using DeviceWord = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

constexpr unsigned QUEUED = 1;

struct Slot {
    unsigned turn;
    unsigned vertex;
};

struct Counters {
    unsigned pushes, pops;
    unsigned pending;
};

struct Queue {
    Slot *ring;
    unsigned capacity;
    Counters *counters;
};

__device__ void push(Queue queue, unsigned vertex) {
    DeviceWord pushes(queue.counters->pushes), pending(queue.counters->pending);
    pending.fetch_add(1, cuda::memory_order_relaxed);
    const unsigned ticket = pushes.fetch_add(1, cuda::memory_order_relaxed);
    const unsigned lap = ticket / queue.capacity;
    Slot *slot = &queue.ring[ticket % queue.capacity];
    DeviceWord turn(slot->turn);
    while (turn.load(cuda::memory_order_acquire) != 2 * lap) {
    }
    slot->vertex = vertex;
    turn.store(2 * lap + 1, cuda::memory_order_release);
}

__device__ bool pop(Queue queue, unsigned *vertex) {
    DeviceWord pops(queue.counters->pops), pending(queue.counters->pending);
    const unsigned ticket = pops.fetch_add(1, cuda::memory_order_relaxed);
    const unsigned lap = ticket / queue.capacity;
    Slot *slot = &queue.ring[ticket % queue.capacity];
    DeviceWord turn(slot->turn);
    while (turn.load(cuda::memory_order_acquire) != 2 * lap + 1) {
        if (pending.load(cuda::memory_order_relaxed) == 0) return false;
    }
    *vertex = slot->vertex;
    turn.store(2 * lap + 2, cuda::memory_order_release);
    pending.fetch_sub(1, cuda::memory_order_relaxed);
    return true;
}

__device__ bool improve(DeviceWord label, unsigned distance) {
    const unsigned offer = 2 * distance + QUEUED;
    if (label.load(cuda::memory_order_relaxed) <= offer) return false;
    const unsigned old = label.exchange(offer, cuda::memory_order_relaxed); // fault
    return !(old & QUEUED);
}

__device__ unsigned settle(DeviceWord label) {
    return label.fetch_and(~QUEUED, cuda::memory_order_relaxed) / 2;
}

__global__ void find_distances(const unsigned *first_edge, const unsigned *targets,
                               unsigned *labels, Slot *ring, unsigned capacity,
                               Counters *counters) {
    const Queue queue = {ring, capacity, counters};
    unsigned vertex;
    while (pop(queue, &vertex)) {
        const unsigned distance = settle(DeviceWord(labels[vertex]));
        for (unsigned edge = first_edge[vertex]; edge < first_edge[vertex + 1]; edge++) {
            const unsigned target = targets[edge];
            if (improve(DeviceWord(labels[target]), distance + 1)) push(queue, target);
        }
    }
}
