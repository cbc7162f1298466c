#!/usr/bin/env bats
# Asynchronous copies, mbarriers, and signals between the host and a running kernel.

source "$BATS_TEST_DIRNAME/../run/run.bash"

setup() {
    cd "$BATS_TEST_DIRNAME/async" || return
    report=$BATS_TEST_TMPDIR/report.json
}

is_right() {
    lab_run 0 "$@"
    [[ $output == *right* && $output != *note:* ]]
}

# Each line of file $1 that is marked `// fault: KIND, WORDS` is named by an error of that kind, whose
# cause has those words. In the report a finding's cause comes before its places.
explains_each_fault() {
    local line mark
    while IFS=: read -r line mark; do
        echo "line $line:$mark"
        mark=${mark##*// fault: }
        names_line "${mark%%,*}" "$line"
        awk -v words="${mark#*, }" -v line="\"line\": ${line}[^0-9]" '
            /"cause":/ { fits = index($0, words) }
            fits && $0 " " ~ line { found = 1 }
            END { exit !found }' "$report"
    done < <(grep -n '// fault: ' "$1")
}

# Runs case $1 of counts.hang.bad.cu, which must give an error of kind $2 with the words $3.
count_case() {
    lab_run 1 counts.hang.bad.cu -arch=sm_90 --schedule serial -- "$1"
    [[ $(error_kinds) == *"$2"* && $(tr -s ' \n' ' ' <<<"$output") == *"$3"* ]]
}

@test "a barrier does not complete a copy, and a wait before it does" {
    lab_run 1 43-async-copy-no-wait.bad.cu -arch=sm_80
    names_a_fault 43-async-copy-no-wait.bad.cu shared-race
    [[ $output == *"A barrier does not complete a copy"* ]]
    is_right 43-async-copy-no-wait.good.cu -arch=sm_80
}

@test "right uses of pipelines, barriers and groups are clean" {
    is_right libraries.good.cu -arch=sm_90
}

@test "right uses of bulk copies, warps, atomics and empty sources are clean" {
    is_right instructions.good.cu -arch=sm_90
}

@test "each missing wait is a race whose cause names it" {
    lab_run 1 waits.bad.cu -arch=sm_90 --keep-going --schedule serial --report "$report"
    explains_each_fault waits.bad.cu
}

@test "a wrong count of arrivals or bytes is a hang that gives the numbers" {
    count_case 0 hang "expects 64 arrivals in each phase, and phase 0 has had 61"
    count_case 1 hang "A count of 32 is too small"
    count_case 2 hang "256 bytes more than its copies bring"
}

@test "a copy must stay in bounds" {
    count_case 3 out-of-bounds "copies asynchronously: memory[640]"
}

@test "the host and a running kernel signal each way" {
    lab_run 0 host-signals-kernel.good.cu
    [[ $output == *"out 1"* ]]
    is_right signals.good.cu
}

@test "a signal that is plain, too narrow or unfenced is a race" {
    lab_run 1 signals.hang.bad.cu --keep-going --schedule interleave --report "$report"
    explains_each_fault signals.hang.bad.cu
}

@test "a flag that nobody sets is a hang only once the host waits for the kernel" {
    lab_run 1 signals.hang.bad.cu --schedule serial -- never
    [[ $(error_kinds) == hang ]]
    for way in waits-too launches; do
        lab_run 3 signals.hang.bad.cu --schedule serial -- "$way"
        [[ $output == *"unsupported: "*"waiting for the host"* ]]
    done
}
