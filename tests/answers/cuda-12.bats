#!/usr/bin/env bats
# The labs work with the older toolkit too.

source "$BATS_TEST_DIRNAME/answers.bash"
source "$BATS_TEST_DIRNAME/../share.bash"

setup() {
    [[ -n ${LAB_NVCC_12:-} ]] || skip "set LAB_NVCC_12 to the nvcc of CUDA 12"
    [[ $("$LAB_NVCC_12" --version) == *"release 12."* ]]
    export LAB_NVCC=$LAB_NVCC_12
}

@test "every third starter fails under CUDA 12" {
    mapfile -t numbers < <(lab_numbers)
    for number in $(one_in 3 "${numbers[@]}"); do
        expect_starter_fails "$number"
    done
    no_complaints
}

@test "every solution passes under CUDA 12, in both builds" {
    needs_solutions
    for number in $(lab_numbers); do
        expect_pass "$number" "$(solution_of "$number")"
    done
    no_complaints
}
