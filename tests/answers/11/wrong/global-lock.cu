// expect: wrong-answer
// fails: one-id-a-key no-waiting full-table cheap-repeats
// One lock round the whole table.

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
        if (slot->key == NONE) *slot = {key, id};
        if (slot->key == key) return slot->id;
        if (++index == capacity) index = 0;
    }
    return NONE;
}

__device__ unsigned table_lock;

__global__ void weld(Slot *table, unsigned capacity, const unsigned *keys, const unsigned *ids,
                     unsigned *welded, unsigned n) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        while (atomicCAS(&table_lock, 0, 1) != 0) { // fault
        }
        __threadfence();
        welded[i] = find_or_insert(table, capacity, keys[i], ids[i]);
        __threadfence();
        atomicExch(&table_lock, 0);
    }
}
