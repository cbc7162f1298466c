#!/usr/bin/env bats
# The rubric of lab 14. See rubric.bash for how to grade another folder.

load rubric

setup_file() {
    check_lab 14
}

@test "14 mailbox: a raised flag means a new letter, between blocks" {
    rubric_item mailbox
}

@test "14 bulletin: and for every reader within a block" {
    rubric_item bulletin
}

@test "14 door: the two threads of a pair never both go in" {
    rubric_item door
}

@test "14 no-stronger: no order or scope is stronger than needed" {
    rubric_item no-stronger
}
