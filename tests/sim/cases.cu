// Small kernels with known verdicts, for cases.c. A case opens with
//   // case: BLOCKS x THREADS, EXPECTED [, "words of the finding"]
// where EXPECTED is `clean`, `note`, `unsupported` or an error kind, and may end `in -G`. Lines
// marked `// here` must be exactly those that the finding names. `data` and `flag` are 1024 zeros
// each; `fresh` has 1024 uninitialised ints. The verdicts are model-labelled.
#include <assert.h>
#include <stdio.h>

#define CASE(name) extern "C" __global__ void name(int *data, int *flag, int *fresh)

// case: 1 x 2, global-race, "separate steps"
CASE(lost_update) {
    *data += 1; // here
}

// In these two the flag fixes who goes first, but gives no order. Thread 0's own atomic is in
// order, and must not vouch for the next one from the same line.

// case: 1 x 2, global-race
CASE(store_then_a_run_of_atomics) {
    if (threadIdx.x == 0) *data = 5; // here
    while (threadIdx.x == 1 && atomicAdd(flag, 0) == 0) continue;
    atomicAdd(data, 1); // here
    atomicExch(flag, 1);
}

// case: 1 x 2, global-race
CASE(load_then_a_run_of_atomics) {
    if (threadIdx.x == 0) data[1] = *data; // here
    while (threadIdx.x == 1 && atomicAdd(flag, 0) == 0) continue;
    atomicAdd(data, 1); // here
    atomicExch(flag, 1);
}

// case: 40 x 256, global-race, "different blocks"
CASE(one_reader_among_thousands) {
    const int seen = *data; // here
    __syncthreads();
    if (blockIdx.x == 39 && threadIdx.x == 7) *data = seen + 1; // here
}

// case: 1 x 64, clean
CASE(neighbouring_bytes) {
    ((char *)data)[threadIdx.x] = 1;
}

// case: 1 x 2, global-race
CASE(word_over_byte) {
    if (threadIdx.x == 0) ((char *)data)[3] = 1; // here
    if (threadIdx.x == 1) *flag = *data;         // here
}

// case: 1 x 2, global-race, "different sizes"
CASE(atomics_of_two_sizes) {
    if (threadIdx.x == 0) atomicAdd(data + 1, 1);                   // here
    if (threadIdx.x == 1) atomicAdd((unsigned long long *)data, 1); // here
}

// case: 2 x 64, clean
CASE(block_atomics_in_own_row) {
    atomicAdd_block(&data[blockIdx.x], 1);
}

// case: 8 x 64, scope-race
CASE(one_narrow_atomic_among_wide_ones) {
    if (blockIdx.x == 3 && threadIdx.x == 20)
        atomicAdd_block(data, 1); // here
    else
        atomicAdd(data, 1); // here
}

// case: 8 x 1, clean
CASE(last_block_resets_ticket) {
    if (atomicAdd(flag, 1) == (int)gridDim.x - 1) *flag = 0;
}

// case: 4 x 64, clean
CASE(fence_barrier_then_one_ticket) {
    __shared__ bool is_last;
    data[blockIdx.x * 64 + threadIdx.x] = 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) is_last = atomicAdd(flag, 1) == 3;
    __syncthreads();
    if (!is_last) return;
    __threadfence();
    fresh[threadIdx.x] = data[threadIdx.x] + data[192 + threadIdx.x];
}

// case: 4 x 64, global-race, "release fence"
CASE(one_thread_fences_for_all_without_a_barrier) {
    data[blockIdx.x * 64 + threadIdx.x] = 1; // here
    if (threadIdx.x != 0) return;
    const bool is_last = atomicAdd(flag, 1) == 3;
    __threadfence();
    if (is_last) *fresh = data[(blockIdx.x + 1) % 4 * 64]; // here
}

// case: 4 x 64, clean
CASE(lock_in_every_lane) {
    while (atomicCAS(flag, 0, 1) != 0) continue;
    __threadfence();
    *data += 1;
    __threadfence();
    atomicExch(flag, 0);
}

// case: 2 x 8, global-race, "release fence"
CASE(lock_with_volatile_data_and_no_release) {
    volatile int *count = data;
    while (atomicCAS(flag, 0, 1) != 0) continue;
    __threadfence();
    *count = *count + 1; // here
    atomicExch(flag, 0);
}

