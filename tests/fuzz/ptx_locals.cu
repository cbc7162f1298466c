// A seed for the fuzzer: local variables of several types, for the debugging sections to describe.

struct Pair {
    int values[2];
};

typedef const volatile short Row[3];

__device__ __forceinline__ int pick(int n) {
    const int table[3] = {1, 2, 3};
    return table[n % 3];
}

extern "C" __global__ void locals(int *out, int n) {
    Row rows[2] = {};
    Pair pair = {{n, n}};
    int *pointers[2] = {out, pair.values};
    *out = rows[n % 2][1] + pointers[n % 2][1] + pick(n);
}
