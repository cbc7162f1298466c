// A team gets its number when a member first asks for it, and all members must hear the same one.
// Run it with `./lab run docs/examples/team-number.cu`; add `-- cured` for the cure.

enum : unsigned { UNSET = 0, CLAIMED = 1, FIRST_NUMBER = 100 };

__managed__ unsigned team = UNSET;
__managed__ unsigned next_number = FIRST_NUMBER;
__managed__ unsigned heard[2];

__device__ unsigned claim_first() {
    if (atomicCAS(&team, UNSET, CLAIMED) == UNSET) atomicExch(&team, atomicAdd(&next_number, 1));
    return atomicAdd(&team, 0);
}

__device__ unsigned prepare_first() {
    const unsigned mine = atomicAdd(&next_number, 1);
    const unsigned seen = atomicCAS(&team, UNSET, mine);
    return seen == UNSET ? mine : seen;
}

__global__ void ask(bool is_cured) {
    heard[blockIdx.x] = is_cured ? prepare_first() : claim_first();
}

int main(int argc, char **) {
    ask<<<2, 1>>>(argc > 1);
    cudaDeviceSynchronize();
    return heard[0] == heard[1] && heard[0] >= FIRST_NUMBER ? 0 : 1;
}
