#!/usr/bin/env bats
# A program gets the same verdict and findings with the shortcuts on and off.

source "$BATS_TEST_DIRNAME/../run/run.bash"
source "$BATS_TEST_DIRNAME/../share.bash"

# Prints the exit status and the marks of `lab run` with these arguments, in a fresh folder.
outcome_of() {
    local status=0
    cd "$(mktemp -d -p "$BATS_TEST_TMPDIR")" || return
    lab run --marks "$BATS_TEST_TMPDIR/marks.tsv" "$@" </dev/null >/dev/null 2>&1 || status=$?
    echo "$status"
    cat "$BATS_TEST_TMPDIR/marks.tsv"
}

@test "the shortcuts change no finding" {
    # Each is run twice, so even a full run of the tests takes a ninth, unless asked for more.
    local step=9
    [[ -z ${LAB_TEST_SHORTCUTS:-} ]] || step=1
    mapfile -t some < <(one_in "$step" "$BATS_TEST_DIRNAME"/{,verdicts/,order/}*.cu)
    ((${#some[@]} > 10))
    mapfile -t chosen < <(LAB_TEST_ALL=${LAB_TEST_ALL:-}${LAB_TEST_SHORTCUTS:-} share_of "${some[@]}")
    for program in "${chosen[@]}"; do
        echo "$program"
        quick=$(outcome_of "$program")
        plain=$(outcome_of --no-shortcuts "$program")
        diff <(echo "$quick") <(echo "$plain")
    done
}
