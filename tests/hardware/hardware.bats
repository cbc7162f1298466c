#!/usr/bin/env bats
# The simulator against a real card. docs/instructions.md gives the method.

bats_require_minimum_version 1.7.0

setup() {
    cd "$BATS_TEST_DIRNAME/../.." || return
    programs=$(dirname "${LAB_PROGRAM:-build/bin/lab}")
    [[ -x $programs/hardware-compare ]] || programs=build/bin
    fixture=tests/hardware/card.tsv
    changed=$BATS_TEST_TMPDIR/changed.tsv
}

@test "every form gives the answers that the card gave" {
    run -0 "$programs/hardware-compare" fixture "$fixture"
    count=$(($(wc -l <"$fixture") - 2))
    [[ $output == "$count of $count forms agree with "* ]]
}

@test "the programs give those answers when CUDA 12 compiles them" {
    [[ -n ${LAB_NVCC_12:-} ]] || skip "LAB_NVCC_12 names no second toolkit"
    LAB_NVCC=$LAB_NVCC_12 "$programs/hardware-compare" fixture "$fixture" -G
    LAB_NVCC=$LAB_NVCC_12 "$programs/hardware-compare" fixture "$fixture" -O3
}

@test "another hash for an exact form is a disagreement" {
    sed 's/^brev.b64\t.*/brev.b64\t0123456789abcdef/' "$fixture" >"$changed"
    run -1 "$programs/hardware-compare" fixture "$changed" brev
    [[ $output == "brev.b64: the answers differ"*"1 of 2 forms agree"* ]]
}

@test "a value outside an approximate form's bound is a disagreement" {
    sed 's/^ex2.approx.f32\t3f800000 /ex2.approx.f32\t3f800003 /' "$fixture" >"$changed"
    run -1 "$programs/hardware-compare" fixture "$changed" ex2.approx.f32
    [[ $output == *"a=00000000: simulator 3f800000,0; card 3f800003,0"* ]]
}

@test "the bound of ex2 is two places from the rounded result, and no more" {
    # Below 1 the floats lie half a place apart.
    sed 's/^ex2.approx.f32\t3f800000 /ex2.approx.f32\t3f7ffffc /' "$fixture" >"$changed"
    run -0 "$programs/hardware-compare" fixture "$changed" ex2.approx.f32
    sed 's/^ex2.approx.f32\t3f800000 /ex2.approx.f32\t3f7ffffb /' "$fixture" >"$changed"
    run -1 "$programs/hardware-compare" fixture "$changed" ex2.approx.f32
}

@test "a fixture that was recorded for other forms is refused" {
    sed '1s/forms .*/forms 0/' "$fixture" >"$changed"
    run -2 "$programs/hardware-compare" fixture "$changed"
    [[ $output == *"recorded for other forms"* ]]
}

@test "every form gives the answers that this machine's card gives" {
    [[ $("${LAB_NVCC:-nvcc}" --version) != *"release 12."* ]] || skip "needs CUDA 13"
    run "$programs/hardware-record" "$BATS_TEST_TMPDIR/answers"
    ((status != 77)) || skip "$output"
    ((status == 0))
    "$programs/hardware-compare" answers "$BATS_TEST_TMPDIR/answers"
}
