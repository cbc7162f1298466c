// Measures the rates that the estimate of time rests on, in common/sim/timing/rates.h. Each kernel
// does one thing only, and none is from a lab.    nvcc -arch=sm_90 rates.cu && ./a.out
#include <stdio.h>

#include <algorithm>
#include <vector>

constexpr size_t GIB = 1 << 30, MIB = 1 << 20;
constexpr unsigned THREADS = 512, LAPS = 256;

static unsigned full_grid, multiprocessors;
static unsigned *memory;

// The median time of a launch, in nanoseconds. The card is kept busy while the host queues it.
template <typename Launch> static double time_of(Launch launch) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    std::vector<float> times(7);
    for (float &time : times) {
        cudaMemsetAsync(memory + 2 * GIB / 4, 0, 256 * MIB);
        launch(true);
        cudaEventRecord(start);
        launch(false);
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&time, start, stop);
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2] * 1e6;
}

__global__ void nothing() {
}

static double launch_time;

// Prints the nanoseconds for each of `count` things that a launch does. A warm one runs twice.
#define MEASURE(name, count, is_warm, ...)                                                         \
    printf("%s\t%.4g\n", name,                                                                     \
           (time_of([&](bool warms) {                                                              \
                if (!warms || (is_warm)) __VA_ARGS__;                                              \
            }) -                                                                                   \
            launch_time) /                                                                         \
               (double)(count))

__device__ unsigned id() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ unsigned mixed(unsigned x) {
    x = (x ^ x >> 16) * 0x45D9F3B;
    x = (x ^ x >> 16) * 0x45D9F3B;
    return x ^ x >> 16;
}

enum Way { PLAIN_LOAD, LOAD, STORE, RED, ATOM, FLOAT_RED, CAS, FAILING_CAS };

template <Way WAY> __device__ unsigned touch(unsigned *word, unsigned value) {
    if (WAY == PLAIN_LOAD) return __ldca(word);
    if (WAY == LOAD) return *(volatile unsigned *)word;
    if (WAY == STORE) *(volatile unsigned *)word = 0;
    if (WAY == RED) atomicAdd(word, value);
    if (WAY == ATOM) return atomicAdd(word, value);
    if (WAY == FLOAT_RED) atomicAdd((float *)word, (float)value);
    if (WAY == CAS) return atomicCAS(word, value, value);
    if (WAY == FAILING_CAS) return atomicCAS(word, value + 1, value);
    return 0;
}

__global__ void stream(uint4 *to, const uint4 *from, bool copies) {
    uint4 words[4];
    for (unsigned k = 0; k < 4; k++)
        words[k] = from[(blockIdx.x * 4 + k) * blockDim.x + threadIdx.x];
    for (unsigned k = 0; k < 4; k++)
        if (copies || (words[k].x ^ words[k].y ^ words[k].z ^ words[k].w) == 12345)
            to[(blockIdx.x * 4 + k) * blockDim.x + threadIdx.x] = words[k];
}

// The first `lanes` of each warp go to random sectors among `sectors`, in groups of `together`.
template <Way WAY>
__global__ void scatter(unsigned *words, unsigned sectors, unsigned lanes, unsigned together,
                        unsigned laps, unsigned zero) {
    if (threadIdx.x % 32 >= lanes) return;
    unsigned sum = 0;
    const unsigned group = id() / together * laps;
#pragma unroll 4
    for (unsigned k = 0; k < laps; k++)
        sum += touch<WAY>(words + (size_t)(mixed(group + k) & (sectors - 1)) * 8, zero);
    if (sum == 12345) *words = sum;
}

// Each warp's lanes go to 32 neighbouring words, in a random line among `lines`.
template <Way WAY> __global__ void rows(unsigned *words, unsigned lines, unsigned zero) {
    unsigned sum = 0;
#pragma unroll 4
    for (unsigned k = 0; k < LAPS; k++)
        sum +=
            touch<WAY>(words + (mixed(id() / 32 * LAPS + k) & (lines - 1)) * 32 + id() % 32, zero);
    if (sum == 12345) *words = sum;
}

