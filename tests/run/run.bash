# shellcheck shell=bash
# What the tests of `lab run` share.

bats_require_minimum_version 1.7.0
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034
programs=$root/tests/run/programs

lab() {
    "${LAB_PROGRAM:-$root/lab}" "$@"
}

# Runs `lab run` with the arguments after $1, which is the exit status that it must have.
lab_run() {
    marks=$BATS_TEST_TMPDIR/marks.tsv
    run "-$1" lab run --marks "$marks" "${@:2}"
}

# Whether an error of kind $1 names line $2.
names_line() {
    awk -F '\t' -v kind="$1" -v line=",$2," '
        $1 == "finding" && $2 == kind && $3 == "error" && index("," $4 ",", line) { found = 1 }
        END { exit !found }' "$marks"
}

error_kinds() {
    awk -F '\t' '$1 == "finding" && $3 == "error" { print $2 }' "$marks" | sort -u | paste -s -d ' '
}

# Prints the numbers of the lines of file $2 that hold the text $1.
lines_with() {
    grep -n -F -- "$1" "$2" | cut -d : -f 1
}

needs_cuda_12() {
    [[ -x ${LAB_NVCC_12:-} ]] || skip "LAB_NVCC_12 names no CUDA 12 compiler"
}

# Whether a finding of kind $2 names a `// fault` line of file $1. The kind may be `error` for any
# error, or `shown` for any finding.
names_a_fault() {
    local line
    for line in $(lines_with "// fault" "$1"); do
        awk -F '\t' -v expected="$2" -v line=",$line," '
            $1 == "finding" && index("," $4 ",", line) &&
                (expected == "shown" || ($3 == "error" && (expected == "error" || expected == $2))) { found = 1 }
            END { exit !found }' "$marks" && return 0
    done
    return 1
}
