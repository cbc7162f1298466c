// expect: hang
// fails: ending all-together
// A warp's leader subtracts for all its lanes, but only the first warp has a leader.
#include <cuda/atomic>

using DeviceWord = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

constexpr unsigned QUEUED = 1;

// Ticket t uses slot t % capacity, on lap t / capacity of the ring.
struct Slot {
    unsigned turn; // 2 * lap while it waits for that lap's push, then 2 * lap + 1 until its pop.
    unsigned vertex;
};

struct Counters {
    unsigned pushes, pops; // The next ticket of each kind.
    unsigned pending;      // Work that is still to do. The search is over when there is none.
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

// Waits for a vertex. Returns false if the search is over.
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
    turn.store(2 * lap + 2, cuda::memory_order_release); // The read comes before the next push.
    return true;
}

// Offers a vertex a distance. Returns true if the caller must now push it. One that is in the queue
// already needs no second place there: whoever pops it will find the newest label.
__device__ bool improve(DeviceWord label, unsigned distance) {
    const unsigned offer = 2 * distance + QUEUED;
    const unsigned old = label.fetch_min(offer, cuda::memory_order_relaxed);
    return offer < old && !(old & QUEUED);
}

// Marks a vertex as out of the queue, and returns its distance.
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
        // Only now can this vertex lead to no more work.
        const unsigned lanes = __activemask();
        __syncwarp(lanes);
        if (threadIdx.x == __ffs(lanes) - 1)
            DeviceWord(counters->pending).fetch_sub(__popc(lanes), cuda::memory_order_release);
    }
}
