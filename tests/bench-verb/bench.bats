#!/usr/bin/env bats
# `./lab bench` without a GPU: its refusals, whole runs on a pretend card, and the published figures.

bats_require_minimum_version 1.7.0

root=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
program=${LAB_PROGRAM:-$root/build/bin/lab}

setup() {
    export LAB_ROOT=$root PRETEND_LOG=$BATS_TEST_TMPDIR/launches
    cd "$BATS_TEST_TMPDIR" || return
}

on_pretend_card() {
    LD_LIBRARY_PATH=${program%/*}/pretend-card${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
        "$program" bench "$@"
}

# Makes a handout, at an awkward path, in which lab 00 has a benchmark. The student's kernel is $1.
make_handout() {
    export LAB_ROOT="$BATS_TEST_TMPDIR/my [own] \$HOME"
    mkdir -p "$LAB_ROOT/labs"
    cp -R "$root/common" "$LAB_ROOT"
    cp -R "$root/labs/00-lost-update" "$LAB_ROOT/labs"
    cp -R "$BATS_TEST_DIRNAME/fixture" "$LAB_ROOT/labs/00-lost-update/bench"
    cp "$root/labs/00-lost-update/.starter" "$LAB_ROOT/labs/00-lost-update/bench/naive.cu"
    cat >"$LAB_ROOT/labs/00-lost-update/lost_update.cu" <<KERNEL
__device__ int marked_as_yours;
__global__ void add_to_cells(int *cells, const int *targets, int amount, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) { $1 }
}
KERNEL
}

right='atomicAdd(&cells[targets[i]], amount);'

# Succeeds if the table in $output has a row that holds the cells $1, $2, ... one after another.
has_row() {
    tr -s ' ' <<<"$output" | grep -qF -- "$(printf '| %s ' "$@")|"
}

@test "with no GPU it says so, and exits with 2" {
    PRETEND_FAULT=no-card run -2 on_pretend_card 06 --out results
    [[ $output == *"bench needs an NVIDIA GPU"*"no device"*"docs/benchmarks.md"* ]]
    [[ ! -e results ]]
}

@test "bad arguments are named" {
    refuses() {
        run -2 "$program" bench "${@:2}"
        [[ $output == *"$1"* ]]
    }
    refuses "has no benchmark" 01
    refuses "99" 99
    refuses "--fast" --fast
    refuses "Did you mean \`--solution\`?" --solutoin
    refuses "--mib needs a whole number from 1 to 1024" 06 --mib 0
    refuses "--mib needs a whole number from 1 to 1024" 06 --mib 2048
    refuses "--file needs one lab" --file mine.cu
    refuses "no file mine.cu" 06 --file mine.cu
    refuses "not both" 06 --file mine.cu --solution
    refuses "cannot read gone.csv" --from gone.csv --out .
    refuses "not a file that" --from "$root/CMakeLists.txt" --out .
}

@test "a handout's run gives a table, a CSV file and a plot" {
    make_handout "$right"
    run -0 on_pretend_card 00 --mib 1
    [[ $output == *"your file passes its check"*"Pretend card, nvcc 1"*"sm_75"* ]]
    has_row naive 4.00
    has_row yours 8.00 "8.00 - 8.00" 125 18.8%
    # Half of the input is copied, at 2 ms for all of it, and half only read, at 1 ms.
    has_row limit 1.50
    [[ $output != *solution* ]]
    grep -q ',yours,10 x 64,timed,31,8,8,8,1,125$' "$LAB_ROOT/.lab/bench/00.csv"
    grep -q '8.00 ms, 19% of limit' "$LAB_ROOT/.lab/bench/00-cells.svg"
}

@test "a kernel that hangs on the simulator is never launched" {
    make_handout 'while (atomicAdd(&cells[0], 0) != 123456789) {}'
    run -1 on_pretend_card 00 --mib 1
    [[ $output == *"not launched: on the simulator this code hangs"* && ! -e $PRETEND_LOG ]]
    has_row naive 4.00
}

@test "a racy kernel is named, and an output that goes wrong gets no time" {
    # Only the case of `parallel` races, so the first item passes.
    make_handout "$right if (n == 6144) marked_as_yours = i;"
    PRETEND_FAULT=go-wrong run -1 on_pretend_card 00 --mib 1
    [[ $output == *"has a race"* && -s $PRETEND_LOG ]]
    has_row yours "wrong output"
}

@test "after a crash on the card the other versions are still measured" {
    make_handout "$right"
    PRETEND_FAULT=crash run -1 on_pretend_card 00 --mib 1
    [[ $output == *"Your kernel is left out"*"illegal memory access"* ]]
    has_row limit 1.50
}

@test "every lab's benchmark compiles" {
    [[ -n ${LAB_TEST_ALL:-} ]] || skip "it is slow to compile, so only LAB_TEST_ALL runs it"
    run -0 "$program" bench --compile-only
    for folder in "$root"/labs/*/bench; do
        folder=${folder#"$root/labs/"}
        [[ $output == *"The benchmark of lab ${folder%%-*} compiles."* ]]
    done
}

@test "the published tables and plots are those of the published measurements" {
    local page
    page=$(<"$root/docs/benchmarks.md")
    for csv in "$root"/docs/benchmarks/[0-9][0-9].csv; do
        run -0 "$program" bench --from "$csv" --out drawn
        while IFS= read -r row; do
            [[ $page == *"$row"* ]] || { echo "docs/benchmarks.md lacks: $row" && false; }
        done < <(grep '^|' <<<"$output")
    done
    for svg in drawn/*.svg; do
        cmp "$svg" "$root/docs/benchmarks/${svg##*/}"
        [[ $page == *"(benchmarks/${svg##*/})"* ]]
    done
}
