// expect: global-race
// fails: one-id-a-key no-waiting full-table cheap-repeats
// A fence after the store of the id makes nobody wait for it.

constexpr unsigned NONE = 0xFFFFFFFF;

struct alignas(8) Slot {
    unsigned key;
    unsigned id;
};

__device__ unsigned home_slot(unsigned key, unsigned capacity) {
    key = (key ^ key >> 16) * 0x9E3779B1;
    key = (key ^ key >> 15) * 0x9E3779B1;
    return __umulhi(key, capacity);
}

__device__ unsigned find_or_insert(Slot *table, unsigned capacity, unsigned key, unsigned id) {
    unsigned index = home_slot(key, capacity);
    for (unsigned probes = 0; probes < capacity; probes++) {
        Slot *slot = &table[index];
        const unsigned owner = atomicCAS(&slot->key, NONE, key);
        if (owner == NONE) slot->id = id; // fault
        __threadfence();
        if (owner == NONE || owner == key) return slot->id; // fault
        if (++index == capacity) index = 0;
    }
    return NONE;
}

__global__ void weld(Slot *table, unsigned capacity, const unsigned *keys, const unsigned *ids,
                     unsigned *welded, unsigned n) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        welded[i] = find_or_insert(table, capacity, keys[i], ids[i]);
}
