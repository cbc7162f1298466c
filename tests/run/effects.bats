#!/usr/bin/env bats
# After `lab run`, the program's surroundings are as after one native run.

source "$BATS_TEST_DIRNAME/run.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

effects() {
    lab run "$programs/effects.cu" -- "$@"
}

@test "a file is moved once, and a command runs once" {
    touch old
    effects rename old new
    [[ -e new && ! -e old ]]
    run -0 effects shell 'echo once >>log'
    [[ $(<log) == once && $output == *"so its host code is not run again"* ]]
}

@test "a launch after an effect is still checked under the other schedules" {
    lab_run 0 "$programs/effects.cu" --schedule serial -- late serial.log
    lab_run 1 "$programs/effects.cu" -- late all.log
    names_line global-race "$(lines_with '[late]' "$programs/effects.cu")"
    [[ $(<all.log) == once && $output == *"host code would do with their results is unchecked"* ]]
}

@test "only the input that the program reads is gone" {
    seq 3 >numbers
    { effects line >report && cat >rest; } <numbers
    [[ $(sed -n 2p report) == 1 && $(<rest) == $'2\n3' ]]
    seq 3 | { effects line >report && cat >rest; }
    [[ $(sed -n 2p report) == 1 && $(<rest) == $'2\n3' ]]
    seq 3 | { effects append log >report && cat >rest; }
    [[ $(<log) == once && $(<rest) == $'1\n2\n3' ]]
}

@test "a stream that the program opens is read once" {
    run -0 effects open <(echo only)
    [[ $output == *$'\nonly\n'* && $output == *"reads the stream"* ]]
}

@test "a printed time is no difference between schedules, even where unprinted results differ" {
    run -0 effects clock
    [[ $output == *"ends at"* && $output != *note:* ]]
}
