#!/usr/bin/env bats
# Long runs: they end soon after an error, show what they do, can be interrupted, and fit a limit.
# tests/sim/loops.c has more kinds of endless loop.

source "$BATS_TEST_DIRNAME/../run/run.bash"
waits=$BATS_TEST_DIRNAME/waits

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir tmp
}

teardown() {
    if [[ -n ${running:-} ]]; then kill -KILL "$running" 2>/dev/null || true; fi
}

# Whether the output holds the words $1, wherever its lines are broken.
says() {
    [[ ${output//$'\n'/ } == *"$1"* ]]
}

eventually() {
    for _ in {1..1200}; do
        if "$@"; then return 0; fi
        sleep 0.1
    done
    return 1
}

# Starts `lab` with these arguments. Without job control a shell would make it ignore Ctrl-C.
start() {
    set -m
    LAB_QUIET='' TMPDIR=$PWD/tmp "${LAB_PROGRAM:-$root/lab}" "$@" >out 2>err 3>&- &
    running=$!
    set +m
}

# Sends it signal $1, which must end it with status $2, and with nothing left behind.
interrupt() {
    local status=0
    kill "-$1" "$running"
    wait "$running" || status=$?
    running=
    ((status == $2))
    [[ -z $(ls -A tmp) ]]
    run ! grep -qsa -- "$PWD/[t]mp" /proc/[0-9]*/cmdline
    output=$(<out)
}

@test "a race in the first of many launches ends the run, and the report says so" {
    lab_run 1 "$waits/race-then-long-benchmark.cu" --report report.json
    names_a_fault "$waits/race-then-long-benchmark.cu" shared-race
    says "the rest was not checked. 0 of 12 trials ran to their end"
    says "The program did not get to its end"
    grep -q $'^unchecked\terror\t' "$marks"
    grep -q '"trials_planned": 12' report.json
}

@test "a racy launch of 2^24 threads is stopped part of the way" {
    lab_run 1 "$waits/errs-early.cu" -- launch
    names_a_fault "$waits/errs-early.cu" global-race
    says "of 65536 blocks"
}

@test "trials after an error are left out, the same ones for any number of jobs" {
    lab_run 1 "$waits/errs-early.cu" --jobs 1 -- trials
    says "the end"
    says "of 12 trials ran to their end"
    [[ $output != *"did not get to its end"* ]]
    local alone=$output
    lab_run 1 "$waits/errs-early.cu" --jobs 6 -- trials
    [[ $output == "$alone" ]]
}

@test "a program that is stopped has had its effects so far once, and that is said" {
    lab_run 1 "$waits/errs-early.cu" --schedule serial -- file
    [[ $(<log) == begun ]]
    says "any files that it writes, may be missing or incomplete"
}

@test "an endless loop is a hang, and one that a race makes too long is refused, at their lines" {
    lab_run 1 "$waits/endless-loop.hang.cu" --schedule serial
    names_a_fault "$waits/endless-loop.hang.cu" hang
    local program=$waits/endless-after-race.hang.cu
    lab_run 1 "$program"
    names_a_fault "$program" global-race
    says ":$(lines_with "// too long" "$program"): unsupported: thread 0 cannot leave this loop"
}

@test "a sample of its blocks refuses an even launch, and no launch that only starts heavily" {
    lab_run 3 "$waits/uneven.cu" --max-instructions 100000000 -- even
    says ":$(lines_with "// launch" "$waits/uneven.cu"): unsupported: by a sample of"
    says "--max-instructions N raises it"
    lab_run 0 "$waits/uneven.cu" --max-instructions 100000000 --no-shortcuts --schedule serial -- uneven
}

@test "large stacks pass, and count toward the limit on memory" {
    lab_run 0 "$waits/huge-locals.cu"
    lab_run 3 "$waits/huge-locals.cu" --max-total-memory 100000000
    says "--max-total-memory N raises it"
}

@test "a flood of races is summed up, and every racy line is still named" {
    bash "$waits/many-races.bash" 160 >flood.cu
    lab_run 1 flood.cu --report report.json
    ((${#lines[@]} < 60 && $(wc -c <report.json) < 100000))
    says "more of the kind global-race, on \`d\`, at lines 2-161"
    for line in 2 80 161; do names_line global-race "$line"; done
}

@test "an error shows when it is found, and Ctrl-C reports it" {
    start run "$waits/busy.cu" --keep-going --report report.json -- racy
    eventually grep -q "^lab: found so far: .*busy.cu:$(lines_with "// fault" "$waits/busy.cu"): race on" err
    [[ ! -s out ]]
    interrupt INT 130
    says "error: race on global \`total\`"
    says "The run was interrupted, so the rest was not checked"
    grep -q '"verdict": "fail"' report.json
    grep -q '"reason": "interrupt"' report.json
}

@test "a long run shows its progress, and is no pass when it is ended" {
    start run "$waits/busy.cu" --marks marks.tsv
    eventually grep -q "^lab: .*-G, serial, launch [0-9]* \`churn\`, [0-9]*% of blocks; 0 of 12 done" err
    interrupt TERM 143
    says "One was stopped in schedule serial"
    [[ $output == *INTERRUPTED* && $output != *PASS* ]]
    grep -q $'^verdict\tunsupported' marks.tsv
}

@test "the progress names a loop that may be endless" {
    local program=$waits/steered-by-data.hang.cu
    start run "$program"
    eventually grep -q "^lab: .*looping at ${program##*/}:$(lines_with "// misses" "$program");" err
    interrupt INT 130
}

@test "a wait that is slow to be called a hang is not sat out in every trial" {
    lab_run 1 "$waits/steered-by-data.hang.cu" -- waits
    names_a_fault "$waits/steered-by-data.hang.cu" hang
    says "1 of 16 trials ran to their end"
}

@test "a check that is interrupted gives no marks, and records no progress" {
    cp -R "$root/labs" .
    printf '#!/bin/sh\n: >"%s/compiling"\nexec sleep 600\n' "$PWD" >nvcc
    chmod +x nvcc
    LAB_ROOT=$PWD LAB_NVCC=$PWD/nvcc start check 00 --marks marks.tsv
    eventually test -e compiling
    interrupt INT 130
    [[ $output == *INTERRUPTED* && ! -e .lab/progress ]]
    grep -q $'^item\t.*\treview\t' marks.tsv
    run ! grep -q $'\tpass' marks.tsv
}
