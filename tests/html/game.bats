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

@test "the lost update is won by loading twice before a store, and not otherwise" {
    local line
    line=$(grep -n 'cells\[cell\] =' "$first" | cut -d : -f 1)
    run -1 lab check 00 --html 00.html
    run -0 browse 1200 '00.html?probe=keys&keys=aabbhuuubab' '00.html?probe=show&keys=aabb'
    [[ $output == *"aim=Break the kernel."* ]]
    has_line "1a.lines=$line|$line"
    [[ $(grep ^1a.moves <<<"$output") == *"=A store cells["?"] "*"|B load cells["?"] sees "* ]]
    [[ $(grep ^1a.values <<<"$output") == *"=i "*"|cell "*"|i "*"|cell "*";cells["?"] "* ]]
    [[ $(grep ^4b= <<<"$output") == "4b=aabb;"*"|A race, but a lucky one."* ]]
    [[ $(grep ^5h= <<<"$output") == "5h=aabb;No win from here: undo "* ]]
    has_line "8u=a;Back to just after step 1."
    [[ $(grep ^11b= <<<"$output") == "11b=abab;"*"|You broke it! cells["?"] should be "* ]]
    [[ $(grep ^shown <<<"$output") == "shown=Show me;"*";You broke it!" ]]
}

@test "the hints lead to a win on the starters, by keys and by clicks, on a phone" {
    local lab
    for lab in 08 09 10; do
        run -1 lab check "$lab" --html "$lab.html"
        (($(wc -c <"$lab.html") < 1000000))
    done
    run -0 browse 360 {08,09,10}.html\?probe=win
    [[ $(grep -cE '^(keys|clicks)=[abcABC]+;fits;You broke it! .*no win is simpler' <<<"$output") == 6 ]]
}

@test "a flag with no fences is broken only by choosing a stale value" {
    local programs=$project/tests/programs/order
    run -1 lab run "$programs"/35-*.bad.cu --html bad.html
    run -0 lab run "$programs"/35-*.good.cu --html good.html
    run -0 browse 1200 'bad.html?probe=win' 'bad.html?probe=keys&keys=aaabbbbbuuuBbb'
    [[ $(grep -cE '^(keys|clicks)=[ab]+[AB][ab]+;fits;You broke it! .* 1 stale value' <<<"$output") == 2 ]]
    [[ $(grep ^5b.moves <<<"$output") == *"sees 1|B "*"sees 0 stale Nothing makes this thread see the write of 1"* ]]
    [[ $(grep ^8b= <<<"$output") == "8b=aaabbbbb;"*"|The kernel survived."* ]]
    [[ $(grep ^14b= <<<"$output") == "14b=aaabbBbb;"*"|You broke it!"* ]]
    run -0 browse 1200 'good.html?probe=keys&keys=bbb'
    [[ $output == *"aim=No order wins."* ]]
}

@test "on a solution no order wins, and a held lock keeps the other thread waiting" {
    need_solutions
    run -0 lab check 10 --file solutions/10-locks/transfers.cu --html right.html
    run -0 browse 1200 'right.html?probe=keys&keys=ab'
    [[ $output == *"aim=No order wins. These threads have "*" states and "*" complete orders."* ]]
    [[ $(grep ^1a.moves <<<"$output") == *"|B Waiting: "* ]]
    [[ $(grep ^2b= <<<"$output") == "2b=a;"*"nothing changes." ]]
}

@test "a thread in a header stands at the kernel's call" {
    echo '__device__ void bump(int *cell) { *cell += 1; }' >bump.cuh
    cat >header.cu <<'SOURCE'
#include "bump.cuh"
__device__ int count;
__global__ void twice() {
    bump(&count);
}
int main() { twice<<<2, 1>>>(); }
SOURCE
    run -1 lab run header.cu --html header.html
    run -0 browse 1200 'header.html?probe=keys&keys=a'
    has_line "1a.lines=4|4"
}
