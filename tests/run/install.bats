#!/usr/bin/env bats
# An installed `lab` works away from the checkout.

source "$BATS_TEST_DIRNAME/run.bash"

setup() {
    lab --version >/dev/null
    build=$(dirname "${LAB_PROGRAM:-$root/build/bin/lab}")/..
    unset LAB_ROOT
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$root/tests/run/example" .
}

@test "after cmake --install, a CMake project uses it as a CTest step" {
    cmake --install "$build" --prefix "$PWD/prefix"
    cmake -S example -B example/build -DCMAKE_PREFIX_PATH="$PWD/prefix"
    cd example/build
    run -0 ctest --verbose
    [[ $output == *"counted 256"* ]]
    sed -i 's/atomicAdd(&total, 1)/total++/' ../count.cu
    run ! ctest --output-on-failure
    [[ $output == *"race on global \`total\`"*"Replay: lab run count.cu"*"-- 256"* ]]
}

@test "an installed lab makes a workbook, and uses the one that it is in" {
    cmake --install "$build" --prefix "$PWD/first"
    mv first "moved prefix"
    local installed="$PWD/moved prefix/bin/lab"
    if ! nm "$installed" | grep -q '__[a-z]*san_'; then run -1 grep -rlF "$root/common" "moved prefix"; fi
    run -2 "$installed" list
    [[ $output == *"not in a workbook"*"lab init"* ]]
    run -0 "$installed" init "my work"
    cd "my work/labs/00-lost-update"
    sed -i 's/cells\[cell\] = .*/atomicAdd(\&cells[cell], amount);/' lost_update.cu
    run -0 "$installed"
    [[ $output == *"PASS 00-"* ]]
    grep -q $'^lab\t00-lost-update\tpass' ../../.lab/progress
    [[ -x ../../lab && ! -e "$BATS_TEST_TMPDIR/moved prefix/share/cuda-atomics-workbook/.lab" ]]

    # It must not judge by checkers that the workbook has replaced.
    echo '// mended' >>check.c
    run -2 "$installed" check 00
    [[ $output == *"other labs or checkers"*"my work/lab" ]]
}

@test "the CPack archive runs wherever it is unpacked, and says so if it is taken apart" {
    cpack --config "$build/CPackConfig.cmake" -B packed
    mkdir "some where"
    tar -xzf packed/*.tar.gz -C "some where" --strip-components 1
    ln -s "some where/bin/lab" lab
    run -0 ./lab run example/count.cu
    [[ $output == *"counted 32"* ]]
    run -0 ./lab doctor
    [[ $output == *"ok    checking"*"not in a workbook"* ]]
    if grep -q '^WORKBOOK_INSTALL_SOLUTIONS:BOOL=OFF' "$build/CMakeCache.txt"; then
        run -1 grep -E '/(solutions|tests/answers)/' <(tar -tzf packed/*.tar.gz)
        run -2 ./lab init work --solutions
        [[ $output == *"has no solutions"* && ! -e work ]]
    fi
    rm -r "some where/lib"
    run -2 ./lab run example/count.cu
    [[ $output == *"cannot find the stand-in"* ]]
}
