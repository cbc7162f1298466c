#!/usr/bin/env bats
# The launcher and the CMake files, with the real CMake, compiler and bats.

source "$BATS_TEST_DIRNAME/checkout.bash"

setup() {
    make_checkout
    mock nvcc
    # CMake and bats need more of the system than the other tests' machines have.
    machine_path=$bin:$PATH
    machine_path=${machine_path//"$BATS_LIBEXEC:"/}
}

with_system() {
    on_machine PATH="$machine_path" "$@"
}

# expect_edition NAME: the launcher runs a program built from that edition of main.c.
expect_edition() {
    run -0 --separate-stderr with_system "$checkout/lab"
    [[ $output == "$1 edition, $bin/nvcc" ]]
}

use_checkout() {
    checkout=$1
}

write_edition() {
    sed "s/first edition/$1 edition/" "$BATS_TEST_DIRNAME/miniature/main.c" >"$checkout/common/main.c"
}

# write_bats NAME BODY...: a bats file in the miniature, with a test for each body.
write_bats() {
    local file=$checkout/tests/$1.bats body count=0
    mkdir -p "${file%/*}"
    for body in "${@:2}"; do printf '@%s "case %d" {\n%s\n}\n' test $((++count)) "$body"; done >"$file"
}

@test "a build made by plain CMake is taken over with its options, and follows edits" {
    echo "not even CUDA" >"$checkout/labs/00-first/first.cu"
    local generator="Unix Makefiles"
    if command -v ninja; then generator=Ninja; fi
    with_system cmake -S "$checkout" -B "$checkout/build" -G "$generator" -DWORKBOOK_WERROR=ON
    expect_edition first
    write_edition second
    expect_edition second
    grep -q WORKBOOK_WERROR:BOOL=ON "$checkout/build/CMakeCache.txt"
}

@test "the build follows the homework folder, even where no source tells of the change" {
    expect_edition first
    run -0 with_system LAB_HOMEWORK="$top/other/../my labs" "$checkout/lab"
    grep -qx "WORKBOOK_HOMEWORK:.*=$top/my labs" "$checkout/build/CMakeCache.txt"
    expect_edition first
    grep -qx 'WORKBOOK_HOMEWORK:.*=' "$checkout/build/CMakeCache.txt"
}

@test "a source that arrives with an old date is built, and a failed build runs nothing" {
    expect_edition first
    write_edition restored
    touch -d 2001-01-01 "$checkout/common/main.c"
    expect_edition restored

    echo "mistake" >"$checkout/common/main.c"
    run -2 with_system "$checkout/lab"
    [[ $output == *main.c*"did not build"* && $output != *edition,* ]]
    write_edition mended
    expect_edition mended
}

@test "a copy of a built checkout builds its own sources and keeps other files in build/" {
    expect_edition first
    echo mine >"$checkout/build/report.json"
    cp -a "$checkout" "$top/copy"
    use_checkout "$top/copy"
    write_edition copied
    expect_edition copied
    [[ $(<"$checkout/build/report.json") == mine ]]
}

@test "a build that was killed while it wrote an object recovers" {
    # A compiler that, when told to, leaves half an object and takes its whole process group along.
    cat >"$bin/cc" <<END
#!/bin/bash
if [[ -n \${CRASH:-} && \$* == *common/main.c ]]; then
    while [[ \$1 != -o ]]; do shift; done
    echo half >"\$2"
    kill -KILL 0
fi
exec "$(command -v cc)" "\$@"
END
    chmod +x "$bin/cc"
    run ! with_system CRASH=1 setsid --wait "$checkout/lab"
    grep -rqx half "$checkout/build" --include='*.o'
    expect_edition first
}

@test "./lab test runs unit and bats tests but not the rubrics, and shows what was skipped" {
    printf '%s\n' '#include "unit.h"' 'int main(void) { EXPECT(1); return unit_finish(); }' \
        >"$checkout/tests/unit/holds.c"
    # shellcheck disable=SC2016 # For the inner bats.
    write_bats area/mixed '"$LAB_PROGRAM" && "$LAB_NVCC" --version' 'skip "no GPU"'
    write_bats area/all-skipped 'skip "no OpenCL"'
    write_bats labs/00 false
    run -0 with_system "$checkout/lab" test
    [[ $output == *"bats tests/labs"*"100% tests passed"*"out of 3"* ]]
    [[ $output == *"area/all-skipped (Skipped)"* && $output == *"case 2 (no GPU)"* ]]

    printf '%s\n' '#include "unit.h"' 'int main(void) { EXPECT_EQUAL(2, 3); return unit_finish(); }' \
        >"$checkout/tests/unit/wrong.c"
    printf '%s\n' '#include "unit.h"' 'int main(void) { return unit_finish(); }' \
        >"$checkout/tests/unit/wrong-empty.c"
    write_bats area/wrong true false
    run -1 with_system "$checkout/lab" test -R wrong
    [[ $output == *"is 2 (0x2), not 3"* && $output == *"3 tests failed out of 3"* ]]
}

@test "without bats, a bats file is skipped rather than passed" {
    write_bats area/wrong false
    run -77 on_machine LAB_ROOT="$checkout" WORKBOOK_NVCC=nvcc bash "$checkout/tests/run-bats" \
        "$checkout/tests/area/wrong.bats"
    [[ $output == *"needs bats"* ]]
}
