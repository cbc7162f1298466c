# shellcheck shell=bash
# `./lab test`: the workbook's own tests, through ctest.

# To ctest a bats file is one test, so it does not show what was skipped inside one.
show_skips() {
    local skips
    skips=$(sed -n 's/^ok [0-9]* \(.*\) # skip *\(.*\)$/    \1 (\2)/p' "$1")
    if [[ -n $skips ]]; then printf '\nSkipped on this machine:\n%s\n' "$skips"; fi
}

run_own_tests() {
    if [[ ${1:-} == --help || ${1:-} == -h ]]; then
        printf '%s\n' "usage: ./lab test [CTEST OPTION...]" "" \
            "Tests the workbook itself. -N lists the tests; -R PATTERN runs those that match." \
            "To grade your own work, use ./lab check NN, or bats tests/labs for every lab."
        exit 0
    fi
    local bats=bats log=$BUILD/Testing/Temporary/LastTest.log status=0
    # shellcheck disable=SC2034 # Read when a command to run is printed.
    local wants_bats=1
    need_nvcc
    need_bats
    locate bats
    if [[ $REPLY == "$TOOLS"/* ]]; then bats=${REPLY#"$LAB_ROOT/"}; fi
    locked build_target all

    say "testing the workbook itself, not your answers: \`$bats tests/labs\` grades those"
    rm -f "$log"
    # For tests/nvcc-once. It starts empty, so that no result comes from an older toolkit or header.
    export LAB_TEST_COMPILED=$BUILD/Testing/compiled
    rm -rf "$LAB_TEST_COMPILED"
    mkdir -p "$LAB_TEST_COMPILED"
    count_jobs
    (cd "$BUILD" && ctest --parallel "${CTEST_PARALLEL_LEVEL:-$REPLY}" --output-on-failure \
        --no-tests=error "$@") || status=1
    rm -rf "$LAB_TEST_COMPILED"
    if [[ -f $log ]]; then show_skips "$log"; fi
    exit "$status"
}
