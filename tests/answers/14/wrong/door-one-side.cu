// expect: wrong-answer
// fails: door no-stronger
// Only one thread of a pair has the sequential fence.
#include <cuda/atomic>

using DeviceWord = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;
using BlockWord = cuda::atomic_ref<unsigned, cuda::thread_scope_block>;

struct Look {
    unsigned flag, letter;
};

__device__ unsigned pair_number() {
    return blockIdx.x / 2 * blockDim.x + threadIdx.x;
}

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

__global__ void door(unsigned *left, unsigned *right, const unsigned *wishes, unsigned *entered) {
    const unsigned pair = pair_number(), side = blockIdx.x % 2;
    if (!wishes[2 * pair + side]) return;
    DeviceWord mine(side == 0 ? left[pair] : right[pair]);
    DeviceWord theirs(side == 0 ? right[pair] : left[pair]);
    mine.store(1, cuda::memory_order_relaxed);
    if (side == 0) cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_device);
    entered[2 * pair + side] = theirs.load(cuda::memory_order_relaxed) == 0;
}
