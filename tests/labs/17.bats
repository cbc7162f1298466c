#!/usr/bin/env bats
# The rubric of lab 17. See rubric.bash for how to grade another folder.

load rubric

setup_file() {
    check_lab 17
}

@test "17 distances: every vertex gets its least distance" {
    rubric_item distances
}

@test "17 small-ring: the queue is right when its slots are reused" {
    rubric_item small-ring
}

@test "17 ending: the kernel ends when the work is over, and only then" {
    rubric_item ending
}

@test "17 all-together: all three hold at once, on any graph" {
    rubric_item all-together
}
