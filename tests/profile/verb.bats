#!/usr/bin/env bats
# What `./lab profile` says, for labs and for whole programs.

source "$BATS_TEST_DIRNAME/../loop/student.bash"

setup_file() {
    make_checkout "$BATS_FILE_TMPDIR"
    rm -rf solutions
}

setup() {
    cd "$LAB_ROOT" || return 1
}

# program LAUNCH: makes k.cu of the kernel `k` on the standard input, with 2^20 zeros in `a` and `b`.
program() {
    cat >k.cu
    echo "int main() {
        int *a, *b;
        cudaMalloc(&a, 4 << 20), cudaMalloc(&b, 4 << 20);
        cudaMemset(a, 0, 4 << 20), cudaMemset(b, 0, 4 << 20);
        $1;
        return cudaDeviceSynchronize();
    }" >>k.cu
}

# The last output's advice, on one line.
advice() {
    sed -n '/^Most worth mending/,$p' <<<"$output" | tr -s ' \n' ' '
}

@test "a handout shows the starter's and the solution's figures, and a wrong output comes first" {
    run -0 lab profile 06
    [[ $output =~ "global atomic requests"\ +262,144\ +262,144\ +32$'\n' ]]
    [[ $output =~ bottleneck\ +contention\ +contention\ +bandwidth ]]
    [[ $output == *"is an estimate for an NVIDIA H200"* ]]
    [[ $(advice) == "Most worth mending: the output is wrong, and "?"./lab check 06"*"After that, at line "*"Its atomics queue"* ]]
}

@test "--file and --input choose what is profiled" {
    run -0 lab profile 07 --file labs/07-warp-aggregation/bench/naive.cu --input '50% kept' \
        --report report.json
    [[ $output == *"naive.cu"*"50% kept"*"The compiler merges a warp's atomics into one."* ]]
    grep -qF '"global_atomic_sectors": 32768' report.json
    grep -qF '"input": "50% kept"' report.json
}

@test "what cannot be profiled is refused with its cause" {
    run -2 lab profile
    [[ $output == *"needs a lab or a source file"* ]]
    run -2 lab profile 06 --input flat
    [[ $output == *"no input \`flat\`. It has: uniform skewed 'one value'" ]]
    run -2 lab profile 00 --input uniform
    [[ $output == *"lab 00 has no benchmark"* ]]
    run -2 lab profile 06 --solution
    [[ $output == *"has no solution"* ]]
    run -2 lab profile absent.cu
    [[ $output == *absent.cu* ]]
    run -2 lab profile 00 --html "$first"
    cmp "$first" labs/00-lost-update/.starter
}

@test "a stride is blamed at its line, and -D takes it away" {
    program 'k<<<512, 256>>>(a, b)' <<'SOURCE'
__global__ void k(int *a, const int *b) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int value = b[i * STRIDE];
    a[i] = value;
}
SOURCE
    run -0 lab profile k.cu -DSTRIDE=8
    [[ $output == *"131,072 sectors, 12% of their bytes used"* ]]
    [[ $(advice) == *"at line 3: A warp's request touches 32.0 sectors where 4.0 would do"* ]]
    run -0 lab profile k.cu -DSTRIDE=1
    [[ $output != *"12%"* && $(advice) == *"Nothing"* ]]
}