// case: 1 x 2, clean
CASE(try_lock_in_opposite_orders_ends) {
    int *first = &flag[threadIdx.x];
    int *second = &flag[1 - threadIdx.x];
    for (;;) {
        while (atomicCAS(first, 0, 1) != 0) continue;
        if (atomicCAS(second, 0, 1) == 0) break;
        atomicExch(first, 0);
    }
    atomicExch(second, 0);
    atomicExch(first, 0);
}

// case: 100 x 32, clean
CASE(spin_barrier_that_fits) {
    if (threadIdx.x != 0) return;
    atomicAdd(flag, 1);
    while (atomicAdd(flag, 0) < (int)gridDim.x) continue;
}

// case: 2 x 1, clean
CASE(spinner_that_keeps_count_in_memory) {
    if (blockIdx.x == 1) atomicExch(flag, 1);
    while (atomicAdd(flag, 0) == 0) atomicAdd(data, 1);
}

// case: 18 x 32, global-race
CASE(warp_looks_back_by_plain_loads) {
    const int before = (int)blockIdx.x - 1 - (int)threadIdx.x;
    while (__any_sync(0xffffffff, before >= 0 && !__ldcg(&flag[before]))) continue;
    if (threadIdx.x == 0) atomicExch(&flag[blockIdx.x], 1);
}

// case: 1 x 1, clean
CASE(long_computation) {
    unsigned state = 1;
    for (int i = 0; i < 600000; i++) state = state * 1664525U + 1013904223U;
    *data = (int)state;
}

// case: 1 x 1, clean
CASE(wait_for_the_clock) {
    const long long start = clock64();
    while ((clock64() - start < 1500000000) + *flag + *data > 0) continue;
}

// case: 2 x 1, note, "volatile flag"
CASE(volatile_flag_between_fences) {
    volatile int *ready = flag;
    if (blockIdx.x == 0) {
        *data = 1;
        __threadfence();
        *ready = 1; // here
    } else {
        while (*ready == 0) continue; // here
        __threadfence();
        *fresh = *data;
    }
}

// case: 2 x 1, note, "relies on `volatile`"
CASE(volatile_data_without_acquire) {
    volatile int *value = data;
    if (blockIdx.x == 0) {
        *value = 1; // here
        __threadfence();
        atomicExch(flag, 1);
    } else {
        while (atomicAdd(flag, 0) == 0) continue;
        *fresh = *value; // here
    }
}

// case: 2 x 32, note, "same value"
CASE(same_value_stores) {
    *flag = 1; // here
}

// case: 1 x 64, global-race
CASE(same_value_stores_then_a_read) {
    *flag = 1;
    if (threadIdx.x == 63) *data = *(volatile int *)flag;
}

// case: 2 x 32, note, "guess"
CASE(maximum_by_cas_loop) {
    const int mine = (int)(threadIdx.x * 7 % 32);
    int seen = *data; // here
    while (seen < mine) {
        const int guess = seen;
        seen = atomicCAS(data, guess, mine); // here
        if (seen == guess) break;
    }
}

// case: 2 x 32, global-race
CASE(plain_look_that_no_cas_confirms) {
    if (*flag != 0) return;                   // here
    atomicCAS(flag, 0, (int)threadIdx.x + 1); // here
}

// case: 1 x 32, clean
CASE(syncwarp_orders_its_lanes) {
    data[threadIdx.x] = 1;
    __syncwarp();
    fresh[threadIdx.x] = data[31 - threadIdx.x];
}

// case: 1 x 32, global-race
CASE(shuffle_orders_nothing) {
    data[threadIdx.x] = 1; // here
    const int other = __shfl_xor_sync(~0U, (int)threadIdx.x, 1);
    fresh[threadIdx.x] = data[other]; // here
}

// case: 1 x 64, shared-race, "returned before the barrier"
CASE(leaver_gives_no_order) {
    __shared__ int box;
    if (threadIdx.x == 0) {
        box = *flag; // here
        return;
    }
    __syncthreads();
    fresh[threadIdx.x] = box; // here
}

__device__ __noinline__ void meet(void) {
    __syncthreads();
}

// case: 1 x 64, barrier-divergence
CASE(one_barrier_by_two_paths) {
    if (threadIdx.x < 32) {
        meet();
        data[threadIdx.x] = 1;
    } else {
        flag[threadIdx.x] = 1;
        meet();
    }
}

