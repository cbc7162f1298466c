#!/usr/bin/env bats
# Which builds are judged, and how their files and lines are told.

source "$BATS_TEST_DIRNAME/run.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "code under __CUDA_ARCH__ is checked for each architecture that it tells apart" {
    lab_run 1 "$programs/architectures.cu" --report report.json
    names_line global-race "$(lines_with '[newer]' "$programs/architectures.cu")"
    [[ $output == *"in the build for sm_80"*"Built for sm_75 and sm_80." ]]
    [[ $(grep -c '"optimized": true' report.json) == 2 ]]
    lab_run 0 "$programs/architectures.cu" -arch=sm_75
    [[ $output == *"Built for sm_75." ]]
}

@test "a lab answer that needs a newer card passes, and is told so" {
    cat >answer.cu <<'CUDA'
__global__ void add_to_cells(int *cells, const int *targets, int amount, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&cells[targets[i]], __reduce_add_sync(1U << threadIdx.x % 32, amount));
}
CUDA
    run -0 lab check 00 --file answer.cu
    [[ $output == *"answer.cu:3: note: "*"compute capability 8.0"*"10 of 10 points. Built for sm_80." ]]
}

@test "a header and the temporary folder may have names in any script" {
    mkdir 'заголовки 頭' '一時 é'
    printf '__device__ void add(int *total) {\n    *total += 1;\n}\n' >'заголовки 頭/δ.cuh'
    cat >'主.cu' <<'CUDA'
#include "δ.cuh"
__device__ int total;
__global__ void count() { add(&total); }
int main() { count<<<1, 2>>>(); }
CUDA
    TMPDIR=$PWD/'一時 é' lab_run 1 '主.cu' -I 'заголовки 頭'
    [[ $output == "заголовки 頭/δ.cuh:2: error: race"*"2 | *total += 1;"* ]]
    rmdir '一時 é'
}

@test "a fault inside CUB is headed by the user's own line" {
    lab_run 1 "$programs/library_fault.cu"
    [[ $output == "$programs/library_fault.cu:$(lines_with '[call]' "$programs/library_fault.cu"): error: "* ]]
}

@test "an architecture is told apart by a test that needs the runtime's macros" {
    cat >versioned.cu <<'CUDA'
__device__ int count;
__global__ void add() {
#if defined(CUDART_VERSION) && __CUDA_ARCH__ == 860
    count++;
#endif
}
int main() {
    add<<<2, 1>>>();
    return cudaDeviceSynchronize();
}
CUDA
    lab_run 1 versioned.cu
    [[ $output == *"in the build for sm_86"* ]]
}

@test "nvcc's warning of a shift too far is a note, and that of an unused variable is not" {
    cat >shift.cu <<'CUDA'
__device__ unsigned long long key;
__global__ void pack(unsigned value) {
    int unused;
    key = value << 32;
}
int main() {
    pack<<<1, 1>>>(1);
    return cudaDeviceSynchronize();
}
CUDA
    lab_run 0 shift.cu
    [[ $output == *"shift.cu:4: note: nvcc warns: shift count is too large"* ]]
    [[ $output != *unused* ]]
}
