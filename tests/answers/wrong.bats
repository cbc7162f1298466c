#!/usr/bin/env bats
# The grader fails wrong code, and says why.

source "$BATS_TEST_DIRNAME/answers.bash"
source "$BATS_TEST_DIRNAME/../share.bash"

@test "every wrong answer fails with its kinds, its items and its line" {
    needs_solutions
    mapfile -t answers < <(shared_answers wrong)
    ((${#answers[@]} > 0))
    for answer in "${answers[@]}"; do
        number=$(lab_of "$answer")
        if [[ $(header expect "$answer") == compile-error ]]; then
            check_file "$number" "$answer"
            ((checked == 1)) || complain "$answer: the exit status is $checked"
        else
            expect_fail "$number" "$answer" || continue
        fi
        expect_as_declared "$answer"
    done
    no_complaints
}
