#!/usr/bin/env bats
# Faults that need a stale value or a rare order: that they are found, how they are told, and that
# they replay.

source "$BATS_TEST_DIRNAME/../run/run.bash"

setup() {
    cd "$BATS_TEST_DIRNAME/order" || return
}

# Runs the program that starts with $1 and is wrong, and leaves the report on one line in $told.
fails() {
    local program
    program=$(echo "$1"*.bad.cu)
    lab_run 1 "$program" "${@:2}"
    names_a_fault "$program" "$(sed -n '1s|^// expect: ||p' "$program")"
    told=$(tr -s ' \n' ' ' <<<"$output")
}

# The first finding of the last run, down to its Replay line.
first_finding() {
    sed -n '/: error: /,/Replay:/{p;/Replay:/q}' <<<"$output"
}

replays() {
    local before command
    before=$(first_finding)
    read -r -a command <<<"${before##*Replay: *lab }"
    run -1 lab "${command[@]}"
    [[ $(first_finding) == "$before" ]]
}

@test "a hand-over with no fences shows the stale value and names both fences" {
    fails 35-
    [[ $told == *"release fence"*"lines 16 and 17"*"acquire fence"*"lines 12 and 14"* ]]
    [[ $told == *"d_total[0]: 0 -> 0 stale: thread 0 of block 0 has already written 1"* ]]
    replays
}

@test "only the fence that is missing is named" {
    local good=35-relaxed-flag-atomic-payload.good.cu half=$BATS_TEST_TMPDIR/half.cu
    sed '13d' "$good" >"$half"
    lab_run 1 "$half"
    [[ $output == *"an acquire"* && $output != *"writer needs"* ]]
    sed '17d' "$good" >"$half"
    lab_run 1 "$half"
    [[ $output == *"writer needs"* && $output != *"an acquire"* ]]
}

@test "the stale schedule tells a hand-over by itself" {
    fails 35- --schedule stale
    [[ $told == *"stale: thread 0 of block "?" has already written"* ]]
}

@test "ABA is called ABA, at the CAS" {
    fails 36-
    [[ $told == *".cu:27: error"*"ABA problem"*"the old value is back"*"ABA: it succeeds"* ]]
}

@test "a barrier's missed reset is named" {
    fails 38-
    [[ $told == *"missed the reset of \`arrived\`"*"arrived: 4 -> 0 the reset"* ]]
}

@test "a misused __activemask() is named, unless whole warps fail too" {
    fails 41-
    [[ $told == *"misuse of __activemask()"*"gives 0x00000001"* ]]
    sed 's/N \/ 2/N/' 41-*.bad.cu >"$BATS_TEST_TMPDIR/other.cu"
    lab_run 1 "$BATS_TEST_TMPDIR/other.cu"
    [[ $output != *misuse* ]]
}

@test "their right twins pass" {
    for program in [0-9]*.good.cu; do lab_run 0 "$program"; done
}

@test "one switch is told in three steps, whichever block updates" {
    for bumper in 0 1; do
        fails update- -DBUMPER=$bumper --report "$BATS_TEST_TMPDIR/report.json"
        [[ $(first_finding | grep -c ' line [0-9]* .* version: ') == 3 && $told != *stale* ]]
    done
    grep -q '"token": "search:' "$BATS_TEST_TMPDIR/report.json"
    replays
}

@test "one or two switches are found among a thousand threads" {
    fails among- --schedule search -DFAULT=look_twice -DFIRST=900 -DSECOND=5
    fails among- --schedule search -DFAULT=all_look_twice
    fails among- --schedule search -DFAULT=catch_each_step
    fails among- --schedule search -DFAULT=see_both_busy
    replays
}

@test "Peterson's lock is searched to the end, and fails with too weak an order" {
    lab_run 0 peterson.good.cu
    [[ $output == *"Searched all "[1-9]*" executions of 1 launch."* ]]
    lab_run 1 peterson.good.cu -DSTORE=release -DLOAD=acquire
    [[ $(tr -s ' \n' ' ' <<<"$output") == *"count 1"*"sequentially consistent fence"* ]]
    [[ $output != *narrow* ]]
}

@test "a launch after an effect is searched too" {
    cd "$BATS_TEST_TMPDIR"
    sed -e 's|moved = \(.*\) != first;|assert(\1 == first);|' -e '1i#include <assert.h>\n#include <stdio.h>' \
        -e 's|int got = 0;|& fclose(fopen("made", "w"));|' "$BATS_TEST_DIRNAME"/order/update-*.cu >late.cu
    lab_run 1 late.cu
    [[ -f made && $output == *assertion*"is interrupted"*"--schedule search:"* ]]
    replays
}

