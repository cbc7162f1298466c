#!/usr/bin/env bats
# The page that `profile --html` writes, in headless Chromium.

source "$BATS_TEST_DIRNAME/browser.bash"

setup_file() {
    make_checkout "$BATS_FILE_TMPDIR"
    cat >k.cu <<'SOURCE'
__global__ void scattered(int *a) {
    a[(blockIdx.x * 32 + threadIdx.x) * 8] = 1; // </script><img src=x onerror="injected=1">
}
__global__ void banked(int *a) {
    __shared__ volatile int tile[32 * 4];
    tile[threadIdx.x * 4] = 1;
}
int main() {
    int *a;
    cudaMalloc(&a, 16 << 20);
    scattered<<<16384, 32>>>(a);
    banked<<<1, 32>>>(a);
    return cudaDeviceSynchronize();
}
SOURCE
    lab profile k.cu --html k.html >/dev/null
}

setup() {
    cd "$LAB_ROOT" || return 1
    need_browser
}

@test "lanes fall onto sectors and banks, at a phone's width too, and the source stays text" {
    local width
    for width in 1200 360; do
        run -0 browse "$width" 'k.html?probe=profile'
        [[ $output == *"launch=scattered<<<16384, 32>>>(a);Line 2;The costliest request has 32 lanes, 4 bytes each: 32 sectors, where 4 would do."* ]]
        has_line "launch=banked<<<1, 32>>>(a);Line 6;The costliest request has 32 lanes, 4 bytes each: 4 wavefronts, where 1 would do.;24 queued;fits"
        has_line "injected=0,undefined"
        [[ $output != *overflows* ]]
    done
}

@test "a lab's page opens at the line to mend, beside the starter and the solution" {
    run -0 lab profile 06 --html lab.html
    local line
    line=$(grep -n 'atomicAdd(&bins' labs/06-histogram/histogram.cu | cut -d : -f 1)
    run -0 browse 360 'lab.html?probe=profile'
    [[ ${lines[0]} == "opened=Line $line;"*";fits" ]]
    has_line "advice=Most worth mending, at line $line: "
    has_line "columns=starter|yours|solution"
}