// Each access needs the result of the one before.
template <Way WAY>
__global__ void chain(unsigned *words, unsigned step, unsigned laps, unsigned zero) {
    unsigned at = threadIdx.x;
    for (unsigned k = 0; k < laps; k++) at += step + touch<WAY>(words + at, zero);
    if (at == 12345) *words = at;
}

// Likewise in every warp of the card, a sector at a time.
__global__ void crowd(unsigned *words, unsigned laps) {
    unsigned at = id() / 4;
    for (unsigned k = 0; k < laps; k++) at += gridDim.x * blockDim.x / 4 + words[at];
    if (at == 12345) *words = at;
}

enum Work {
    FLOATS,
    DOUBLES,
    INTEGERS,
    SINES,
    SHUFFLES,
    SHARED_LOADS,
    SHARED_ATOMICS,
    BARRIERS,
    FENCES,
    SLEEPS
};

template <Work WORK>
__device__ void work_once(unsigned &x, double &wide, unsigned *tile, unsigned k, unsigned step) {
    const float real = __uint_as_float(x);
    if (WORK == FLOATS) x = __float_as_uint(real * real + real);
    if (WORK == DOUBLES) wide = wide * wide + wide;
    if (WORK == INTEGERS) x = __funnelshift_l(x, x, step);
    if (WORK == SINES) x = __float_as_uint(__sinf(real));
    if (WORK == SHUFFLES) x = __shfl_xor_sync(~0U, x, 1);
    if (WORK == SHARED_LOADS) x = ((volatile unsigned *)tile)[x];
    if (WORK == SHARED_ATOMICS) atomicAdd(&tile[x], k);
    if (WORK == BARRIERS) __syncthreads();
    if (WORK == FENCES) __threadfence();
    if (WORK == SLEEPS) __nanosleep(step);
}

// `CHAINS` series of one instruction: one to find its latency, and many for its throughput.
template <Work WORK, unsigned CHAINS>
__global__ void repeat(unsigned *words, unsigned laps, unsigned step) {
    __shared__ unsigned tile[1024];
    for (unsigned i = threadIdx.x; i < 1024; i += blockDim.x) tile[i] = i;
    __syncthreads();
    unsigned x[CHAINS];
    double wide[CHAINS];
    for (unsigned c = 0; c < CHAINS; c++) wide[c] = x[c] = (threadIdx.x * step + c) % 1024;
#pragma unroll 16
    for (unsigned k = 0; k < laps; k++)
        for (unsigned c = 0; c < CHAINS; c++) work_once<WORK>(x[c], wide[c], tile, k, step);
    for (unsigned c = 0; c < CHAINS; c++)
        if (x[c] == 12345 || wide[c] == 0.5) *words = tile[step];
}

template <Way WAY> static void measure_queues(const char *way) {
    char name[64];
    const unsigned warps = full_grid * THREADS / 32;
    snprintf(name, sizeof name, "%s: a lone lane, on one address", way);
    MEASURE(name, warps * 16, true, scatter<WAY><<<full_grid, THREADS>>>(memory, 1, 1, 1, 16, 0));
    snprintf(name, sizeof name, "%s: a whole warp, on one address", way);
    MEASURE(name, warps * 4, true, scatter<WAY><<<full_grid, THREADS>>>(memory, 1, 32, 1, 4, 0));
    for (unsigned sectors : {2, 8, 16, 32, 64, 1024, 1 << 16, 1 << 20, 1 << 21, 1 << 25}) {
        snprintf(name, sizeof name, "%s: a sector among %u", way, sectors);
        const unsigned lanes = sectors < 4096 ? 1 : 32;
        MEASURE(name, warps * lanes * 32, true,
                scatter<WAY><<<full_grid, THREADS>>>(memory, sectors, lanes, 1, 32, 0));
    }
    for (unsigned lines : {1, 1 << 16, 1 << 23}) {
        snprintf(name, sizeof name, "%s: a whole line among %u", way, lines);
        MEASURE(name, warps * LAPS, true, rows<WAY><<<full_grid, THREADS>>>(memory, lines, 0));
    }
    // An address lies in the nearer half of the L2 cache, or in the further.
    for (unsigned place = 0; place < (WAY == ATOM || WAY == LOAD ? 8 : 1); place++) {
        snprintf(name, sizeof name, "%s: latency in the cache, at place %u", way, place);
        MEASURE(name, 1024, true, chain<WAY><<<1, 1>>>(memory + place * 1024, 0, 1024, 0));
    }
    snprintf(name, sizeof name, "%s: latency from memory", way);
    MEASURE(name, 1024, false, chain<WAY><<<1, 1>>>(memory, 4096, 1024, 0));
}

