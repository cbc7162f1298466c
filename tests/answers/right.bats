#!/usr/bin/env bats
# The grader passes right code of any shape.

source "$BATS_TEST_DIRNAME/answers.bash"
source "$BATS_TEST_DIRNAME/../share.bash"

setup() {
    needs_solutions
}

@test "every solution passes, in both builds" {
    for number in $(lab_numbers); do
        expect_pass "$number" "$(solution_of "$number")"
    done
    no_complaints
}

@test "every right answer passes, in both builds" {
    for number in $(lab_numbers); do
        mapfile -t answers < <(share_of "$root/tests/answers/$number"/right/*.cu)
        for answer in "${answers[@]}"; do
            [[ $(header expect "$answer") == clean ]] ||
                complain "$answer: the first line is not '// expect: clean'"
            expect_pass "$number" "$answer"
        done
    done
    no_complaints
}
