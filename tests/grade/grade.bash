# shellcheck shell=bash
# What the tests of lab-grade share. They use lab 00, with three answers whose marks differ.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
programs=$(dirname "${LAB_PROGRAM:-$root/build/bin/lab}")
export LAB_ROOT=$root

starter=$root/labs/00-lost-update/.starter
right=$root/solutions/00-lost-update/lost_update.cu  # 10 points
partial=$root/tests/answers/00/wrong/one-thread.cu # 3 points
wrong=$root/tests/answers/00/wrong/volatile.cu     # 0 points
export starter right partial wrong

bats_require_minimum_version 1.7.0

lab_grade() {
    "$programs/lab-grade" "$@"
}

is_ready() {
    [[ -x $programs/lab-grade && -f $right ]]
}

# For setup: a test starts in an empty folder, with a course file that sets nothing.
begin_test() {
    is_ready || skip "needs the solutions, and libarchive, Jansson, libyaml and Nettle"
    cd "$BATS_TEST_TMPDIR" || return
    echo 'version: 1' >course.yml
    if [[ -d $BATS_FILE_TMPDIR/out ]]; then cp -R "$BATS_FILE_TMPDIR/out" out; fi
}

# For setup_file: grades the three answers once. Each test then starts from those stored outcomes,
# and compiles only what is new.
grade_the_usual_answers() {
    is_ready || return 0
    cd "$BATS_FILE_TMPDIR" || return
    echo 'version: 1' >course.yml
    put "$right" class/a/lost_update.cu
    put "$partial" class/b/lost_update.cu
    put "$wrong" class/c/lost_update.cu
    lab_grade grade class --out out --course course.yml
    keep_only_outcomes
}

keep_only_outcomes() {
    find out -mindepth 1 -maxdepth 1 ! -name state -exec rm -r {} +
    rm -r out/state/ledger
}

needs() {
    command -v "$1" >/dev/null || skip "needs $1"
}

# put FILE PATH: copies a file, making its folder.
put() {
    mkdir -p -- "$(dirname -- "$2")"
    cp -- "$1" "$2"
}

# Grades $1 into out/, with any further options, and expects that to succeed.
grade() {
    run -0 lab_grade grade "$1" --out out --course course.yml "${@:2}"
}

# refuses MESSAGE ARGUMENT...: grading stops with status 2, says so, and writes no marks.
refuses() {
    rm -f out/grades.csv
    run -2 lab_grade grade "$2" --out out --course course.yml "${@:3}"
    says "$1"
    [[ ! -e out/grades.csv ]]
}

says() {
    # shellcheck disable=SC2154 # bats's `run` sets it.
    [[ $output == *"$1"* ]]
}

# has FILE TEXT
has() {
    grep -qF -- "$2" "$1" || { echo "$1 lacks: $2" && cat "$1" && false; }
}

# lacks TEXT FILE_OR_FOLDER...: each exists, and none holds the text.
lacks() {
    local status=0
    grep -rF -- "$1" "${2:?}" "${@:3}" || status=$?
    ((status == 1))
}

# The rows of grades.csv, after its header, are exactly these.
rows_are() {
    diff <(printf '%s\n' "$@") <(tail -n +2 out/grades.csv)
}

# Makes LAB_NVCC a script that runs the shell code $1 before it compiles anything.
meddle_with_nvcc() {
    local nvcc
    nvcc=$(readlink -f "$(command -v "${LAB_NVCC:-nvcc}")")
    mkdir -p toolkit/bin
    # shellcheck disable=SC2016 # The script expands them.
    printf '#!/usr/bin/env bash\n[[ $1 == --version ]] || { %s; }\nexec %q "$@"\n' "$1" "$nvcc" >toolkit/bin/nvcc
    chmod +x toolkit/bin/nvcc
    export LAB_NVCC=$PWD/toolkit/bin/nvcc toolkit=${nvcc%/bin/*}
}

# The rows of gradebook.csv, after its first $1 lines, are exactly the rest.
import_is() {
    diff <(printf '%s\n' "${@:2}" | grep .) <(tail -n "+$(($1 + 1))" out/gradebook.csv)
}

# blackboard_attempt TITLE USER TIME FILE: adds the file and its receipt to board/.
blackboard_attempt() {
    local name=board/$1_$2_attempt_$3
    put "$4" "${name}_lost_update.cu"
    printf '%s\r\n' "Name: A Student ($2)" "Assignment: $1" '' 'Submission Field:' \
        'There is no student submission text data for this assignment.' '' 'Comments:' \
        'There are no student comments for this assignment.' '' 'Files:' \
        $'\tOriginal filename: lost_update.cu' >"$name.txt"
}
