// expect: wrong-answer
// fails: no-waiting
// The results are right, but a thread that finds its key waits for another to store the id.
#include <cuda/atomic>

constexpr unsigned NONE = 0xFFFFFFFF;

struct alignas(8) Slot {
    unsigned key; // The low half of the slot's 64 bits.
    unsigned id;  // The high half.
};

// An atomic load of 64 bits: it may run beside other threads' atomics, and changes nothing.
__device__ unsigned long long load_relaxed(const unsigned long long *address) {
    unsigned long long value;
    asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
    return value;
}

// Where the search for a key begins: its bits are stirred, then scaled to the table.
__device__ unsigned home_slot(unsigned key, unsigned capacity) {
    key = (key ^ key >> 16) * 0x9E3779B1;
    key = (key ^ key >> 15) * 0x9E3779B1;
    return __umulhi(key, capacity);
}

__device__ unsigned find_or_insert(Slot *table, unsigned capacity, unsigned key, unsigned id) {
    unsigned index = home_slot(key, capacity);
    for (unsigned probe = 0; probe < capacity; probe++) {
        cuda::atomic_ref<unsigned, cuda::thread_scope_device> k(table[index].key),
            v(table[index].id);
        unsigned owner = k.load(cuda::memory_order_relaxed);
        if (owner == NONE) owner = atomicCAS(&table[index].key, NONE, key);
        if (owner == NONE) {
            v.store(id, cuda::memory_order_relaxed);
            return id;
        }
        if (owner == key) {
            unsigned got;
            while ((got = v.load(cuda::memory_order_relaxed)) == NONE) {
            }
            return got;
        }
        if (++index == capacity) index = 0;
    }
    return NONE;
}

__global__ void weld(Slot *table, unsigned capacity, const unsigned *keys, const unsigned *ids,
                     unsigned *welded, unsigned n) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        welded[i] = find_or_insert(table, capacity, keys[i], ids[i]);
}
