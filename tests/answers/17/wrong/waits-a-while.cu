// expect: hang
// fails: ending all-together
// A thread trusts the zero once it has lasted, but a pause can last longer.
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
    unsigned zeros = 0;
    while (turn.load(cuda::memory_order_acquire) != 2 * lap + 1) {
        zeros = pending.load(cuda::memory_order_relaxed) == 0 ? zeros + 1 : 0;
        if (zeros > 1000) return false;
    }
    *vertex = slot->vertex;
    turn.store(2 * lap + 2, cuda::memory_order_release);
    pending.fetch_sub(1, cuda::memory_order_relaxed);
    return true;
}

__device__ bool improve(DeviceWord label, unsigned distance) {
    const unsigned offer = 2 * distance + QUEUED;
    const unsigned old = label.fetch_min(offer, cuda::memory_order_relaxed);
    return offer < old && !(old & QUEUED);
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
