#!/usr/bin/env bats
# Every lab is complete, and its parts agree with one another.

source "$BATS_TEST_DIRNAME/answers.bash"

count_files() {
    find "$1" -maxdepth 1 -name '*.cu' 2>/dev/null | wc -l
}

@test "every folder in labs is a lab with notes, a checker, hints, a starter and a rubric" {
    [[ -n $(lab_numbers) ]]
    for folder in "$root"/labs/[0-9][0-9]-*; do
        number=$(basename "$folder" | cut -c 1-2)
        [[ " ${ONLY_LABS:-$number} " == *" $number "* ]] || continue
        for file in "$folder"/{README.md,check.c,hints.md,.starter} "$root/tests/labs/$number.bats"; do
            [[ -s $file ]] || complain "$file is missing"
        done
        (($(count_files "$folder") == 1)) || complain "$folder should hold one .cu file"
        grep -qsE 'TODO|^// Lab [0-9]+: a review' "$folder/.starter" ||
            complain "$folder/.starter has no TODO, and is no review"
    done
    no_complaints
}

@test "every lab has a solution, its explanation, five wrong answers and three right ones" {
    needs_solutions
    for number in $(lab_numbers); do
        solution=$(solution_of "$number")
        answers=$root/tests/answers/$number
        for file in "$solution" "${solution%/*}/README.md"; do
            [[ -s $file ]] || complain "$file is missing"
        done
        (($(count_files "${solution%/*}") == 1)) || complain "${solution%/*} should hold one .cu file"
        if grep -qs TODO "$solution"; then complain "$solution has a TODO"; fi
        (($(count_files "$answers/wrong") >= 5)) || complain "$answers/wrong has fewer than five"
        (($(count_files "$answers/right") >= 3)) || complain "$answers/right has fewer than three"
    done
    no_complaints
}

@test "every lab has three hints, then only advice on kinds of finding" {
    local kinds='(shared|global|scope)-race|uninitialized|out-of-bounds|misaligned|bad-address'
    kinds+='|barrier-divergence|warp-mask|hang|wrong-answer|compile-error'
    local form="^(Hint 1: [^;]+;)(Hint 2: [^;]+;)(Hint 3: [^;]+;)(If you see ($kinds);)*\$"
    for number in $(lab_numbers); do
        hints=$(lab_folder "$number")/hints.md
        [[ $(sed -n 's/^## //p' "$hints" | tr ';\n' ',;') =~ $form ]] ||
            complain "$hints: the headings are not three hints and then 'If you see KIND'"
    done
    no_complaints
}

@test "every lab's bats tests and notes match its rubric" {
    for number in $(lab_numbers); do
        rubric=$(lab rubric "$number")
        file=$root/tests/labs/$number.bats
        notes=$(lab_folder "$number")/README.md
        expected=$(awk -F '\t' -v number="$number" '
            BEGIN { print "check_lab " number }
            { print "@test \"" number " " $1 ": " $3 "\" {"; print "rubric_item " $1 }' <<<"$rubric")
        difference=$(sed -nE 's/^ *((@test|rubric_item|check_lab) )/\1/p' "$file" |
            diff <(echo "$expected") -) || complain "$file differs from the rubric:"$'\n'"$difference"
        while IFS=$'\t' read -r item points _; do
            grep -qE "^\| *\`$item\` *\| *$points *\|" "$notes" ||
                complain "$notes: no table row gives \`$item\` its $points points"
        done <<<"$rubric"
    done
    no_complaints
}

@test "every starter fails for its lab's reason, and scores zero" {
    for number in $(lab_numbers); do
        expect_starter_fails "$number"
    done
    no_complaints
}

@test "the starters that are shipped are the untouched ones" {
    [[ -n ${CI:-} ]] || skip "only when CI is set, since students edit the starters"
    for number in $(lab_numbers); do
        folder=$(lab_folder "$number")
        cmp -s "$folder/.starter" "$folder/$(source_name "$number")" ||
            complain "$folder/.starter differs from $(source_name "$number")"
    done
    no_complaints
}
