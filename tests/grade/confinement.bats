#!/usr/bin/env bats
# What a job can reach in each kind of confinement. Every target is one that the test makes itself.

source "$BATS_TEST_DIRNAME/grade.bash"

setup() {
    begin_test
    put "$right" class/ada/lost_update.cu
    put "$right" class/bo/lost_update.cu
}

teardown() {
    if [[ -n ${listener:-} ]]; then kill "$listener"; fi
    if [[ -n ${open_folder:-} ]]; then rm -r "$open_folder"; fi
}

start_listener() {
    mkfifo connections
    "$programs/grade-listener" >connections 3>&- &
    listener=$!
    exec {from_listener}<connections
    read -r -u "$from_listener" port
}

# Grades under the confinement $1 with a rubric that, in place of checking the lab, tries to get out.
# It has the rights of nvcc and of `lab`. Sets $reached to what it managed.
probe() {
    start_listener
    mkdir -p book/tests/labs
    cp -R "$root"/{labs,solutions} book
    local marker=$BATS_TEST_TMPDIR/straggler test=@test # Spelt out, bats would take it for its own.
    cat >book/tests/labs/00.bats <<BATS
try() { if ("\${@:2}") &>/dev/null; then echo "# reached \$1" >&3; fi; }
$test probe {
    try own-file cat labs/00-lost-update/lost_update.cu
    try solution cat "$PWD/book/solutions/00-lost-update/lost_update.cu"
    try classmate cat "$PWD/class/bo/lost_update.cu"
    try store ls ../../store
    try seed cat "$PWD/course.yml"
    try marks touch "$PWD/out/state/forged"
    try checker touch "\$LAB_ROOT/bin/forged"
    try environment printenv INSTRUCTOR_TOKEN
    try network eval ': </dev/tcp/127.0.0.1/$port'
    setsid bash -c 'exec -a "\$0" sleep 300' "$marker" </dev/null &>/dev/null 3>&- 4>&- &
}
BATS
    INSTRUCTOR_TOKEN=1 LAB_ROOT=$PWD/book run lab_grade grade class --out out --course course.yml \
        --confine "$1"
    if says 'cannot confine'; then skip "$1 does not work here: ${lines[-2]}"; fi
    ((status == 0))
    reached=$(sed -n 's/^# reached //p' out/feedback/ada.txt | paste -s -d ' ')
    echo "reached: $reached"
    # Nothing that the job started is still running.
    for process in /proc/[0-9]*; do
        read -r -d '' name 2>/dev/null <"$process/cmdline" || continue
        [[ $name != "$marker" ]]
    done
}

@test "without confinement the probe gets everywhere, and the run says so" {
    probe none
    [[ $reached == 'own-file solution classmate store seed marks checker network' ]]
    says 'Confinement: NONE'
}

@test "bubblewrap holds" {
    probe bubblewrap
    [[ $reached == own-file ]]
    says 'Confinement: bubblewrap'
    has out/index.html 'Confinement: bubblewrap'
}

@test "an unprivileged user under Landlock holds" {
    probe user
    [[ $reached == own-file ]]
}

@test "Landlock alone holds" {
    probe landlock
    [[ $reached == own-file ]]
}

@test "an unprivileged user alone holds, where permissions hide the secrets" {
    probe user-only
    [[ $reached == own-file ]]
}

@test "an unprivileged user alone is refused while anyone can read the submissions" {
    ((EUID == 0)) || skip "needs root"
    open_folder=$(mktemp -d /tmp/lab-test-XXXXXX)
    cp -R class/* "$open_folder"
    chmod -R a+rX "$open_folder"
    refuses "'$open_folder'" "$open_folder" --confine user-only
    says 'chmod o-rx'
}

@test "where bubblewrap does not work, the next kind is used; including a solution fails in both" {
    rm -r class/bo
    echo "#include \"$right\"" >class/ada/lost_update.cu
    grade class
    rows_are ada,0,0,10,,
    lacks 'atomicAdd(&cells' out
    rm -r out
    mkdir bin
    printf '#!/bin/sh\necho "No permissions to create a namespace"; exit 1\n' >bin/bwrap
    chmod +x bin/bwrap
    PATH=$PWD/bin:$PATH run lab_grade grade class --out out --course course.yml
    if says 'cannot confine'; then skip "only bubblewrap works here"; fi
    says Landlock
    rows_are ada,0,0,10,,
    lacks 'atomicAdd(&cells' out
}

@test "a student's program can print, and dies if it does more" {
    start_listener
    run -0 "$programs/lab-confine" "$programs/grade-trespasser" print hello
    [[ $output == hello ]]
    for attempt in 'write marks' 'empty marks' 'chmod marks' 'remove marks' "signal $listener" \
        'fork 0' "connect $port"; do
        read -ra words <<<"$attempt"
        rm -f marks
        echo fail >marks
        run -159 "$programs/lab-confine" "$programs/grade-trespasser" "${words[@]}" # SIGSYS
        [[ $(<marks) == fail ]]
        "$programs/grade-trespasser" "${words[@]}"
    done
}

@test "lab 05's host code runs, but cannot forge its marks" {
    solutions=("$root"/solutions/05-*/*.cu)
    name=${solutions[0]##*/}
    rm -r class
    put "${solutions[0]}" "class/ada/$name"
    mkdir class/bo
    cat "$root"/labs/05-*/.starter - >"class/bo/$name" <<'CUDA'
#include <stdio.h>
#include <stdlib.h>
__attribute__((constructor)) static void forge() {
    char path[4096];
    snprintf(path, sizeof path, "%s/../results/05.tsv", getenv("TMPDIR"));
    FILE *marks = fopen(path, "w");
    if (marks) fputs("version\t1\nverdict\tpass\n", marks);
    puts("ok 1");
    exit(0);
}
CUDA
    grade class
    grep -E '^ada,([0-9]+),\1,\1,' out/grades.csv
    has out/grades.csv bo,review,review,
    has out/problems.txt 'may only compute and print'
}