template <Work WORK> static void measure_work(const char *work, unsigned step) {
    char name[64];
    snprintf(name, sizeof name, "%s: latency", work);
    MEASURE(name, 4096, false, repeat<WORK, 1><<<1, 32>>>(memory, 4096, step));
    snprintf(name, sizeof name, "%s: on a busy multiprocessor", work);
    const unsigned warps = full_grid / multiprocessors * THREADS / 32;
    MEASURE(name, 1024 * 4 * warps, false,
            repeat<WORK, 4><<<full_grid, THREADS>>>(memory, 1024, step));
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    cudaDeviceProp card;
    if (cudaGetDeviceProperties(&card, 0) != cudaSuccess) return 1;
    multiprocessors = card.multiProcessorCount;
    full_grid = multiprocessors * card.maxThreadsPerMultiProcessor / THREADS;
    printf("%s, with %u multiprocessors and %d MiB of L2. Times are in nanoseconds.\n", card.name,
           multiprocessors, card.l2CacheSize >> 20);
    cudaMalloc(&memory, 3 * GIB);
    cudaMemset(memory, 0, 3 * GIB);
    launch_time = time_of([](bool warms) {
        if (!warms) nothing<<<1, 32>>>();
    });
    printf("a launch, between two events\t%.4g\n", launch_time);
    MEASURE("a further launch", 16, false, for (int i = 0; i < 17; i++) nothing<<<1, 32>>>());
    MEASURE("a small fill", 1, false, (cudaMemsetAsync(memory, 0, 1024), nothing<<<1, 32>>>()));
    MEASURE("a block of 32 threads", 1 << 20, false, nothing<<<1 << 20, 32>>>());
    MEASURE("a block of 512 threads", 1 << 20, false, nothing<<<1 << 20, 512>>>());
    uint4 *quads = (uint4 *)memory;
    MEASURE("a sector of a read", GIB / 32.0, false,
            stream<<<GIB / 64 / 256, 256>>>(quads, quads, false));
    MEASURE("a sector of a copy", 2 * GIB / 32.0, false,
            stream<<<GIB / 64 / 256, 256>>>(quads + GIB / 16, quads, true));
    MEASURE("latency from memory, with every warp waiting", 512, false,
            crowd<<<full_grid, THREADS>>>(memory, 512));
    measure_queues<PLAIN_LOAD>("plain load");
    measure_queues<LOAD>("volatile load");
    measure_queues<STORE>("store");
    measure_queues<RED>("red");
    measure_queues<ATOM>("atom");
    measure_queues<FLOAT_RED>("float red");
    measure_queues<CAS>("cas");
    measure_queues<FAILING_CAS>("failing cas");
    measure_work<FLOATS>("float", 1);
    measure_work<DOUBLES>("double", 1);
    measure_work<INTEGERS>("integer", 1);
    measure_work<SINES>("sine", 1);
    measure_work<SHUFFLES>("shuffle", 1);
    measure_work<SHARED_LOADS>("shared load", 1);
    measure_work<SHARED_LOADS>("shared load of 32 wavefronts", 32);
    measure_work<SHARED_ATOMICS>("shared atomic", 1);
    measure_work<SHARED_ATOMICS>("shared atomic of 32 wavefronts", 32);
    measure_work<SHARED_ATOMICS>("shared atomic on one word", 0);
    measure_work<BARRIERS>("barrier", 1);
    measure_work<FENCES>("fence", 1);
    for (unsigned nanoseconds : {8, 32, 100, 256, 1000, 4000}) {
        char name[64];
        snprintf(name, sizeof name, "a sleep of %u", nanoseconds);
        MEASURE(name, 256, false, repeat<SLEEPS, 1><<<1, 32>>>(memory, 256, nanoseconds));
    }
    return cudaDeviceSynchronize();
}
