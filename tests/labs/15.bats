#!/usr/bin/env bats
# The rubric of lab 15. See rubric.bash for how to grade another folder.

load rubric

setup_file() {
    check_lab 15
}

@test "15 reusable: the barrier holds, round after round" {
    rubric_item reusable
}

@test "15 ordered: it hands each round's cells over to the next" {
    rubric_item ordered
}

@test "15 light: it writes once for each block in a round" {
    rubric_item light
}
