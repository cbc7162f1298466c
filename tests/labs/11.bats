#!/usr/bin/env bats
# The rubric of lab 11. See rubric.bash for how to grade another folder.

load rubric

setup_file() {
    check_lab 11
}

@test "11 one-id-a-key: all vertices with one key get one id, with no race" {
    rubric_item one-id-a-key
}

@test "11 no-waiting: other blocks finish while a thread is paused" {
    rubric_item no-waiting
}

@test "11 full-table: every slot can be used, and a key with no room gets NONE" {
    rubric_item full-table
}

@test "11 cheap-repeats: a key that is in the table costs a few loads and no read-modify-write" {
    rubric_item cheap-repeats
}
