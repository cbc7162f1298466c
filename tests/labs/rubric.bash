# shellcheck shell=bash
# What every lab's rubric shares: check the lab once, then report one item in each test.
#
#   SUBMISSION=dir    grade dir/NN-name/FILE.cu, dir/labs/NN-name/FILE.cu or dir/FILE.cu
#   LAB_SEED=S        the seed of the checker's inputs and of the random schedule
#   LAB_RESULTS=dir   keep NN.json, NN.tsv, NN.txt (the terminal report) and NN-feedback.txt there
#
# A test that is not ok starts its output with one of these:
#
#   FAILED            the code is wrong, or does not compile
#   NOT SUBMITTED     SUBMISSION has no file for this lab
#   NEEDS REVIEW      the simulator cannot judge this code (exit status 3)
#   NOT GRADED        a fault in the set-up or in the grader (exit status 2, or any other)
#
# The last two are no verdict on the student. They are not skips, since TAP counts a skip as ok.

rubric_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# Prints the path of lab $1's file in SUBMISSION; fails if there is none.
submitted_file() {
    local starter folder candidate
    for starter in "$rubric_root/labs/$1"-*/*.cu; do
        folder=$(basename "$(dirname "$starter")")
        for candidate in "$folder/" "labs/$folder/" ""; do
            candidate=$SUBMISSION/$candidate${starter##*/}
            if [[ -f $candidate ]]; then
                printf '%s\n' "$candidate"
                return 0
            fi
        done
    done
    return 1
}

# For setup_file: checks lab $1. Leaves the exit status, or "missing", in RUBRIC_STATUS.
check_lab() {
    local results=${LAB_RESULTS:-$BATS_FILE_TMPDIR} file
    export RUBRIC_RESULTS=$results/$1 RUBRIC_STATUS=0
    mkdir -p -- "$results"
    rm -f -- "$RUBRIC_RESULTS"{.json,.tsv,.txt,-feedback.txt}

    local arguments=(check "$1" --report "$RUBRIC_RESULTS.json" --marks "$RUBRIC_RESULTS.tsv")
    arguments+=(--feedback "$RUBRIC_RESULTS-feedback.txt")
    if [[ -n ${LAB_SEED:-} ]]; then arguments+=(--seed "$LAB_SEED"); fi
    if [[ -n ${SUBMISSION:-} ]]; then
        if [[ ! -d $SUBMISSION ]]; then
            RUBRIC_STATUS=2
            printf 'SUBMISSION is not a folder: %s\n' "$SUBMISSION" >"$RUBRIC_RESULTS.txt"
            return 0
        elif ! file=$(submitted_file "$1"); then
            RUBRIC_STATUS=missing
            printf '%s has no file for lab %s\n' "$SUBMISSION" "$1" >"$RUBRIC_RESULTS.txt"
            return 0
        fi
        arguments+=(--file "${file#./}")
    fi
    "${LAB_PROGRAM:-$rubric_root/lab}" "${arguments[@]}" >"$RUBRIC_RESULTS.txt" 2>&1 3>&- ||
        RUBRIC_STATUS=$?
}

# Prints "RESULT<tab>MESSAGE" for item $1, or nothing if the marks lack it or are of a newer version.
marked_item() {
    [[ -f $RUBRIC_RESULTS.tsv ]] || return 0
    awk -F '\t' -v item="$1" '
        $1 == "version" { known = $2 == 1 }
        known && $1 == "item" && $2 == item { print $3 "\t" $5 }' "$RUBRIC_RESULTS.tsv"
}

# Prints the terminal report, for the first item that needs it.
show_report_once() {
    [[ ! -e $BATS_FILE_TMPDIR/report-shown ]] || return 0
    touch "$BATS_FILE_TMPDIR/report-shown"
    cat -- "$RUBRIC_RESULTS.txt"
}

# For a test: succeeds if item $1 passed.
rubric_item() {
    local result message
    IFS=$'\t' read -r result message <<<"$(marked_item "$1")"
    case $RUBRIC_STATUS:$result in
    [01]:pass) return 0 ;;
    1:fail) echo "FAILED: $message" ;;
    missing:*) echo "NOT SUBMITTED" ;;
    3:* | 1:review) echo "NEEDS REVIEW: the simulator cannot judge this code; this is not a fail" ;;
    [01]:*) echo "NOT GRADED: the grader left no mark for $1 that this rubric can read" ;;
    *) echo "NOT GRADED: a fault in the set-up (exit status $RUBRIC_STATUS); this is not a fail" ;;
    esac
    show_report_once
    return 1
}
