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
    mapfile -t answers < <(shared_answers right)
    ((${#answers[@]} > 0))
    for answer in "${answers[@]}"; do
        [[ $(header expect "$answer") == clean ]] ||
            complain "$answer: the first line is not '// expect: clean'"
        expect_pass "$(lab_of "$answer")" "$answer"
    done
    no_complaints
}