// case: 1 x 32, warp-mask, "names lane 16"
CASE(mask_names_lanes_that_skip_the_call) {
    if (threadIdx.x < 16) data[threadIdx.x] = (int)__ballot_sync(~0U, 1); // here
    __syncthreads();                                                      // here
}

// case: 1 x 32, warp-mask, "lane 16 is not in it"
CASE(lane_outside_its_mask) {
    data[threadIdx.x] = (int)__ballot_sync(0xFFFF, 1); // here
}

// case: 1 x 20, warp-mask, "undefined"
CASE(sum_over_absent_lanes) {
    int sum = 1;
    for (int step = 16; step; step /= 2) sum += __shfl_down_sync(~0U, sum, step); // here
    if (threadIdx.x == 0) *data = sum;                                            // here
}

// case: 1 x 20, clean
CASE(absent_lanes_ignored) {
    int sum = 1;
    for (int step = 16; step; step /= 2) {
        const int other = __shfl_down_sync(~0U, sum, step);
        if (threadIdx.x + step < 20) sum += other;
    }
    assert(threadIdx.x != 0 || sum == 20);
}

// case: 1 x 1, uninitialized, "not zero"
CASE(branch_on_fresh_memory) {
    const int value = fresh[5];        // here
    if (value > 0) atomicAdd(data, 1); // here
}

// case: 1 x 32, clean
CASE(undefined_values_that_reach_no_result) {
    __shared__ int sums[48];
    const unsigned lane = threadIdx.x;
    sums[lane] = 1;
    for (int step = 16; step; step /= 2) {
        __syncwarp();
        const int sum = sums[lane] + sums[lane + step];
        __syncwarp();
        sums[lane] = sum;
    }
    if (lane == 0) *data = sums[0];
}

typedef struct {
    char tag;
    double value;
} Padded;

// case: 1 x 1, clean
CASE(copy_of_padding) {
    __shared__ Padded item;
    item.tag = 1;
    item.value = 2;
    __syncthreads();
    memcpy(fresh, &item, sizeof item);
}

// case: 1 x 33, out-of-bounds, "128 bytes"
CASE(past_a_shared_array) {
    __shared__ int first[32];
    __shared__ int second[32];
    second[threadIdx.x % 32] = 0;
    first[threadIdx.x] = 1; // here
    __syncthreads();
    *data = first[*flag] + second[*flag];
}

// case: 1 x 1, clean
CASE(local_arrays_up_to_their_ends) {
    int first[40];
    int second[4];
    for (int i = 0; i < 40 + *flag; i++) first[i] = i;
    for (int *end = second + 4; end != second;) *--end = 1;
    for (int i = 1; i <= 4 + *flag; i++) *data += (first + 40)[-i] + second[i - 1];
    assert(*data == 154);
}

struct Halves {
    int low[2];
    int high[2];
};

// Its copy constructor makes nvcc pass and return it by address.
struct Triple {
    int values[3];
    Triple() = default;
    __device__ Triple(const Triple &other) {
        for (int i = 0; i < 3; i++) values[i] = other.values[i];
    }
};

__device__ Triple triple_of(int value) {
    Triple made;
    for (int &each : made.values) each = value;
    return made;
}

__device__ int add_ends(Triple triple, Halves halves, int zero) {
    return triple.values[2 + zero] + halves.high[1 + zero];
}

__device__ __forceinline__ int last_square(int count) {
    int squares[3];
    for (int i = 0; i < count; i++) squares[i] = i * i;
    return squares[count - 1];
}

__device__ __noinline__ void fill(int *values, int count) {
    for (int i = 0; i < count; i++) values[i] = i; // Past the end, for some callers.
}

__device__ int sum_up_the_stack(const int *outer, int depth) {
    int own[2] = {outer[0] + 1, outer[1]};
    return depth ? sum_up_the_stack(own, depth - 1) + outer[1] : own[0];
}

// case: 1 x 1, clean
CASE(locals_of_every_shape) {
    const int zero = *flag;
    Halves halves = {{1, 2}, {3, 4}};
    const auto [low, high] = halves;
    union {
        char letters[2];
        long long words[2];
    };
    letters[1 + zero] = 1;
    words[1 + zero] = 5;
    int grid[2][3];
    fill(&grid[0][0], 6);
    const auto corner = [=](int row) { return grid[row][2]; };
    *data = low[zero] + high[1 + zero] + (int)words[1 + zero] + corner(1 + zero) +
            add_ends(triple_of(7), halves, zero) + last_square(3 + zero) + sum_up_the_stack(low, 2);
    assert(*data == 1 + 4 + 5 + 5 + 11 + 4 + 8);
}

