# shellcheck shell=bash
# What the tests of this folder share. They find the labs by themselves, so a new lab needs no edit
# here. ONLY_LABS="00 03" narrows them to some labs.
#
# An answer in NN/wrong or NN/right opens with
#   // expect: KIND...    error kinds that must be among the findings, or "clean"
#   // fails: ITEM...     optional: all the rubric items that it fails
# and, if it marks lines with "// fault", a finding of an expected kind must name one of them.
# NN/starter.expect, if there is one, has those two lines for the lab's starter.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

lab() {
    "${LAB_PROGRAM:-$root/lab}" "$@"
}

# Prints the labs' numbers.
lab_numbers() {
    local checker number
    for checker in "$root"/labs/[0-9][0-9]-*/check.c; do
        number=${checker#"$root/labs/"}
        number=${number%%-*}
        if [[ " ${ONLY_LABS:-$number} " == *" $number "* ]]; then echo "$number"; fi
    done
}

# Prints the share of them that share_of takes.
shared_lab_numbers() {
    local numbers
    mapfile -t numbers < <(lab_numbers)
    share_of "${numbers[@]}"
}

# Prints the share that share_of takes of all the labs' answers of kind $1, right or wrong.
shared_answers() {
    local number files=()
    for number in $(lab_numbers); do files+=("$root/tests/answers/$number/$1"/*.cu); done
    share_of "${files[@]}"
}

# Prints the number of the lab that the sample answer $1 is for.
lab_of() {
    basename "${1%/*/*}"
}

# Prints the folder of lab $1.
lab_folder() {
    local folders=("$root/labs/$1"-*)
    echo "${folders[0]}"
}

# Prints the name of lab $1's source file.
source_name() {
    local sources=("$(lab_folder "$1")"/*.cu)
    echo "${sources[0]##*/}"
}

solution_of() {
    echo "$root/solutions/$(basename "$(lab_folder "$1")")/$(source_name "$1")"
}

# Copies lab $1's untouched starter into the folder $2, and prints the copy's path.
copy_starter() {
    mkdir -p "$2"
    cp "$(lab_folder "$1")/.starter" "$2/$(source_name "$1")"
    echo "$2/$(source_name "$1")"
}

needs_solutions() {
    [[ -d $root/solutions ]] || skip "this copy of the workbook has no solutions"
}

# A test goes on after a fault, so that one run shows them all, and ends in no_complaints.
complain() {
    printf '%s\n' "${*//"$root/"/}" >>"$BATS_TEST_TMPDIR/complaints"
}

no_complaints() {
    [[ -e $BATS_TEST_TMPDIR/complaints ]] || return 0
    cat "$BATS_TEST_TMPDIR/complaints"
    return 1
}

# Checks the file $2 as an answer to lab $1, with any further options. Sets $checked to the exit
# status, and $marks and $report to the files that hold the outcome.
check_file() {
    marks=$BATS_TEST_TMPDIR/marks.tsv report=$BATS_TEST_TMPDIR/report.txt checked=0
    : >"$marks"
    lab check "$1" --file "$2" --marks "$marks" "${@:3}" >"$report" 2>&1 || checked=$?
}

# Complains about the file just checked, and shows its report.
complain_with_report() {
    complain "$1"$'\n'"$(head -n 40 "$report" | sed 's/^/    | /')"
}

# Prints its input's lines sorted, without repeats, on one line.
as_set() {
    LC_ALL=C sort -u | paste -s -d ' ' -
}

error_kinds() {
    awk -F '\t' '$1 == "finding" && $3 == "error" { print $2 }' "$marks" | as_set
}

# Prints the items whose result is $1.
items_that() {
    awk -F '\t' -v result="$1" '$1 == "item" && $3 == result { print $2 }' "$marks" | as_set
}

# Prints the words of the header line "// $1: ..." of the file $2.
header() {
    sed -n "1,2s|^// $1: *||p" "$2" | tr ' ' '\n' | as_set
}

# Takes the arguments of check_file.
expect_pass() {
    check_file "$@"
    if ((checked != 0)) || [[ -z $(items_that pass) || -n $(items_that fail)$(error_kinds) ]]; then
        complain_with_report "$2 ${*:3}: should pass, but the exit status is $checked"
    fi
}

# Likewise. Not compiling does not count as failing. Returns 1 if it has complained.
expect_fail() {
    check_file "$@"
    if ((checked != 1)) || [[ -z $(items_that fail) || $(error_kinds) == *compile-error* ]]; then
        complain_with_report "$2 ${*:3}: should compile and fail, but the exit status is $checked"
        return 1
    fi
}

# Holds the latest check to the header and the "// fault" marks of the file $1.
expect_as_declared() {
    local kinds kind items faults named line
    kinds=$(header expect "$1")
    [[ -n $kinds ]] || complain "$1: the first line is not '// expect: KIND...'"
    for kind in $kinds; do
        [[ " $(error_kinds) " == *" $kind "* ]] ||
            complain_with_report "$1: expected $kind, found: $(error_kinds)"
    done

    items=$(header fails "$1")
    [[ -z $items || $items == "$(items_that fail)" ]] ||
        complain "$1: should fail: $items; fails: $(items_that fail)"

    faults=$(sed -n '\|// fault|=' "$1" | as_set)
    [[ -n $faults ]] || return 0
    named=$(awk -F '\t' -v kinds=" $kinds " '
        $1 == "finding" && $3 == "error" && index(kinds, " " $2 " ") { gsub(",", " ", $4); print $4 }
        ' "$marks")
    for line in $named; do
        if [[ " $faults " == *" $line "* ]]; then return 0; fi
    done
    complain_with_report "$1: no $kinds finding names a line marked as the fault ($faults)"
}

# Checks lab $1's untouched starter, with any further options: it must fail, and score nothing.
expect_starter_fails() {
    local declared=$root/tests/answers/$1/starter.expect
    expect_fail "$1" "$(copy_starter "$1" "$BATS_TEST_TMPDIR/starter")" "${@:2}" || return 0
    [[ -z $(items_that pass) ]] || complain "lab $1: the starter earns $(items_that pass)"
    [[ -f $declared ]] || return 0
    expect_as_declared "$declared"
    [[ $(error_kinds) == "$(header expect "$declared")" ]] ||
        complain_with_report "lab $1: the starter fails for more than its reason: $(error_kinds)"
}
