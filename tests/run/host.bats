#!/usr/bin/env bats
# Whatever the program's host code does, `lab run` reports it.

source "$BATS_TEST_DIRNAME/run.bash"

# Runs the case $2 of host.cu, which must give exit status $1. Sets $line to that case's line.
host_case() {
    lab_run "$1" "$programs/host.cu" "${@:3}" -- "$2"
    line=$(lines_with "[$2]" "$programs/host.cu" || true)
    [[ $(grep -c '^started$' <<<"$output") == 1 ]]
}

@test "a host read through a device pointer is named, with the variable and the line" {
    host_case 1 device-pointer
    names_line bad-address "$line"
    [[ $output == *"host code reads through a device pointer, \`d_cells\`"* ]]
}

@test "so are free() on a device pointer, and a write to managed memory that was freed" {
    host_case 1 free
    names_line bad-address "$line"
    host_case 1 after-free
    names_line bad-address "$line"
    [[ $output == *"writes \`shared\` after it was freed"* ]]
}

@test "a crash and a failed assertion have their lines" {
    host_case 1 null
    names_line bad-address "$line"
    host_case 1 assert
    names_line wrong-answer "$line"
}

@test "an exit status is a wrong answer, unless it follows from another finding" {
    host_case 1 exit
    [[ $(error_kinds) == wrong-answer && $output == *"exits with status 7"* ]]
    host_case 1 race-then-abort
    [[ $(error_kinds) == global-race ]]
}

@test "a call that is not simulated, or a library's, is refused by name and line" {
    host_case 3 graph
    [[ $output == *"host.cu:$line: unsupported: "*"\`cudaGraphCreate\`"* ]]
    host_case 3 cublas
    [[ $output == *"host.cu:$line: unsupported: "*"\`cublasSaxpy\`"* ]]
}

@test "a program without end meets a limit that names its flag" {
    host_case 3 spin --max-host-seconds 2
    [[ $output == *"host.cu:$line: unsupported: "*--max-host-seconds* ]]
    host_case 3 calls --max-calls 500
    [[ $output == *"host.cu:$line: unsupported: "*--max-calls* ]]
    host_case 3 flood --max-output 1000
    [[ $output == *--max-output* ]]
}

@test "garbage in the pipe and a call from a forked child get no verdict" {
    host_case 3 garbage
    [[ $output == *"wrote to descriptor 3"* ]]
    host_case 3 fork
    [[ $output == *"host.cu:$line: unsupported: "*forked* ]]
}

@test "a plain store is no signal to a running kernel" {
    host_case 1 handshake
    [[ $output == *"race on global \`flag\`, with the host"*"host's access is a plain one"* ]]
}

@test "a child that outlives the program holds nothing up, and lost output is told" {
    host_case 0 orphan
    [[ $output == *"printed last is lost"* && $output != *"from the device"* ]]
}

@test "every schedule gets all of the input, and the program's files to itself" {
    lab_run 0 "$programs/host.cu" --jobs 6 -- input "$BATS_TEST_TMPDIR/scratch" < <(seq 30000)
    [[ $output == *"30000 lines"* ]]
}
