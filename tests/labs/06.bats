#!/usr/bin/env bats
# The rubric of lab 06. See rubric.bash for how to grade another folder.

load rubric

setup_file() {
    check_lab 06
}

@test "06 counts: every byte is counted once, in its own bin" {
    rubric_item counts
}

@test "06 parallel: threads and blocks share the work" {
    rubric_item parallel
}

@test "06 privatised: a block sends at most 256 atomics to global memory" {
    rubric_item privatised
}

@test "06 wide-loads: the input is read 16 bytes at a time" {
    rubric_item wide-loads
}

@test "06 per-lane: the lanes of a warp do not queue in shared memory" {
    rubric_item per-lane
}

@test "06 race-free: no schedule shows a race or a bad access" {
    rubric_item race-free
}
