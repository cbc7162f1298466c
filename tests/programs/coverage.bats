#!/usr/bin/env bats
# What learners' programs and Makefiles use. Each program opens with `// expect:`, and may give
# compiler flags after `// flags:`.
# shellcheck disable=SC2030,SC2031 # Each test calls the helpers in its own subshell.

source "$BATS_TEST_DIRNAME/../run/run.bash"
source "$BATS_TEST_DIRNAME/../share.bash"
coverage=$BATS_TEST_DIRNAME/coverage

# Runs program $2 with its own flags and the further arguments. $1 is its exit status.
run_with_flags() {
    local flags
    read -ra flags < <(sed -n 's|^// flags: ||p' "$2"; echo)
    lab_run "$1" "$2" "${flags[@]}" "${@:3}"
}

needs_header() {
    "${LAB_NVCC:-nvcc}" -E -x c++ - <<<"#include <$1>" &>/dev/null || skip "there is no $1"
}

@test "the card has the shared memory of the architecture that is named" {
    run_with_flags 0 "$coverage/big-shared-sm80.good.cu"
    [[ $output == *"card 8.0, opt-in 166912"* ]]
    lab_run 1 "$coverage/big-shared-sm80.good.cu"
    [[ $output == *"at most 65536 bytes of shared memory on sm_75"* ]]
}

@test "an allocation that the card cannot hold fails, and pinned memory is not the card's" {
    lab_run 0 "$coverage/shrinking-allocation.good.cu"
    [[ $output == *"note: cudaMalloc fails with cudaErrorMemoryAllocation"* ]]
    lab_run 0 "$coverage/large-pinned-staging.good.cu"
    [[ ${lines[1]} == -9 ]]
}

@test "large copies and allocations work, and their faults are found" {
    lab_run 0 "$coverage/large-memory.good.cu"
    [[ ${lines[1]} == right ]]
    lab_run 1 "$coverage/large-memory.bad.cu"
    for line in $(lines_with "// fault" "$coverage/large-memory.bad.cu"); do
        names_line global-race "$line" || names_line uninitialized "$line"
    done
    [[ $output != *lost* ]]
    for line in $(lines_with "// right" "$coverage/large-memory.bad.cu"); do
        run ! names_line global-race "$line"
        run ! names_line uninitialized "$line"
    done
}

@test "a library's handle may be made" {
    needs_header cublas_v2.h
    run_with_flags 0 "$coverage/cublas-handle-never-used.good.cu"
    [[ ${lines[1]} == 64 ]]
}

@test "OpenMP's threads may call the runtime" {
    needs_header omp.h
    run_with_flags 0 "$coverage/openmp-host-threads.good.cu"
    [[ ${lines[1]} == "1 2" ]]
}

@test "one host thread's wait does not hide a race with a slower thread's kernel" {
    needs_header omp.h
    run_with_flags 1 "$coverage/openmp-host-threads.bad.cu"
    names_a_fault "$coverage/openmp-host-threads.bad.cu" global-race
}

@test "Thrust's and CUB's device-wide algorithms pass" {
    [[ -n ${LAB_TEST_ALL:-} ]] || skip "it is slow to compile, so only LAB_TEST_ALL runs it"
    # Several blocks, which this schedule would start from the last.
    run_with_flags 0 "$coverage/device-wide.good.cu" --schedule reverse
    [[ $(grep -c ': right$' <<<"$output") == 7 ]]
}

@test "a racy functor, ranges that overlap and a small output are errors in Thrust too" {
    [[ -n ${LAB_TEST_ALL:-} ]] || skip "it is slow to compile, so only LAB_TEST_ALL runs it"
    local program=$coverage/thrust-misuse.bad.cu kind line
    lab_run 1 "$program" --schedule serial
    for kind in global-race out-of-bounds; do
        for line in $(lines_with "// fault: $kind" "$program"); do names_line "$kind" "$line"; done
    done
    run ! names_line global-race "$(lines_with "// right" "$program")"
}

@test "a warp elects one lane" {
    run_with_flags 0 "$coverage/elect.good.cu"
    [[ ${lines[1]} == "1 27" ]]
}

@test "a kernel of the user's that may overlap the one before is refused where it can" {
    lab_run 0 "$coverage/dependent-launch.cu"
    lab_run 3 "$coverage/dependent-launch.cu" -arch=sm_90
    [[ $output == *"does not support programmatic dependent launch"* ]]
}

@test "many streams, copies and allocations pass" {
    mapfile -t chosen < <(share_of "$BATS_TEST_DIRNAME"/cost/{managed-per-item,pinned-results,stream-per-item,pinned-chunks,vector-add}.cu)
    for program in "${chosen[@]}"; do lab_run 0 "$program"; done
}

@test "a Makefile's line works as it is" {
    cd "$BATS_TEST_TMPDIR"
    mkdir "system headers" lib
    echo '#define FROM_SYSTEM 1' >"system headers/course.h"
    echo '#define FORCED 20' >forced.h
    echo 'int from_library(void) { return 300; }' >library.c
    "${LAB_NVCC:-nvcc}" -Wno-deprecated-gpu-targets -lib library.c -o lib/libcourse.a
    cp "$coverage/makefile-line.cu" main.cpp
    toolkit=$(dirname "$(realpath "$(command -v "${LAB_TEST_NVCC:-${LAB_NVCC:-nvcc}}")")")/..
    lab_run 0 -ccbin g++ -m64 -O3 --threads 0 -x cu -o program main.cpp -isystem "system headers" \
        -include forced.h -I"$toolkit/include" -L "$toolkit/lib64" -Llib -lcourse,m -l cudart \
        -Xcompiler -Wall,-funsigned-char -Xcompiler "-pthread -DFROM_HOST=4000" -Wextra \
        -Xptxas -v --ptxas-options=-O2 -maxrregcount=32 -cudart shared -rdc true --ftz=true \
        -Xlinker -rpath -Xlinker /opt/lib -Werror all-warnings \
        --generate-code arch=compute_30,code=sm_30 -gencode=arch=compute_35,code=\"sm_35,compute_35\"
    [[ ${lines[1]} == "4321 255" && ! -e program ]]
    [[ $output == *"note: this toolkit cannot build for sm_30"* ]]
}

@test "a flag that cannot be honoured is refused by name" {
    for flags in -c -dc -shared "-x c++" "-Xcompiler -m32" "-Xlinker --wrap=malloc" -rdc=maybe \
        kernels.o "-Xcompiler -f\$(id)"; do
        read -ra words <<<"$flags"
        lab_run 2 "$coverage/makefile-line.cu" "${words[@]}"
        [[ $output == *"${words[-1]%%=*}"* ]]
    done
}
