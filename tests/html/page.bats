#!/usr/bin/env bats
# The page that --html writes, in headless Chromium.

source "$BATS_TEST_DIRNAME/browser.bash"

setup_file() {
    make_checkout "$BATS_FILE_TMPDIR"
    lab check 00 --html race.html --report race.json >race.txt || [[ $? == 1 ]]
}

setup() {
    cd "$LAB_ROOT" || return 1
}

@test "the page needs no other file, and asking for it changes nothing else" {
    run -1 grep -E 'https?:|src=|href=|url\(|@import' race.html
    run -1 lab check 00 --report plain.json
    [[ $output == "$(<race.txt)" ]]
    cmp plain.json race.json
}

@test "the page is never written over a source file" {
    run -2 lab check 00 --html "$first"
    cmp "$first" labs/00-lost-update/.starter
    run -2 lab check 00 --html nowhere/page.html
    [[ $output == *"no folder nowhere"* ]]
}

@test "buttons and keys step through the lost update, with its missing order marked" {
    need_browser
    local line
    line=$(grep -n 'cells\[cell\] =' "$first" | cut -d : -f 1)
    run -0 browse 1200 'race.html?probe=steps'
    [[ $output == "lanes=thread "*"|memory|thread "* ]]
    has_line "missing=Nothing decides whether step 2 or step 3 comes first."
    has_line "order=plain racing missing racing plain"
    has_line "sides=right left right left"
    has_line "opened=Step 1 of 4;0;$line;"
    has_line "back-at-start=Step 1 of 4;0;$line;"
    has_line "next=Step 2 of 4;0|0;$line;"
    has_line "right=Step 3 of 4;0|0|10;$line;"
    has_line "end=Step 4 of 4;0|0|10|10;$line;The update by thread 0 is lost"
    has_line "past-end=Step 4 of 4;0|0|10|10;$line;The update by thread 0 is lost"
    has_line "left=Step 3 of 4;0|0|10;$line;"
    has_line "card=Step 2 of 4;0|0;$line;"
    [[ $output == *"second=error: cells["?"] should be"* ]]
    has_line "first=error: race on global cells"
}

@test "the heat map counts each element's atomics, in global and shared memory" {
    need_browser
    cat >heat.cu <<'SOURCE'
__device__ int wide[2000];
__global__ void add_to_cells(int *cells, const int *, int, int) {
    __shared__ int tally;
    if (blockIdx.x > 1 || threadIdx.x > 0) return;
    tally = 0;
    for (int k = 0; k < 20; k++) atomicAdd(&tally, 1);
    for (int k = 0; k < 9; k++) atomicAdd(&cells[k < 7 ? 3 : 9], 1);
    for (int k = 0; k < 3; k++) atomicAdd(&wide[k < 2 ? 1999 : 1997], 1);
}
SOURCE
    run -1 lab check 00 --file heat.cu --html heat.html
    run -0 browse 1200 'heat.html?probe=heat'
    [[ ${lines[0]} == *": 64 atomics;tallyshared|cellsglobal|wideglobal;"*"wide[1999], with 4 "* ]]
    [[ ${lines[1]} == "squares=tally: 40 atomics|cells[3]: 14 atomics|cells[9]: 4 atomics|wide[1996 to 1999]: 4 atomics on the busiest" ]]
    [[ $output != *optimised* ]]
}

@test "run draws a race between a kernel and a copy, and the busiest of like launches" {
    need_browser
    cat >streams.cu <<'SOURCE'
__global__ void fill(int *cells, int count) {
    if (threadIdx.x < count) atomicAdd(&cells[threadIdx.x % 2 * 3], 1);
}
int main() {
    int *cells, copy[4];
    cudaStream_t one, two;
    cudaStreamCreate(&one), cudaStreamCreate(&two);
    cudaMalloc(&cells, sizeof copy);
    cudaMemset(cells, 0, sizeof copy);
    for (int threads = 1; threads < 20; threads++) fill<<<1, threads>>>(cells, 2);
    for (int i = 0; i < 3; i++) fill<<<1, 32, 0, one>>>(cells, i == 1 ? 9 : 4);
    cudaMemcpyAsync(copy, cells, sizeof copy, cudaMemcpyDeviceToHost, two);
    cudaDeviceSynchronize();
}
SOURCE
    run -1 lab run streams.cu --schedule reverse --html streams.html
    run -0 browse 1200 'streams.html?probe=places' 'streams.html?probe=heat'
    [[ $output == *"places=thread "*" of fill in stream 1|cudaMemcpyAsync in stream 2;2|12;Missing order"* ]]
    [[ $(grep -m 1 ^launch <<<"$output") == "launch=fill, with 1 block of 32 threads: 9 atomics;"* ]]
    has_line "squares=cells[0]: 5 atomics|cells[3]: 4 atomics"
    [[ $(grep -c ^launch <<<"$output") == 12 && $(grep -c '32 threads' <<<"$output") == 1 ]]
}

@test "the student's text stays text" {
    need_browser
    local name='<img src=x onerror=injected=1>.cu' attack='</script><img src=x onerror=injected=1>'
    cat >"$name" <<SOURCE
// $attack <!-- {{script}} &amp; é
__global__ void add_to_cells(int *cells, const int *, int, int) {
    if (blockIdx.x + threadIdx.x == 0) printf("$attack");
}
SOURCE
    sed -i '1a #include <stdio.h>' "$name"
    run -1 lab check 00 --file "$name" --html printed.html
    echo "#error $attack" >error.cu
    run -1 lab check 00 --file error.cu --html error.html
    run -0 browse 1200 'printed.html?probe=text' 'error.html?probe=text'
    has_line "source=$(paste -s -d '~' "$name")"
    has_line "output=$attack"
    [[ $(grep ^heading <<<"$output") == *"$name"* && $(grep ^heading <<<"$output") == *"$attack"* ]]
    [[ $(grep -cx 'injected=0,undefined' <<<"$output") == 2 ]]
}

@test "every verdict fits a phone, light or dark, and the address can overrule the system" {
    need_browser
    run -1 lab check 09 --html blocks.html
    run -3 lab check 00 --max-source 1 --html refused.html
    run -0 browse 340 {race,blocks,refused}.html\?probe=look
    [[ $(grep -cxF 'look=340,fits,rgb(255, 255, 255),header' <<<"$output") == 3 ]]
    scheme=0 run -0 browse 340 'race.html?probe=look' 'race.html?probe=look#embed&theme=light'
    has_line 'look=340,fits,rgb(22, 24, 28),header'
    has_line 'look=340,fits,rgb(255, 255, 255),bare'
}
