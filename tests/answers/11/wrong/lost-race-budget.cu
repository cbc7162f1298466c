// expect: wrong-answer
// Gives up after losing 64 CAS races: 200 threads whose keys collide, in step, get NONE with room
// left.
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
    unsigned long long *words = (unsigned long long *)table;
    const unsigned long long pair = (unsigned long long)id << 32 | key;
    unsigned index = home_slot(key, capacity);
    for (unsigned probes = 0, lost = 0; probes < capacity && lost < 64; probes++) {
        unsigned long long seen = load_relaxed(&words[index]);
        if (seen == ~0ull) seen = atomicCAS(&words[index], ~0ull, pair), lost++;
        if (seen == ~0ull) return id;
        if ((unsigned)seen == key) return seen >> 32;
        if (++index == capacity) index = 0;
    }
    return NONE;
}

__global__ void weld(Slot *table, unsigned capacity, const unsigned *keys, const unsigned *ids,
                     unsigned *welded, unsigned n) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        welded[i] = find_or_insert(table, capacity, keys[i], ids[i]);
}