// Only -G says where one local ends and the next begins, so elsewhere this leaves them all.
__device__ int one_step(const int *zero) {
#ifdef __CUDACC_DEBUG__
    return 1 + *zero;
#else
    return 1000 + *zero;
#endif
}

// case: 1 x 1, out-of-bounds, "past the end of local `values`"
CASE(past_a_local_array) {
    int values[8];
    values[7 + one_step(flag)] = 1; // here
    int after[2] = {0, 0};
    after[*flag] = 2;
    *data = values[*data] + after[*data];
}

// case: 1 x 1, out-of-bounds, "`letters` holds 5 bytes"
CASE(past_the_last_local_array_into_padding) {
    long long before[2] = {0, 0};
    char letters[5] = {0};
    before[*flag] = 1;
    letters[4 + one_step(flag)] = 1; // here
    *data = letters[*data] + (int)before[*data];
}

// case: 1 x 1, out-of-bounds, "before the start of local `values`"
CASE(before_a_local_array) {
    int before[2] = {0, 0};
    int values[8] = {0};
    before[*flag] = 2;
    const int *moving = values;
    for (int i = 0; i < one_step(flag); i++) moving--;
    *data = *moving + before[*data]; // here
}

// case: 1 x 1, out-of-bounds, "past the end of local `values`"
CASE(past_a_local_array_in_a_callee) {
    int values[8];
    int after[2] = {0, 0};
    after[*flag] = 2;
    fill(values, 8 + one_step(flag));
    *data = values[*data] + after[*data];
}

// case: 1 x 1, out-of-bounds, "past the end of local `squares`"
CASE(past_a_local_array_of_an_inlined_function) {
    int after[2] = {0, 0};
    after[*flag] = 2;
    *data = last_square(3 + one_step(flag)) + after[*data];
}

// case: 1 x 1, out-of-bounds, "outside a local variable"
CASE(far_outside_a_local_array) {
    int values[8] = {0};
    values[*flag + 20000000] = 1; // here
    *data = values[*data];
}

// The optimiser may give an unset variable any value, the wanted one too.
#ifdef __CUDACC_DEBUG__
#define UNSET_OR(value)
#else
#define UNSET_OR(value) = value
#endif

// case: 1 x 1, wrong-answer
CASE(float_sum_that_is_never_zeroed) {
    float sum UNSET_OR(1);
    for (int i = 0; i < 4 + *flag; i++) sum += 1;
    assert(sum == 4); // here
}

// case: 1 x 1, wrong-answer
CASE(array_of_doubles_that_is_never_zeroed) {
    double sums[2] UNSET_OR({1});
    for (int i = 0; i < 4; i++) sums[*flag] += 1;
    assert(sums[0] == 4); // here
}

// case: 1 x 1, wrong-answer
CASE(maximum_with_no_start) {
    int most UNSET_OR(9);
    for (int i = 0; i < 4 + *flag; i++) most = max(most, i);
    assert(most == 3); // here
}

// case: 1 x 1, wrong-answer
CASE(minimum_with_no_start) {
    unsigned least UNSET_OR(0);
    for (unsigned i = 5; i < 9 + *flag; i++) least = min(least, i);
    assert(least == 5); // here
}

// case: 1 x 32, clean
CASE(unset_in_lanes_that_do_not_use_it) {
    int base;
    if (threadIdx.x == 0) base = atomicAdd(flag, 32);
    data[__shfl_sync(~0U, base, 0) + threadIdx.x] = 1;
}

// case: 1 x 1, clean
CASE(constant_that_looks_unset) {
    unsigned long long *words = (unsigned long long *)data;
    words[0] = 0xA5A5A5A5A5A5A5A5;
    asm("xor.b64 %0, 0xA5A5A5A500000000, 0xA5A5A5A5;" : "=l"(words[1]));
    const volatile unsigned *halves = (const volatile unsigned *)data;
    for (int i = 0; i < 4; i++) assert(halves[i] == 0xA5A5A5A5);
}

// case: 1 x 1, out-of-bounds, "`data`"
CASE(far_outside_a_buffer) {
    data[*flag - 2000000000] = 1; // here
}

// case: 1 x 1, misaligned
CASE(wide_load_from_odd_word) {
    *(double *)fresh = *(const double *)(data + 1 + *flag); // here
}

