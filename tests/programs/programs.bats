#!/usr/bin/env bats
# Each program here opens with `// expect: clean`, or with the kinds of error that it must get and
# no others. One of its `// fault` lines must be named, and so must every `// fault: KIND` line.

source "$BATS_TEST_DIRNAME/../run/run.bash"
source "$BATS_TEST_DIRNAME/../share.bash"

passes() {
    [[ $(head -n 1 "$1") == "// expect: clean" ]]
    lab_run 0 "$@"
    [[ $output == *$'\nright'* ]]
}

fails_at_its_fault() {
    local kinds kind line named=0
    kinds=$(sed -n '1s|^// expect: ||p' "$1")
    lab_run 1 "$1"
    [[ $(error_kinds) == "$(tr ' ' '\n' <<<"$kinds" | sort | paste -s -d ' ')" ]]
    for kind in $kinds; do
        for line in $(lines_with "// fault: $kind" "$1"); do names_line "$kind" "$line"; done
        for line in $(lines_with "// fault" "$1"); do
            if names_line "$kind" "$line"; then named=1; fi
        done
    done
    ((named))
}

@test "every good program passes" {
    mapfile -t chosen < <(share_of "$BATS_TEST_DIRNAME"/*.good.cu)
    for program in "${chosen[@]}"; do
        echo "$program"
        passes "$program"
    done
}

@test "every bad program gets its finding, at its line" {
    mapfile -t chosen < <(share_of "$BATS_TEST_DIRNAME"/*.bad.cu)
    for program in "${chosen[@]}"; do
        echo "$program"
        fails_at_its_fault "$program"
    done
}

@test "the runtime and the libraries of CUDA 12 work too" {
    needs_cuda_12
    export LAB_NVCC=$LAB_NVCC_12
    for name in memory numbers groups cub; do passes "$BATS_TEST_DIRNAME/$name.good.cu"; done
    fails_at_its_fault "$BATS_TEST_DIRNAME/streams.bad.cu"
}
