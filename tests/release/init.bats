#!/usr/bin/env bats
# `lab init` copies what is listed, and nothing else.

bats_require_minimum_version 1.7.0

project=$(cd "$BATS_TEST_DIRNAME/../.." && pwd -P)
program=${LAB_PROGRAM:-$project/build/bin/lab}

setup() {
    export LAB_ROOT=$project
    cd "$BATS_TEST_TMPDIR" || return
}

@test "handout.txt misses no file of the program, the labs or the notes" {
    git -C "$project" ls-files --error-unmatch lab &>/dev/null || skip "this is no git checkout"
    "$program" init new
    while IFS= read -r path; do
        [[ -f new/$path || ! -f $project/$path ]] || { echo "not listed: $path" && false; }
    done < <(git -C "$project" ls-files common docs labs tests/labs tests/unit ':!*.clang-tidy')
    [[ ! -e new/solutions && ! -e new/tests/answers ]]
    LAB_ROOT=$PWD/new run -0 "$program" list
    [[ $(grep -c 'not started' <<<"$output") == $(find new/labs -name check.c | wc -l) ]]
}

@test "nothing that an instructor keeps in the checkout gets out, unless solutions are asked for" {
    "$program" init checkout
    export LAB_ROOT=$PWD/checkout
    local folder=checkout/labs/00-lost-update path
    mkdir -p checkout/{solutions/00-lost-update,tests/answers}
    for path in checkout/{course.yml,docs/quiz-key.md,tests/answers/a.cu,common/notes.txt} \
        "$folder"/{lost_update.cu,spare.cu,key.md}; do
        echo PRIVATE"WORDS" >>"$path"
    done
    echo SOLVED"WORDS" >checkout/solutions/00-lost-update/lost_update.cu
    # shellcheck disable=SC2016 # These are Markdown's fences.
    printf '\n<!-- from: solutions/00-lost-update/lost_update.cu -->\n```cuda\n%s\n```\nThe end.\n' \
        SOLVED"WORDS" >>"$folder/README.md"

    "$program" init student
    run -1 grep -rE '(PRIVATE|SOLVED)WORDS' student
    cmp student/labs/00-lost-update/{lost_update.cu,.starter}
    [[ $(tail -n 2 student/labs/00-lost-update/README.md) == *"leaves the answer out"*"The end." ]]
    "$program" init teacher --solutions
    run -1 grep -r 'PRIVATEWORDS' teacher
    grep -q SOLVEDWORDS teacher/solutions/00-lost-update/lost_update.cu
}

@test "a folder that holds anything is left alone, by whatever path it is named" {
    mkdir mine
    echo work >mine/lab
    for folder in mine other/../mine; do
        run -2 "$program" init "$folder"
        [[ $output == *"is not empty"* && $(ls -A mine) == lab && $(<mine/lab) == work ]]
    done
    run -2 "$program" init mine/lab
    [[ $output == *"Not a directory"* ]]
}
