// expect: wrong-answer
// fails: one-id-a-key no-waiting full-table cheap-repeats
// After a lost CAS it moves on, though the winner may have brought the same key.

constexpr unsigned NONE = 0xFFFFFFFF;

struct alignas(8) Slot {
    unsigned key;
    unsigned id;
};

__device__ unsigned long long load_relaxed(const unsigned long long *address) {
    unsigned long long value;
    asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
    return value;
}

__device__ unsigned home_slot(unsigned key, unsigned capacity) {
    key = (key ^ key >> 16) * 0x9E3779B1;
    key = (key ^ key >> 15) * 0x9E3779B1;
    return __umulhi(key, capacity);
}

constexpr unsigned long long EMPTY = ~0ULL;

__device__ unsigned find_or_insert(Slot *table, unsigned capacity, unsigned key, unsigned id) {
    const unsigned long long pair = (unsigned long long)id << 32 | key;
    unsigned index = home_slot(key, capacity);
    for (unsigned probes = 0; probes < capacity; probes++) {
        unsigned long long *slot = (unsigned long long *)&table[index];
        unsigned long long seen = load_relaxed(slot);
        if (seen == EMPTY && atomicCAS(slot, EMPTY, pair) == EMPTY) return id;
        if ((unsigned)seen == key) return (unsigned)(seen >> 32);
        if (++index == capacity) index = 0;
    }
    return NONE;
}

__global__ void weld(Slot *table, unsigned capacity, const unsigned *keys, const unsigned *ids,
                     unsigned *welded, unsigned n) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        welded[i] = find_or_insert(table, capacity, keys[i], ids[i]);
}
