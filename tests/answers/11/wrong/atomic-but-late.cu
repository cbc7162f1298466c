// expect: wrong-answer
// fails: one-id-a-key no-waiting full-table cheap-repeats
// Every access is atomic, but the key is still there before its id.

constexpr unsigned NONE = 0xFFFFFFFF;

struct alignas(8) Slot {
    unsigned key;
    unsigned id;
};

__device__ unsigned load_relaxed(const unsigned *address) {
    unsigned value;
    asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
    return value;
}

__device__ unsigned home_slot(unsigned key, unsigned capacity) {
    key = (key ^ key >> 16) * 0x9E3779B1;
    key = (key ^ key >> 15) * 0x9E3779B1;
    return __umulhi(key, capacity);
}

__device__ unsigned find_or_insert(Slot *table, unsigned capacity, unsigned key, unsigned id) {
    unsigned index = home_slot(key, capacity);
    for (unsigned probes = 0; probes < capacity; probes++) {
        Slot *slot = &table[index];
        unsigned owner = load_relaxed(&slot->key);
        if (owner == NONE) owner = atomicCAS(&slot->key, NONE, key);
        if (owner == NONE) atomicExch(&slot->id, id);
        if (owner == NONE || owner == key) return load_relaxed(&slot->id);
        if (++index == capacity) index = 0;
    }
    return NONE;
}

__global__ void weld(Slot *table, unsigned capacity, const unsigned *keys, const unsigned *ids,
                     unsigned *welded, unsigned n) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        welded[i] = find_or_insert(table, capacity, keys[i], ids[i]);
}
