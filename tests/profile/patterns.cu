// One warp makes every kind of access in many patterns of lanes and addresses. A card's counters
// for them are in patterns.tsv, and they are where the rules in common/sim/count/traffic.c come
// from.

struct Pattern {
    unsigned lanes;
    unsigned short element[32];
};

constexpr unsigned ELEMENTS = 1024;

template <typename T> __global__ void moves(T *out, const T *in, Pattern pattern, int never) {
    __shared__ T tile[ELEMENTS];
    if (!(pattern.lanes >> threadIdx.x & 1)) return;
    const unsigned i = pattern.element[threadIdx.x];
    tile[i] = in[i];
    out[i] = tile[i + never];
}

enum Kind { ADD, ADD_AND_KEEP, ADD_ONE, SWAP, COMPARE_AND_SWAP };

template <Kind KIND, typename T> __device__ T update(T *cell, T value) {
    if constexpr (KIND == SWAP) return atomicExch(cell, value);
    if constexpr (KIND == COMPARE_AND_SWAP) return atomicCAS(cell, value, value + 1);
    const T old = atomicAdd(cell, KIND == ADD_ONE ? 1 : value);
    return KIND == ADD_AND_KEEP ? old : 0;
}

template <Kind KIND, typename T> __global__ void updates(T *cells, Pattern pattern, int never) {
    __shared__ T tile[ELEMENTS];
    for (unsigned i = threadIdx.x; i < ELEMENTS; i += blockDim.x) tile[i] = 0;
    __syncthreads();
    if (!(pattern.lanes >> threadIdx.x & 1)) return;
    const unsigned i = pattern.element[threadIdx.x];
    const T old = update<KIND, T>(&cells[i], threadIdx.x + 1) + update<KIND, T>(&tile[i], i + 1);
    if (never) cells[0] = old + tile[never];
}

static unsigned draw(unsigned below) {
    static unsigned state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 8) % below;
}

// Lane k takes the element `start + k / group % period * step`, or a random one if `step` is 0.
struct Shape {
    unsigned start, group, period, step, lanes;
};

static const Shape shapes[] = {
    {0, 1, 32, 1, ~0U},      {1, 1, 32, 1, ~0U},        {0, 1, 32, 2, ~0U},
    {0, 1, 32, 3, ~0U},      {0, 1, 32, 4, ~0U},        {0, 1, 32, 16, ~0U},
    {0, 1, 32, 32, ~0U},     {5, 1, 1, 1, ~0U},         {0, 2, 32, 1, ~0U},
    {0, 4, 32, 1, ~0U},      {0, 8, 32, 1, ~0U},        {0, 16, 32, 1, ~0U},
    {0, 3, 32, 1, ~0U},      {0, 2, 32, 8, ~0U},        {0, 4, 32, 16, ~0U},
    {0, 8, 32, 32, ~0U},     {0, 16, 32, 32, ~0U},      {0, 16, 32, 4, ~0U},
    {0, 1, 2, 1, ~0U},       {0, 1, 4, 1, ~0U},         {0, 1, 8, 1, ~0U},
    {0, 1, 16, 1, ~0U},      {0, 1, 10, 1, ~0U},        {0, 1, 2, 32, ~0U},
    {0, 1, 16, 2, ~0U},      {0, 1, 32, 1, 1},          {0, 1, 32, 1, 3},
    {0, 1, 32, 1, 0xF},      {0, 1, 32, 1, 0xFF},       {0, 1, 32, 1, 0xFFFF},
    {0, 1, 32, 1, 0xFFFFF},  {0, 1, 32, 1, 0xFFFF0000}, {0, 1, 32, 1, 0x55555555},
    {0, 1, 32, 1, 0x010101}, {0, 1, 32, 1, 0x11111111}, {0, 1, 1, 1, 0xFFF},
    {0, 1, 32, 2, 0xFF},     {0, 1, 32, 8, 0x000F000F}, {0, 1, 4, 0, ~0U},
    {0, 1, 16, 0, ~0U},      {0, 1, 64, 0, ~0U},        {0, 1, 1024, 0, ~0U},
    {0, 2, 64, 0, ~0U},      {0, 1, 64, 0, 0x9D2C5680}, {0, 1, 8, 0, 0x3B70A1C9},
};

int main() {
    void *in, *out;
    cudaMalloc(&in, ELEMENTS * sizeof(int4));
    cudaMalloc(&out, ELEMENTS * sizeof(int4));
    cudaMemset(in, 0, ELEMENTS * sizeof(int4));
    cudaMemset(out, 0, ELEMENTS * sizeof(int4));
    for (const Shape &shape : shapes) {
        Pattern pattern = {shape.lanes, {}};
        for (unsigned k = 0; k < 32; k++) {
            pattern.element[k] = shape.step
                                     ? shape.start + k / shape.group % shape.period * shape.step
                                 : k % shape.group ? pattern.element[k - 1]
                                                   : draw(shape.period);
        }
        moves<<<1, 32>>>((char *)out, (char *)in, pattern, 0);
        moves<<<1, 32>>>((int *)out, (int *)in, pattern, 0);
        moves<<<1, 32>>>((int2 *)out, (int2 *)in, pattern, 0);
        moves<<<1, 32>>>((int4 *)out, (int4 *)in, pattern, 0);
        updates<ADD><<<1, 32>>>((int *)out, pattern, 0);
        updates<ADD_AND_KEEP><<<1, 32>>>((int *)out, pattern, 0);
        updates<ADD_ONE><<<1, 32>>>((int *)out, pattern, 0);
        updates<COMPARE_AND_SWAP><<<1, 32>>>((int *)out, pattern, 0);
        updates<ADD><<<1, 32>>>((float *)out, pattern, 0);
        updates<ADD><<<1, 32>>>((unsigned long long *)out, pattern, 0);
        updates<SWAP><<<1, 32>>>((unsigned long long *)out, pattern, 0);
        updates<COMPARE_AND_SWAP><<<1, 32>>>((unsigned long long *)out, pattern, 0);
    }
    return cudaDeviceSynchronize();
}
