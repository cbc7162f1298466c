// expect: wrong-answer
// fails: door no-stronger
// The orders are right, but a barrier was added.
#include <cuda/atomic>

using DeviceWord = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;
using BlockWord = cuda::atomic_ref<unsigned, cuda::thread_scope_block>;

struct Look {
    unsigned flag, letter;
};

// Each thread of an even block is paired with the thread at the same place in the next block.
__device__ unsigned pair_number() {
    return blockIdx.x / 2 * blockDim.x + threadIdx.x;
}

// One of the pair puts a letter in their mailbox and raises its flag. The other takes one look.
__global__ void mail(unsigned *letters, unsigned *flags, const unsigned *texts, Look *looks) {
    const unsigned pair = pair_number();
    DeviceWord letter(letters[pair]), flag(flags[pair]);
    if (blockIdx.x % 2 == 0) {
        letter.store(texts[pair], cuda::memory_order_relaxed);
        flag.store(1, cuda::memory_order_release);
    } else {
        const unsigned is_up = flag.load(cuda::memory_order_acquire);
        const unsigned text = letter.load(cuda::memory_order_relaxed);
        looks[pair] = {is_up, text};
    }
}

// Thread 0 pins up a letter for its block, and raises a flag for each of the other threads.
__global__ void bulletin(unsigned *letters, unsigned *flags, const unsigned *texts, Look *looks) {
    const unsigned first = blockIdx.x * blockDim.x;
    BlockWord letter(letters[blockIdx.x]);
    if (threadIdx.x == 0) {
        letter.store(texts[blockIdx.x], cuda::memory_order_relaxed);
        cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_block);
        for (unsigned reader = 1; reader < blockDim.x; reader++)
            BlockWord(flags[first + reader]).store(1, cuda::memory_order_relaxed);
    } else {
        BlockWord flag(flags[first + threadIdx.x]);
        const unsigned is_up = flag.load(cuda::memory_order_acquire);
        const unsigned text = letter.load(cuda::memory_order_relaxed);
        looks[first + threadIdx.x] = {is_up, text};
    }
}

// A thread that wishes to go in raises its own flag, and goes in if its partner's is down.
__global__ void door(unsigned *left, unsigned *right, const unsigned *wishes, unsigned *entered) {
    const unsigned pair = pair_number(), side = blockIdx.x % 2;
    __syncthreads();
    if (!wishes[2 * pair + side]) return;
    DeviceWord mine(side == 0 ? left[pair] : right[pair]);
    DeviceWord theirs(side == 0 ? right[pair] : left[pair]);
    mine.store(1, cuda::memory_order_relaxed);
    cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_device);
    entered[2 * pair + side] = theirs.load(cuda::memory_order_relaxed) == 0;
}
