#!/usr/bin/env bats
# The game on real kernels, played in headless Chromium.

source "$BATS_TEST_DIRNAME/browser.bash"

setup_file() {
    make_checkout "$BATS_FILE_TMPDIR"
}

setup() {
    need_browser
    cd "$LAB_ROOT" || return 1
}

@test "a lost update is won by loading twice before a store, and not otherwise" {
    echo '__device__ void put(int *cell, int value) { *cell = value; }' >put.cuh
    cat >lost.cu <<'SOURCE'
#include "put.cuh"
__device__ void add(int *cell, int amount) {
    const int seen = *cell;
    put(cell, seen + amount);
}
__global__ void twice(int *count) {
    add(count, -5);
}
int main() {
    int *count, total = 0;
    cudaMalloc(&count, sizeof total);
    cudaMemset(count, 0, sizeof total);
    twice<<<2, 1>>>(count);
    cudaMemcpy(&total, count, sizeof total, cudaMemcpyDeviceToHost);
    return total != -10;
}
SOURCE
    run -1 lab run lost.cu --html lost.html
    run -0 browse 1200 'lost.html?probe=keys&keys=aabbhuuubab' 'lost.html?probe=show&keys=aabb'
    [[ $output == *"aim=Break the kernel."* ]]
    has_line "1a.lines=line 4, from line 7|line 3, from line 7;4|3"
    has_line "1a.moves=A store count 0 → -5|B load count sees 0"
    has_line "1a.values=amount -5|seen 0|value -5|amount -5;count 0"
    [[ $(grep ^4b= <<<"$output") == "4b=aabb;"*"|A race, but a lucky one."* ]]
    [[ $(grep ^5h= <<<"$output") == "5h=aabb;No win from here: undo 2 steps.|"* ]]
    has_line "8u=a;Back to just after step 1."
    [[ $(grep ^11b= <<<"$output") == "11b=abab;"*"|You broke it! the program exits with status 1"* ]]
    has_line "shown=Show me;aaBb;You broke it!"
}

@test "the hints lead to a win on the starters, by keys and by clicks, on a phone" {
    local lab
    for lab in 00 08 09 10; do
        run -1 lab check "$lab" --html "$lab.html"
        (($(wc -c <"$lab.html") < 1000000))
    done
    run -0 browse 360 {00,08,09,10}.html\?probe=win '10.html?probe=keys&keys=aab'
    [[ $(grep -cE '^(keys|clicks)=[abcABC]+;fits;You broke it! .*no win is simpler' <<<"$output") == 8 ]]
    # A holds both locks.
    [[ $(grep ^2a.moves <<<"$output") == *"|B Waiting: failed CAS locks["* ]]
    [[ $(grep ^3b= <<<"$output") == "3b=aa;"*"nothing changes." ]]
}

@test "a flag with no fences is broken only by choosing a stale value" {
    local programs=$project/tests/programs/order
    run -1 lab run "$programs"/35-*.bad.cu --html bad.html
    run -0 lab run "$programs"/35-*.good.cu --html good.html
    run -0 browse 1200 'bad.html?probe=win' 'bad.html?probe=keys&keys=aaabbbbbuuuBbb' 'good.html?probe=keys&keys='
    [[ $(grep -cE '^(keys|clicks)=[ab]+[AB][ab]+;fits;You broke it! .* 1 stale value' <<<"$output") == 2 ]]
    [[ $(grep ^5b.moves <<<"$output") == *"sees 1|B "*"sees 0 stale Nothing makes this thread see the write of 1"* ]]
    [[ $(grep ^8b= <<<"$output") == "8b=aaabbbbb;"*"|The kernel survived."* ]]
    [[ $(grep ^14b= <<<"$output") == "14b=aaabbBbb;"*"|You broke it!"* ]]
    [[ $output == *"aim=No order wins."* ]]
}

@test "on a solution no order wins" {
    need_solutions
    run -0 lab check 10 --file solutions/10-locks/transfers.cu --html right.html
    run -0 browse 1200 'right.html?probe=keys&keys='
    [[ $output == "aim=No order wins. These threads have "*" states and "*" complete orders."* ]]
}
