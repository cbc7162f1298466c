// expect: wrong-answer
// The CAS loop gives up after 100 tries; 512 threads that add 1 each can give 100, not 512.

// Adds `value` to *address in one indivisible step, and returns what was there before.
__device__ float add_float(float *address, float value) {
    unsigned *word = (unsigned *)address;
    unsigned old = *word, guess;
    int tries = 0;
    do {
        guess = old;
        old = atomicCAS(word, guess, __float_as_uint(__uint_as_float(guess) + value));
    } while (old != guess && ++tries < 100);
    return __uint_as_float(old);
}

__device__ double add_double(double *address, double value) {
    unsigned long long *word = (unsigned long long *)address;
    unsigned long long old = *word, guess;
    int tries = 0;
    do {
        guess = old;
        old = atomicCAS(word, guess, __double_as_longlong(__longlong_as_double(guess) + value));
    } while (old != guess && ++tries < 100);
    return __longlong_as_double(old);
}

__global__ void add_floats(float *sum, float *before, const float *values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) before[i] = add_float(sum, values[i]);
}

__global__ void add_doubles(double *sum, double *before, const double *values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) before[i] = add_double(sum, values[i]);
}
