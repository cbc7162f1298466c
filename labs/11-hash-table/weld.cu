// Lab 11: a lock-free hash table. Read README.md, then run: ./lab check 11
//
// Contract
//   For each vertex i below n: if keys[i] is not in the table, insert it with ids[i]. Set welded[i]
//   to the id that the table gives the key, or to NONE if the key is absent and every slot is
//   taken.
//   - An empty slot is {NONE, NONE}. No key or id is NONE. The capacity is 1 or more.
//   - The table may hold pairs already, and they must stay. If it holds one of `keys`, an earlier
//     launch of your kernel put it there.
//   - No block may wait for another: if a thread is paused, other blocks must still finish.
//   - Blocks have any size. Share the work among the threads.
//   - For marks, there are 1 to 2,200 blocks, 70,000 vertices at most, and 150,001 slots at most.
//   - Finding a key that is already there takes no read-modify-write, and few loads.
//
// TODO: make the kernel keep this contract.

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
    while (true) {
        Slot *slot = &table[index];
        const unsigned owner = atomicCAS(&slot->key, NONE, key);
        if (owner == NONE) slot->id = id;
        if (owner == NONE || owner == key) return slot->id;
        if (++index == capacity) index = 0;
    }
}

__global__ void weld(Slot *table, unsigned capacity, const unsigned *keys, const unsigned *ids,
                     unsigned *welded, unsigned n) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        welded[i] = find_or_insert(table, capacity, keys[i], ids[i]);
}
