#!/usr/bin/env bats
# The rubric of lab 18. See rubric.bash for how to grade another folder.

load rubric

setup_file() {
    check_lab 18
}

@test "18 coalesced: the sums are right on both cards, and a warp uses its sectors whole" {
    rubric_item coalesced
}

@test "18 vector: on sm_90, one request adds a whole row" {
    rubric_item vector
}

@test "18 hot-words: common words do not queue at the table" {
    rubric_item hot-words
}

@test "18 banks: the lanes of a warp do not queue in shared memory" {
    rubric_item banks
}
