// Lab 10: locks. Read README.md, then run: ./lab check 10
//
// Contract
//   Settle each of the n transfers once, and store its receipt. The result must be one that
//   settling them one at a time, in some order, could give.
//   - There is one lock word for each account. They start at zero, and a later launch finds them as
//     you left them. `from` and `to` may be the same account.
//   - A thread may have to wait for a lock through a million tries. It must not give up.
//   - Blocks have any size. For marks, there are 1 to 2,200 of them, and n is at most 70,000.
//   - Share the work among the threads. Transfers with no account in common must not share a lock.
//
// TODO: money goes missing, and some batches never finish.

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
    while (atomicCAS(word, FREE, HELD) != FREE) {
    }
}

__device__ void unlock(unsigned *word) {
    atomicExch(word, FREE);
}

__global__ void run_transfers(Account *accounts, unsigned *locks, const Transfer *transfers,
                              Receipt *receipts, unsigned n) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const Transfer transfer = transfers[i];
        lock(&locks[transfer.from]);
        lock(&locks[transfer.to]);
        receipts[i] = settle(&accounts[transfer.from], &accounts[transfer.to], transfer.amount);
        unlock(&locks[transfer.to]);
        unlock(&locks[transfer.from]);
    }
}
