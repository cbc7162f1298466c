// The library's defaults: every access is sequentially consistent, and has system scope.
#include <cuda/atomic>

using Word = cuda::atomic_ref<unsigned>;

struct Look {
    unsigned flag, letter;
};

__device__ unsigned pair_number() {
    return blockIdx.x / 2 * blockDim.x + threadIdx.x;
}

__global__ void mail(unsigned *letters, unsigned *flags, const unsigned *texts, Look *looks) {
    const unsigned pair = pair_number();
    Word letter(letters[pair]), flag(flags[pair]);
    if (blockIdx.x % 2 == 0) {
        letter.store(texts[pair]);
        flag.store(1);
    } else {
        const unsigned is_up = flag.load();
        const unsigned text = letter.load();
        looks[pair] = {is_up, text};
    }
}

__global__ void bulletin(unsigned *letters, unsigned *flags, const unsigned *texts, Look *looks) {
    const unsigned first = blockIdx.x * blockDim.x;
    Word letter(letters[blockIdx.x]);
    if (threadIdx.x == 0) {
        letter.store(texts[blockIdx.x]);
        for (unsigned reader = 1; reader < blockDim.x; reader++)
            Word(flags[first + reader]).store(1);
    } else {
        Word flag(flags[first + threadIdx.x]);
        const unsigned is_up = flag.load();
        const unsigned text = letter.load();
        looks[first + threadIdx.x] = {is_up, text};
    }
}

__global__ void door(unsigned *left, unsigned *right, const unsigned *wishes, unsigned *entered) {
    const unsigned pair = pair_number(), side = blockIdx.x % 2;
    if (!wishes[2 * pair + side]) return;
    Word mine(side == 0 ? left[pair] : right[pair]);
    Word theirs(side == 0 ? right[pair] : left[pair]);
    mine.store(1);
    entered[2 * pair + side] = theirs.load() == 0;
}
