#!/usr/bin/env bats
# The rubric of lab 16. See rubric.bash for how to grade another folder.

load rubric

setup_file() {
    check_lab 16
}

@test "16 no-aba: no node is lost or shared, in any order of steps" {
    rubric_item no-aba
}

@test "16 lock-free: no thread waits for another, or gives up" {
    rubric_item lock-free
}

@test "16 long-pause: a thread may sleep through 140,000 changes" {
    rubric_item long-pause
}
