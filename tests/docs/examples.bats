#!/usr/bin/env bats
# The examples in docs/examples do what their pages say. tests/answers/quotes.bats holds the pages'
# quotations to them.

source "$BATS_TEST_DIRNAME/site.bash"

examples=$root/docs/examples

finding_kinds() {
    sed -n '/^typedef enum {$/,/} FindingKind;/s/^ *FINDING_\(.*\),$/\1/p' \
        "$root/common/finding/finding.h" | tr 'A-Z_' 'a-z-'
}

# Runs the file $1, and prints the kind of its first error.
first_error() {
    local marks=$BATS_TEST_TMPDIR/marks.tsv
    rm -f "$marks"
    lab run "$1" --marks "$marks" >&2 || true
    awk -F '\t' '$1 == "finding" && $3 == "error" { print $2; exit }' "$marks"
}

@test "every kind of finding has a section, and an example that gets it first" {
    (($(finding_kinds | wc -l) >= 12))
    for kind in $(finding_kinds); do
        grep -qx "## $kind" "$root/docs/findings.md"
        [[ $(first_error "$examples/$kind.cu") == "$kind" ]]
    done
}

@test "every cure is right, and gets no finding" {
    # One program of them all costs one compile.
    cd "$BATS_TEST_TMPDIR"
    calls="message::main()"
    {
        echo '#define CURED'
        for name in message diners team-number $(finding_kinds); do
            printf 'namespace %s {\n#include "%s.cu"\n}\n' "${name//-/_}" "$name"
            case $name in
                message) ;;
                compile-error) calls+=" + compile_error::main()" ;;
                *) calls+=" + ${name//-/_}::main(2, nullptr)" ;;
            esac
        done
        echo "int main() { return $calls; }"
    } >cures.cu
    cp "$examples"/*.cu .
    lab run cures.cu --marks marks.tsv
    run -1 grep '^finding' marks.tsv
}

@test "the examples in the labs' notes do what the notes say" {
    [[ $(first_error "$examples/diners.cu") == hang ]]
    [[ $(first_error "$examples/team-number.cu") == wrong-answer ]]
    run -0 lab run "$examples/cheapest-flight.cu"
    [[ $output == *"price 85, hour 9"* ]]
    run -1 lab run "$examples/wake-up.cu" -- acq_rel
    [[ $output == *"nobody rings"* ]]
    run -0 lab run "$examples/wake-up.cu" -- seq_cst
    run -0 lab run "$examples/roll-call.cu" -- 40
    run -1 lab run "$examples/roll-call.cu" -- 41
    [[ $output == *"never ends"* ]]
}

@test "the memory model's handover needs each of its fences" {
    for fence in Release Acquire; do
        sed "\|// $fence|d" "$examples/message.cu" >"$BATS_TEST_TMPDIR/message.cu"
        [[ $(first_error "$BATS_TEST_TMPDIR/message.cu") == global-race ]]
    done
}