@test "a token with a slip in it is refused" {
    for token in search: search:aasbccaaasbaavc search:aasbccaaasbaa 'search:a b' search:aasbccaaasbaavbb; do
        run -2 lab run peterson.good.cu --schedule "$token"
        [[ $output == *"is not a whole token"* ]]
    done
}

@test "the labs' starters are told as stories" {
    for lab in 03 05 06 08 10 12 13; do
        run -1 lab check $lab --file "$root"/labs/$lab-*/.starter --report "$BATS_TEST_TMPDIR/report.json"
        told=$(tr -s ' \n' ' ' <<<"$output")
        case $lab in
        03) [[ $told == *"it is interrupted here"*"failed CAS"* ]] ;;
        05) [[ $told == *"line 46 cudaMemset this is timed too"* ]] ;;
        06) [[ $told == *"load bytes["*"]: -"*"there is no such element"* ]] ;;
        08) [[ $told == *"Each is atomic, but the two together are not"* ]] ;;
        10) [[ $told == *"waits for \`locks[1]\`, which thread 1 holds"*"a deadlock"* ]] ;;
        12) [[ $told == *"atomic add totals.sum: 0 -> 1 "* ]] ;;
        13) [[ $told == *"depends on which thread gets here first"* ]] ;;
        esac
    done
}

@test "two sequential fences are in order where a read proves it, and weaker ones are not" {
    lab_run 0 relayed-flag.good.cu
    lab_run 1 relayed-flag.good.cu \
        '-DLAST_FENCE=cuda::atomic_thread_fence(cuda::memory_order_acquire)'
    [[ $output == *"race on global \`data\`"* ]]
}

@test "a long story keeps its ending, and the rubric's row quotes it" {
    run -1 lab check 17 --file "$root"/labs/17-*/.starter
    told=$(tr -s ' \n' ' ' <<<"$output")
    [[ $told == *"atomic exchange labels[2]: 2 -> 11"* ]]
    [[ $told == *"error: vertex 2 is at distance 1"*"FAIL distances vertex 2 is at distance 1"* ]]
    [[ $told == *"no thread is left to change it"* && $told != *"raised the count past it"* ]]
}

@test "a count that has gone past the awaited value is named" {
    cat >"$BATS_TEST_TMPDIR/past.cu" <<'CUDA'
__device__ unsigned arrived;
__global__ void meet() {
    for (unsigned round = 1; round <= 2; round++) {
        atomicAdd(&arrived, 1);
        while (atomicAdd(&arrived, 0) != round * gridDim.x) {}
    }
}
int main() {
    meet<<<2, 1>>>();
    return cudaDeviceSynchronize();
}
CUDA
    lab_run 1 "$BATS_TEST_TMPDIR/past.cu"
    [[ $(tr -s ' \n' ' ' <<<"$output") == *"raised the count past it"* ]]
}

@test "a CAS loop that compares NaNs is not called a lock" {
    cat >"$BATS_TEST_TMPDIR/nan.cu" <<'CUDA'
__device__ unsigned word;
__global__ void add(float value) {
    float old = 0, guess;
    do {
        guess = old;
        old = __uint_as_float(atomicCAS(&word, __float_as_uint(guess), __float_as_uint(guess + value)));
    } while (old != guess);
}
int main() {
    add<<<1, 2>>>(NAN);
    return cudaDeviceSynchronize();
}
CUDA
    lab_run 1 "$BATS_TEST_TMPDIR/nan.cu"
    [[ $(tr -s ' \n' ' ' <<<"$output") == *"the value is a NaN"* && $output != *holds* ]]
}

@test "a sequential fence of block scope is called too narrow" {
    cat >"$BATS_TEST_TMPDIR/door.cu" <<'CUDA'
__managed__ int flags[2], entered;
__global__ void door() {
    atomicExch(&flags[blockIdx.x], 1);
    __threadfence_block();
    if (!atomicAdd(&flags[1 - blockIdx.x], 0)) atomicAdd(&entered, 1);
}
int main() {
    door<<<2, 1>>>();
    cudaDeviceSynchronize();
    return entered == 2;
}
CUDA
    lab_run 1 "$BATS_TEST_TMPDIR/door.cu"
    [[ $(tr -s ' \n' ' ' <<<"$output") == *"a fence has block scope, which is too narrow"* ]]
}
