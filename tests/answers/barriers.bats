#!/usr/bin/env bats
# A solution has no barrier or fence that it does not need, and the grader misses none that it does.

source "$BATS_TEST_DIRNAME/answers.bash"
source "$BATS_TEST_DIRNAME/../share.bash"

# Prints the file $1 without its $2-th barrier or fence; fails if it has fewer. The call becomes a
# macro that does nothing, so every line keeps its number.
without_barrier() {
    awk -v wanted="$2" '
        BEGIN { print "#define REMOVED(...) ((void)0)"; print "#line 1" }
        {
            done = ""
            rest = $0
            while (match(rest, /\/\/|(__syncthreads|__syncwarp|__threadfence[a-z_]*|cuda::atomic_thread_fence) *\(/)) {
                call = substr(rest, RSTART, RLENGTH)
                if (call == "//") break
                done = done substr(rest, 1, RSTART - 1) (++count == wanted ? "REMOVED(" : call)
                rest = substr(rest, RSTART + RLENGTH)
            }
            print done rest
        }
        END { exit count < wanted }' "$1"
}

@test "the mutation removes one call at a time, and leaves comments alone" {
    cd "$BATS_TEST_TMPDIR"
    echo '__syncwarp(m); __syncthreads_or(p); __threadfence_block(); // __syncthreads()' >calls.cu
    [[ $(without_barrier calls.cu 1) == *$'\nREMOVED(m); __syncthreads_or(p); __threadfence_b'* ]]
    [[ $(without_barrier calls.cu 2) == *$'\n__syncwarp(m); __syncthreads_or(p); REMOVED(); //'* ]]
    run without_barrier calls.cu 3
    ((status == 1))
}

@test "every solution fails without any one of its barriers and fences" {
    needs_solutions
    local removed=0 mutant=$BATS_TEST_TMPDIR/mutant.cu
    for number in $(shared_lab_numbers); do
        for ((nth = 1; ; nth++)); do
            without_barrier "$(solution_of "$number")" "$nth" >"$mutant" || break
            removed=$((removed + 1))
            expect_fail "$number" "$mutant" ||
                complain "That was lab $number without barrier or fence number $nth of its solution."
        done
    done
    if ((removed == 0)) && [[ -n ${ONLY_LABS:-} ]]; then skip "these solutions have no barrier"; fi
    ((removed > 0))
    no_complaints
}
