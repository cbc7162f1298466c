#!/usr/bin/env bats
# The rubrics in tests/labs: what they grade, how often, and what they make of each exit status.

source "$BATS_TEST_DIRNAME/answers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    unset SUBMISSION LAB_SEED LAB_RESULTS
    mkdir "hand in"
}

# Runs the rubrics $@, with the `lab` in this folder.
grade() {
    local number files=()
    for number; do files+=("$root/tests/labs/$number.bats"); done
    LAB_PROGRAM=$PWD/lab run "$BATS_ROOT/bin/bats" --tap "${files[@]}"
}

# Makes a `lab` that logs its arguments to ./calls, and runs the real one.
logging_lab() {
    printf '#!/usr/bin/env bash\necho "$*" >>%q\nexec %q "$@"\n' \
        "$PWD/calls" "${LAB_PROGRAM:-$root/lab}" >lab
    chmod +x lab
}

# Makes a `lab` that logs likewise and exits with status $1, having marked lab 00's items as $2.
stub_lab() {
    printf 'version\t%s\n' "${3:-1}" >stub.tsv
    for item in exact-sums parallel race-free; do
        printf 'item\t%s\t%s\t3\tthe message\n' "$item" "$2" >>stub.tsv
    done
    cat >lab <<STUB
#!/usr/bin/env bash
echo "\$*" >>"$PWD/calls"
while ((\$# > 1)); do
    if [[ \$1 == --marks && $2 != none ]]; then cp "$PWD/stub.tsv" "\$2"; fi
    shift
done
echo "the report"
exit $1
STUB
    chmod +x lab
}

count_lines() {
    grep -c -- "$1" <<<"$output" || true
}

# No test is ok, and each says $1 and nothing of the other outcomes.
all_three_say() {
    ((status == 1))
    (($(count_lines '^not ok') == 3))
    (($(count_lines "^# $1") == 3))
    (($(count_lines '^# \(FAILED\|NOT \|NEEDS \)') == 3))
}

@test "SUBMISSION grades another folder, and checks each lab once" {
    needs_solutions
    logging_lab
    local numbers items=0
    mapfile -t numbers < <(lab_numbers | head -n 6)
    for number in "${numbers[@]}"; do
        cp -R "$(dirname "$(solution_of "$number")")" "hand in"
        items=$((items + $(lab rubric "$number" | wc -l)))
    done
    SUBMISSION="hand in" grade "${numbers[@]}"
    ((status == 0))
    (($(count_lines '^ok [^#]*$') == items))
    [[ $(cut -d ' ' -f 1,2 calls) == "$(printf 'check %s\n' "${numbers[@]}")" ]]
}

@test "an untouched starter fails every item, and LAB_RESULTS keeps the reports" {
    logging_lab
    copy_starter 00 "hand in"
    SUBMISSION="hand in" LAB_RESULTS="new folder" grade 00
    all_three_say FAILED
    grep -q '"global-race"' "new folder/00.json"
    grep -q $'^verdict\tfail' "new folder/00.tsv"
    grep -q 'lost_update.cu:' "new folder/00.txt"
}

@test "half a fix earns some of the items" {
    needs_solutions
    logging_lab
    cp "$root/tests/answers/02/wrong/overflows.cu" "hand in/compaction.cu"
    SUBMISSION="hand in" grade 02
    (($(count_lines '^ok . 02 \(count\|parallel\|lists\):') == 3))
    (($(count_lines '^not ok . 02 \(full-list\|race-free\):') == 2))
}

@test "a submission may have any of three layouts" {
    stub_lab 0 pass
    for folder in "" labs/00-lost-update/ 00-lost-update/; do
        copy_starter 00 "hand in/$folder"
        SUBMISSION="hand in" grade 00
        ((status == 0))
        [[ $(tail -n 1 calls) == *"--file hand in/${folder}lost_update.cu" ]]
    done
}

@test "without SUBMISSION it grades labs/, with the seed asked for" {
    stub_lab 0 pass
    LAB_SEED=77 grade 00
    ((status == 0))
    [[ $(<calls) == "check 00 "*" --seed 77" ]]
}

@test "a missing file is not submitted, and a missing folder is not graded" {
    stub_lab 0 pass
    SUBMISSION="hand in" grade 00
    all_three_say "NOT SUBMITTED"
    SUBMISSION=nowhere grade 00
    all_three_say "NOT GRADED"
    [[ ! -e calls ]]
}

@test "exit status 3 asks for review, whatever the marks say" {
    for result in review pass fail; do
        stub_lab 3 "$result"
        grade 00
        all_three_say "NEEDS REVIEW"
    done
}

@test "exit status 2, a crash, and marks that are missing or too new are not graded" {
    for outcome in "2 none" "139 pass" "0 none" "1 none" "0 pass 2"; do
        read -ra words <<<"$outcome"
        stub_lab "${words[@]}"
        grade 00
        all_three_say "NOT GRADED"
        (($(count_lines '^# the report') == 1))
    done
}

@test "marks left by an earlier run count for nothing" {
    stub_lab 0 pass
    LAB_RESULTS=results grade 00
    stub_lab 0 none
    LAB_RESULTS=results grade 00
    all_three_say "NOT GRADED"
}
