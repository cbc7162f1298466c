#!/usr/bin/env bats
# The profile's counters are those that Nsight Compute gave on an H200. `record` makes the .tsv files.

bats_require_minimum_version 1.5.0

# Prints the report's launches in the form of a .tsv file's rows.
counters_in() {
    awk '/^      "kernel":/ { gsub(/[",]/, ""); printf "%s%s", started++ ? "\n" : "", $2 }
        /^        "(global|shared)_/ { printf "\t%d", $2 }
        END { print "" }' "$1"
}

# differences NAME: prints the kernel of each launch whose counters are not the card's.
differences() {
    local report=$BATS_TEST_TMPDIR/report.json card=$BATS_TEST_DIRNAME/$1.tsv
    "$LAB_PROGRAM" profile "$BATS_TEST_DIRNAME/$1.cu" -arch=sm_90 --report "$report" >/dev/null
    [[ $(counters_in "$report" | wc -l) == $(($(wc -l <"$card") - 1)) ]] || return 1
    paste -d '|' <(counters_in "$report") <(tail -n +2 "$card") |
        awk -F '|' '$1 != $2 { sub(/\t.*/, ""); print }'
}

setup() {
    [[ $("${LAB_NVCC:-nvcc}" --version) == *"release 13.0"* ]] ||
        skip "the card counted code from CUDA 13.0"
}

@test "strides, contended words and bank conflicts" {
    run -0 differences strides
    [[ -z $output ]]
}

@test "every width and kind of access, in 45 patterns of lanes" {
    run -0 differences patterns
    [[ -z $output ]]
}

@test "atomics on two lines that share a bank of tags" {
    run -0 differences tags
    [[ -z $output ]]
}

# In the kernels that are named, warps meet at words of shared memory, so timing decides the count.
@test "everyday kernels, first set" {
    run -0 differences everyday-a
    [[ $output == range_by_block_atomics ]]
}

@test "everyday kernels, second set" {
    run -0 differences everyday-b
    [[ $output == histogram_weighted_shared ]]
}

@test "everyday kernels, third set" {
    run -0 differences everyday-c
    [[ $output == kmeans_accumulate ]]
}

@test "the toolkit's headers and recursion; a card counts one strided 16-byte copy lower" {
    run -0 differences libraries
    [[ $output == copy_async ]]
}