@test "a bank conflict is blamed at its line" {
    program 'k<<<512, 256>>>(a)' <<'SOURCE'
__global__ void k(int *a) {
    __shared__ volatile int tile[256 * 32];
    for (int turn = 0; turn < 16; turn++) tile[threadIdx.x * 32] = turn;
    a[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}
SOURCE
    run -0 lab profile k.cu
    [[ $(advice) == *"at line 3: A warp's request to shared memory takes 32.0 wavefronts where 1.0 would do"* ]]
}

@test "failed compare-and-swaps are counted, and blamed" {
    program 'k<<<1, 32>>>(a); k<<<8, 128>>>(b)' <<'SOURCE'
__global__ void k(int *a) {
    for (int seen = 0, old; (old = atomicCAS(a, seen, seen + 1)) != seen;) seen = old;
}
SOURCE
    run -0 lab profile k.cu
    [[ $output == *" 496 failed CAS."* ]]
    [[ $(advice) == *"at line 2, in k<<<8, 128>>>"*"compare-and-swaps fail"* ]]
}

@test "idle lanes are shown" {
    program 'k<<<1024, 256>>>(a)' <<'SOURCE'
__global__ void k(int *a) {
    if (threadIdx.x % 32 >= 4) return;
    unsigned x = threadIdx.x;
    for (int turn = 1; turn < 100; turn++) x += x / (turn + blockIdx.x);
    a[blockIdx.x * blockDim.x + threadIdx.x] = x;
}
SOURCE
    run -0 lab profile k.cu
    [[ $(advice) == *"at line 4: "*"Only 4.0 of a warp's 32 lanes are active"* ]]
}

@test "the report has every launch in order, equal ones too" {
    program 'for (int i = 0; i < 3; i++) k<<<1, i < 2 ? 32 : 64>>>(a)' <<<'
        __global__ void k(int *a) { a[threadIdx.x] = 1; }'
    run -0 lab profile k.cu --report report.json
    [[ $output == *"k<<<1, 32>>>(a), 2 times"* ]]
    [[ $(sed -n 's/^        "global_store_sectors": //p' report.json | tr -d '\n') == 4,4,8, ]]
}

@test "a fault ends the profile, after the launches that had ended" {
    program 'k<<<1, 32>>>(a, 0); k<<<1, 32>>>(a, 1 << 20)' <<<'
        __global__ void k(int *a, int from) { a[from + threadIdx.x] = 1; }'
    run -1 lab profile k.cu
    [[ $output == *"from = 0"*"The profile ends there"*"k.cu:2: error: "* ]]
}

@test "a lab's set-up launches get no advice, and a lab that hangs gets no points" {
    run -0 lab profile 16
    [[ $(advice) == *"in run_events<<<1, 32>>>"* ]]
    run -1 lab profile 15
    [[ $output == *"never ends"*"FAIL 15-grid-barrier: a fault was found."* ]]
}

@test "a kernel whose warps stall when they all run at once gets no estimate" {
    program 'k<<<2, 32>>>(a, b)' <<'SOURCE'
__global__ void k(int *a, int *b) {
    if (threadIdx.x) return;
    int *first = blockIdx.x ? a : b, *second = blockIdx.x ? b : a;
    while (atomicCAS(first, 0, 1)) {}
    while (atomicCAS(second, 0, 1)) {}
    atomicExch(second, 0), atomicExch(first, 0);
}
SOURCE
    run -0 lab profile k.cu
    [[ $output == *"There is no estimate"* && $output != *"stimate: "* ]]
    [[ $(advice) == *"It may hang."* ]]
}

@test "a kernel that prints gets a rough estimate, and a program without kernels none" {
    program 'k<<<1, 32>>>(a)' <<<'#include <stdio.h>
        __global__ void k(int *a) { if (!a[threadIdx.x] && !threadIdx.x) printf("hello\n"); }'
    run -0 lab profile k.cu
    [[ $output == *hello*"4 sectors, 100%"*"Rough estimate: "* ]]
    program '' </dev/null
    run -0 lab profile k.cu
    [[ $output == *"launches no kernel"* ]]
}

@test "a pass has a line of cost, and a failure has none" {
    run -1 lab check 00
    [[ $output != *"lab profile"* ]]
    sed 's/cells\[cell\] = .*/atomicAdd(\&cells[cell], amount);/' "$first" >mended.cu
    run -0 lab check 00 --file mended.cu
    [[ $output == *"Cost"*"sectors"*"./lab profile 00"* ]]
}

@test "bench without a card points to the profile" {
    CUDA_VISIBLE_DEVICES='' run lab bench 06
    [[ $status != 0 && $output == *"./lab profile NN"* ]]
}
