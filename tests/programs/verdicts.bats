#!/usr/bin/env bats
# Programs whose verdicts are easy to get wrong. Each opens with `// expect:` and `clean`, a kind of
# error, `error` for any kind, or `shown` for at least a note. A `// fault` line must be named.

source "$BATS_TEST_DIRNAME/../run/run.bash"
source "$BATS_TEST_DIRNAME/../share.bash"

@test "every program gets its result" {
    cd "$BATS_TEST_TMPDIR"
    echo 1 2 3 4 >numbers
    mapfile -t chosen < <(share_of "$BATS_TEST_DIRNAME"/verdicts/*.cu)
    for program in "${chosen[@]}"; do
        echo "$program"
        expected=$(sed -n '1s|^// expect: ||p' "$program")
        status=1
        if [[ $expected =~ clean|shown ]]; then status=0; fi
        lab_run "$status" "$program" -- numbers
        [[ $expected == clean ]] || names_a_fault "$program" "$expected"
        case ${program##*/} in
        file-in-place.*) [[ $(<numbers) == "2 4 6 8 " && $output == *"2 4 6 8"* ]] ;;
        mkdir-output.*) [[ -d results && $output == *"host code is not run again"* ]] ;;
        lanes-need-syncwarp.*) [[ $output == *__syncwarp* && $output != *__threadfence* ]] ;;
        local-unset.*) [[ $output == *"local \`sum\` is used before it is set"* ]] ;;
        output-differs.*) [[ $output == *"does not print the same"*PASSED*FAILED* ]] ;;
        trace-names-element.*) [[ $output == *"load    queues[0].length: 0"* ]] ;;
        esac
    done
}
