#!/usr/bin/env bats
# The autograder zip, run in Gradescope's folder layout. setup.sh needs a bare machine and a network,
# so here the programs that it would build are copied in.

source "$BATS_TEST_DIRNAME/grade.bash"

setup() {
    begin_test
    needs unzip
    printf '%s\n' 'title: "CS: <1>"' 'seed: private-seed' 'labs: {00: 5, 01: 2.5, 02: 1}' \
        'overrides: {Jane Doe: {00: 1}}' >course.yml
    run -0 lab_grade package gradescope --course course.yml
    mkdir -p autograder/{source,submission,results}
    unzip -q autograder.zip -d autograder/source
    cp autograder/source/run_autograder autograder
    mkdir -p autograder/source/workbook/build/bin
    cp "$programs"/lab{,-grade,-confine} autograder/source/workbook/build/bin
}

@test "the zip has Gradescope's two scripts and the seed, and no solution or student" {
    says "set the autograder's points to 8.5"
    [[ -x autograder/source/setup.sh && -x autograder/source/run_autograder ]]
    has autograder/source/course.yml private-seed
    lacks 'Jane Doe' autograder/source/course.yml
    [[ -z $(find autograder/source -name solutions -o -name answers) ]]
    [[ -z $(find autograder/source/workbook -name '*.md') ]]
    echo 'seed: a long phrase that only you know' >course.yml
    run -2 lab_grade package gradescope --course course.yml --out other.zip
    says "the manual's example"
    echo 'assignments: {choice: {labs: [12, 13], best: 1}}' >course.yml
    run -0 lab_grade package gradescope --course course.yml --assignment choice --out choice.zip
    says "points to 10."
    unzip -p choice.zip course.yml | grep -x 'best: 1'
    echo 'version: 1' >course.yml
    lab_grade package gradescope --course course.yml --labs 00 --out other.zip
    unzip -p other.zip course.yml | grep -E '^seed: "[0-9a-f]{32}"$'
}

@test "run_autograder scores each lab, and gives no score to one under review" {
    put "$partial" autograder/submission/work/renamed.cu
    put "$root/solutions/01-shared-counter/shared_counter.cu" autograder/submission/shared_counter.cu
    ln -s nowhere autograder/submission/compaction.cu
    (cd autograder && ./run_autograder)
    results=autograder/results/results.json
    diff - <(grep -E '"(name|score|max_score|status|needs_review)"' "$results" | tr -d ' ,') <<'JSON'
"score":4.0
"needs_review":true
"name":"00-lost-update"
"max_score":5.0
"score":1.5
"status":"failed"
"name":"01-shared-counter"
"max_score":2.5
"score":2.5
"status":"passed"
"name":"02-compaction(NEEDSREVIEW)"
"max_score":1.0
JSON
    lacks private-seed "$results"
}

@test "when the grader fails, the student is told that the zero is not theirs" {
    echo 'version: 99' >autograder/source/course.yml
    run -2 autograder/run_autograder
    has autograder/results/results.json 'this is not your score'
}