// case: 1 x 1, bad-address, "null"
CASE(null_pointer) {
    **(int **)data = 1; // here
}

// case: 1 x 1, wrong-answer, "*data == 1"
CASE(failed_assertion) {
    assert(*data == 1); // here
}

// case: 1 x 32, hang, "no running thread changes"
CASE(endless_loop_with_a_barrier) {
    while (*(volatile int *)flag == 0) __syncthreads();
}

// case: 1 x 2, hang, "which it holds"
CASE(lock_taken_twice) {
    for (int i = 0; i < 2; i++)
        while (atomicCAS(flag, 0, 1) != 0) continue; // here
}

// case: 1 x 1, hang, "still running"
CASE(endless_loop_that_changes_memory) {
    for (;;) atomicAdd(data, 1);
}

__device__ __noinline__ int leaves_below(const volatile int *flag, int depth) {
    if (depth == 0) return flag ? *flag : 1;
    const int left = leaves_below(flag, depth - 1);
    return left ^ leaves_below(flag, depth - 1);
}

// case: 1 x 2, hang, "still running"
CASE(endless_calls_with_no_loop) {
    data[threadIdx.x] = leaves_below(nullptr, 90 + *flag);
}

// case: 1 x 2, hang, "still running"
CASE(endless_calls_that_poll) {
    data[threadIdx.x] = leaves_below(flag, 90 + *flag);
}

// case: 1 x 1, clean
CASE(many_calls_that_end) {
    *data = leaves_below(nullptr, 16 + *flag);
}

// case: 700 x 1, hang, "60 more cannot start"
CASE(spin_barrier_that_does_not_fit) {
    atomicAdd(flag, 1);
    while (atomicAdd(flag, 0) < (int)gridDim.x) continue; // here
}

__device__ short lone_short;

// case: 1 x 1, out-of-bounds, "`lone_short` holds 2 bytes"
CASE(word_around_a_narrow_variable) {
    asm volatile("ld.relaxed.gpu.b32 %0, [%1];" : "=r"(*data) : "l"(&lone_short)); // here
}

// case: 1 x 1, unsupported, "pmevent"
CASE(unknown_instruction) {
    asm volatile("pmevent 1;"); // here
}

// case: 1 x 1, clean
CASE(unknown_instruction_that_never_runs) {
    if (*flag) asm volatile("pmevent 1;");
}

__device__ __noinline__ int depth_of(const volatile int *flag, int depth) {
    return *flag ? depth : depth_of(flag, depth + 1) ^ depth;
}

// case: 1 x 1, unsupported, "--max-call-depth"
CASE(endless_recursion) {
    *data = depth_of(flag, 0);
}

// The read-only cache.

// case: 1 x 2, global-race, "read-only cache"
CASE(cached_load_after_a_barrier) {
    data[threadIdx.x] = 1; // here
    __syncthreads();
    flag[threadIdx.x] = __ldg(&data[1 - threadIdx.x]); // here
}

// case: 1 x 1, global-race, "read-only cache"
CASE(cached_load_then_an_atomic) {
    *flag = __ldg(data); // here
    atomicAdd(data, 1);  // here
}

// case: 1 x 32, clean
CASE(cached_load_beside_what_is_written) {
    data[32 + threadIdx.x] = __ldg(&data[threadIdx.x]) + 1;
}

// Idioms, on both sides of where they stop being harmless.

// case: 4 x 1, global-race, "waits for a plain read"
CASE(plain_spin_before_a_cas) {
    int seen;
    do seen = *flag; // here
    while (seen != 0 || atomicCAS(flag, seen, 1) != 0);
    atomicAdd(data, 1);
    atomicExch(flag, 0);
}

// case: 2 x 1, global-race, "acquire fence"
CASE(volatile_update_under_a_lock_with_no_acquire) {
    while (atomicCAS(flag, 0, 1) != 0) continue;
    *(volatile int *)data = *(volatile int *)data + 1; // here
    __threadfence();
    atomicExch(flag, 0);
}

// case: 2 x 32, note, "guards no other data"
CASE(volatile_flag_that_only_stops_a_search) {
    for (int i = 0; i < 4 && !*(volatile int *)flag; i++) // here
        if (threadIdx.x == 7 && i == 2) *(volatile int *)flag = 1;
}

