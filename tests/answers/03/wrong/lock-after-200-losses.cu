// expect: wrong-answer
// After 200 refusals a thread queues at a spin lock, so it waits for another (n = 1024 all
// contending).
__device__ unsigned bits(float v) {
    return __float_as_uint(v);
}
__device__ unsigned long long bits(double v) {
    return __double_as_longlong(v);
}
__device__ float number(unsigned w) {
    return __uint_as_float(w);
}
__device__ double number(unsigned long long w) {
    return __longlong_as_double(w);
}
__device__ int turnstile;
template <class T> __device__ T add(T *address, T value) {
    using Word = decltype(bits(value));
    Word *word = (Word *)address;
    Word guess = *word;
    bool held = false;
    for (int tries = 0;; tries++) {
        if (tries == 200) {
            while (atomicCAS(&turnstile, 0, 1)) __nanosleep(64);
            held = true;
        }
        const Word seen = atomicCAS(word, guess, bits(number(guess) + value));
        if (seen == guess) break;
        guess = seen;
    }
    if (held) atomicExch(&turnstile, 0);
    return number(guess);
}
__global__ void add_floats(float *sum, float *before, const float *values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) before[i] = add(sum, values[i]);
}
__global__ void add_doubles(double *sum, double *before, const double *values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) before[i] = add(sum, values[i]);
}
