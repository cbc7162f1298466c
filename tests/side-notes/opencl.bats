#!/usr/bin/env bats
# Lab 03's side note: the double add on PoCL, and the build errors of its broken forms.

source "$BATS_TEST_DIRNAME/../answers/quotes.bash"

setup_file() {
    export NOTE=$BATS_TEST_DIRNAME/../../labs/03-cas-float-add/opencl
    export PORT=$BATS_TEST_DIRNAME/../../solutions/03-cas-float-add/add_doubles.cl
    export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_CACHE_DIR=$BATS_FILE_TMPDIR/cache
    if [[ -f $OCL_ICD_VENDORS ]] && "${CC:-cc}" -E - <<<'#include <CL/cl.h>' &>/dev/null; then
        "${CC:-cc}" -std=c11 -Wall -Wextra -Wconversion -Werror "$NOTE/host.c" -lOpenCL \
            -o "$BATS_FILE_TMPDIR/host"
    fi
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# Runs the kernel on PoCL, after the sed script $1 has changed it.
run_edited() {
    [[ -x $BATS_FILE_TMPDIR/host ]] || skip "PoCL and the OpenCL headers are not installed"
    sed "$1" "$PORT" >edited.cl
    [[ -z $1 || $(<edited.cl) != "$(<"$PORT")" ]]
    run "$BATS_FILE_TMPDIR/host" edited.cl
}

# The latest command failed with the error that the note quotes under the name $1.
fails_as_quoted() {
    local quote
    ((status == 1))
    quote=$(extract_quotes error quotes "$NOTE/README.md" | awk -F '\t' -v name="$1" '
        $3 == name { print $1 }')
    [[ -s $quote && $output == *"$(<"$quote")"* ]]
}

@test "the double add is right on PoCL" {
    run_edited ''
    ((status == 0))
    [[ $output == "the sum is right; the old values form one chain" ]]
}

@test "the starter builds, and gets the sum wrong" {
    PORT=$NOTE/add_doubles.cl run_edited ''
    ((status == 1))
    [[ $output == "the sum is wrong"* ]]
}

@test "the host program notices a wrong sum, and wrong old values" {
    run_edited 's/+ value/+ (float)value/'
    ((status == 1))
    [[ $output == "the sum is wrong"* ]]
    run_edited 's/return as_double(seen)/& + value/'
    ((status == 1))
    [[ $output == "the sum is right; the old values form no chain" ]]
}

@test "a cast that drops __global does not build" {
    run_edited 's/(volatile __global ulong \*)/(volatile ulong *)/'
    fails_as_quoted cast
    [[ $output == *"OpenCL error -11"* ]]
}

@test "the 32-bit function does not build" {
    run_edited 's/atom_cmpxchg/atomic_cmpxchg/'
    fails_as_quoted name
}

@test "PoCL does not insist on either pragma" {
    for extension in cl_khr_fp64 cl_khr_int64_base_atomics; do
        run_edited "/$extension/d"
        ((status == 0))
    done
}

@test "a device that lacks either extension does not build it" {
    local compile=(clang -cl-std=CL1.2 -target spir64 -fsyntax-only "$PORT")
    [[ $(clang -dumpversion 2>/dev/null) =~ ^(1[4-9]|[2-9][0-9])\. ]] || skip "needs Clang 14 or later"
    "${compile[@]}"
    for extension in cl_khr_fp64 cl_khr_int64_base_atomics; do
        run "${compile[@]}" -Xclang "-cl-ext=-$extension"
        fails_as_quoted "$extension"
    done
}