// case: 2 x 1, global-race
CASE(volatile_flag_that_guards_data_with_no_fence) {
    if (blockIdx.x == 0) {
        *data = 5; // here
        *(volatile int *)flag = 1;
    } else if (*(volatile int *)flag) {
        data[1] = *data; // here
    }
}

// case: 2 x 32, global-race
CASE(volatile_counter) {
    *(volatile int *)data = *(volatile int *)data + 1; // here
}

// Release and acquire patterns.

#define ASM(text, ...) asm volatile(text:__VA_ARGS__ : "memory")

__device__ int load_relaxed(const int *word) {
    int value;
    ASM("ld.relaxed.gpu.u32 %0, [%1];", "=r"(value) : "l"(word));
    return value;
}

__device__ int load_acquire(const int *word) {
    int value;
    ASM("ld.acquire.gpu.u32 %0, [%1];", "=r"(value) : "l"(word));
    return value;
}

// case: 2 x 1, clean
CASE(red_releases) {
    if (blockIdx.x == 0) {
        *data = 5;
        ASM("red.release.gpu.add.u32 [%0], 1;", : "l"(flag));
        return;
    }
    while (!load_acquire(flag)) continue;
    data[1] = *data;
}

// case: 2 x 1, clean
CASE(acquire_after_a_relaxed_read_of_the_same_word) {
    if (blockIdx.x == 0) {
        *data = 5;
        ASM("st.release.gpu.u32 [%0], 1;", : "l"(flag));
        ASM("st.relaxed.gpu.u32 [%0], 2;", : "l"(flag));
        return;
    }
    while (!load_relaxed(flag)) continue;
    ASM("st.relaxed.gpu.u32 [%0], 3;", : "l"(flag));
    load_acquire(flag);
    data[1] = *data;
}

// case: 2 x 1, global-race
CASE(release_of_one_word_does_not_serve_another) {
    if (blockIdx.x == 0) {
        *data = 5; // here
        ASM("st.release.gpu.u32 [%0], 1;", : "l"(flag + 1));
        ASM("st.relaxed.gpu.u32 [%0], 1;", : "l"(flag));
        return;
    }
    while (!load_acquire(flag)) continue;
    data[1] = *data; // here
}

// Narrow atomics.

__device__ void add_to_low_byte(int *word) {
    int old = atomicAdd(word + 1, 0), guess;
    do old = atomicCAS(word, guess = old, (old & ~0xFF) | ((old + 1) & 0xFF));
    while (old != guess);
}

// case: 2 x 1, clean
CASE(word_loop_beside_a_plain_byte) {
    if (blockIdx.x == 0) add_to_low_byte(data);
    if (blockIdx.x == 1) ((char *)data)[2] = 7;
}

// case: 2 x 1, global-race
CASE(word_loop_on_a_plain_byte) {
    if (blockIdx.x == 0) add_to_low_byte(data);
    if (blockIdx.x == 1) *flag = ((unsigned char *)data)[0]; // here
}

// case: 2 x 1, global-race
CASE(cas_that_expects_a_constant_means_every_byte) {
    if (blockIdx.x == 0) atomicCAS(data, 0, 1); // here
    if (blockIdx.x == 1) ((char *)data)[2] = 7; // here
}

// Undefined values. The optimiser may give an unset local any value, so only -G can show one.

// case: 1 x 32, uninitialized in -G, "local `best`"
CASE(local_set_on_one_path) {
    int best; // here
    if (threadIdx.x > 3) best = 1;
    data[threadIdx.x] = best;
}

// case: 1 x 1, uninitialized in -G, "local `counts`"
CASE(local_array_never_cleared) {
    int counts[4]; // here
    for (int i = 0; i < 8; i++) counts[flag[i] & 3]++;
    *data = counts[0];
}

// case: 1 x 32, clean
CASE(local_used_only_where_it_is_set) {
    int best;
    const bool has_best = threadIdx.x > 3;
    if (has_best) best = flag[threadIdx.x];
    const int copy = best;
    if (has_best) data[threadIdx.x] = copy;
}

struct Fields {
    unsigned low : 3, high : 5;
    int rest;
};

// case: 1 x 1, clean
CASE(bit_field_of_an_unset_structure) {
    Fields fields;
    fields.low = *flag;
    if (fields.low == 0) *data = 1;
}

// case: 1 x 32, clean
CASE(undefined_value_overwritten_unread) {
    data[threadIdx.x] = fresh[threadIdx.x] * 2;
    __syncthreads();
    data[31 - threadIdx.x] = 1;
}
