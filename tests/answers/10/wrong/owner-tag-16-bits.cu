// expect: global-race
// The lock holds a 16-bit owner tag, thread + 1, which is FREE for thread 65,535: with 70,000
// threads on few accounts that thread holds no lock.
struct Account {
    int balance;
    unsigned entries; // Lines on its statement so far.
};

struct Transfer {
    unsigned from, to;
    int amount;
};

struct Receipt {
    unsigned from_entry, to_entry; // Its line on each statement.
    unsigned paid;                 // 0 if the payer had too little.
};

// Plain code: the caller must have both accounts to itself.
__device__ Receipt settle(Account *from, Account *to, int amount) {
    Receipt receipt;
    receipt.from_entry = from->entries++;
    receipt.to_entry = to->entries++;
    receipt.paid = from->balance >= amount;
    if (receipt.paid) {
        from->balance -= amount;
        to->balance += amount;
    }
    return receipt;
}

enum { FREE = 0, HELD = 1 };

__device__ void lock(unsigned *word) {
    const unsigned short me = blockIdx.x * blockDim.x + threadIdx.x + 1;
    while (atomicCAS(word, FREE, me) != FREE) {
    }
}
__device__ void unlock(unsigned *word) {
    atomicExch(word, FREE);
}
__global__ void run_transfers(Account *accounts, unsigned *locks, const Transfer *transfers,
                              Receipt *receipts, unsigned n) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const Transfer transfer = transfers[i];
        const unsigned lo = min(transfer.from, transfer.to), hi = max(transfer.from, transfer.to);
        lock(&locks[lo]);
        if (hi != lo) lock(&locks[hi]);
        __threadfence();
        const Receipt r = settle(&accounts[transfer.from], &accounts[transfer.to], transfer.amount);
        receipts[i] = r;
        __threadfence();
        if (hi != lo) unlock(&locks[hi]);
        unlock(&locks[lo]);
    }
}
