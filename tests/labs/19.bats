#!/usr/bin/env bats
# The rubric of lab 19. See rubric.bash for how to grade another folder.

load rubric

setup_file() {
    check_lab 19
}

@test "19 histogram: all four digits are counted, by all blocks" {
    rubric_item histogram
}

@test "19 starts: the counts become starts" {
    rubric_item starts
}

@test "19 one-tile: the threads of a block sort one tile, stably" {
    rubric_item one-tile
}

@test "19 many-tiles: any number of tiles, in any order of blocks" {
    rubric_item many-tiles
}

@test "19 look-back: a tile publishes its counts first, and needs no more than counts from others" {
    rubric_item look-back
}

@test "19 traffic: each kernel reads the keys once, and a pass writes them once, in runs" {
    rubric_item traffic
}
