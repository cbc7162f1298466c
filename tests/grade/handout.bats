#!/usr/bin/env bats
# The students' copy: nothing leaks, it works, and a lab can be added to it as the guide says.

source "$BATS_TEST_DIRNAME/grade.bash"
source "$BATS_TEST_DIRNAME/../answers/quotes.bash"

# Makes the handout from a checkout in which an instructor has left answers lying about.
setup_file() {
    is_ready || return 0
    cd "$BATS_FILE_TMPDIR" || return
    mkdir book
    find "$root" -mindepth 1 -maxdepth 1 ! -name 'build*' ! -name .git ! -name .tools ! -name handout \
        -exec cp -R {} book \;
    local lab=book/labs/00-lost-update place
    for place in "$lab"/{lost_update.cu,lost_update.cu~,lost_update.cu.bak,mine.cu,.lost_update.cu.swp} \
        book/{.git/objects/pack,.lab/backup.cu,build/a.cu,marks/feedback/ada.txt,docs/solutions/00.md} \
        book/{docs/my-notes.txt,tests/unit/answer.cu}; do
        put "$right" "$place"
    done
    ln -s ../solutions book/docs/shortcut
    echo 'seed: private-seed' >book/course.yml
    cat >book/docs/page.md <<'MARKDOWN'
See [the answer](../solutions/00-lost-update/README.md) and [the lab](../labs/00-lost-update/README.md).
<!-- from: solutions/00-lost-update/lost_update.cu -->
```cpp
        atomicAdd(&cells[cell], amount);
```
\snippet solutions/00-lost-update/lost_update.cu all
The end.
MARKDOWN
    LAB_ROOT=$PWD/book lab_grade handout 'the handout' >log
}

setup() {
    begin_test
    handout="$BATS_FILE_TMPDIR/the handout"
}

# Runs the handout's own launcher, which builds it on first use; unoptimised, to be quick.
handout_lab() {
    env -u LAB_PROGRAM -u LAB_ROOT CMAKE_BUILD_TYPE=None "$handout/lab" "$@"
}

# Prints the distinct lines of its files that have 30 characters or more besides white space.
long_lines() {
    cat -- "$@" | tr -d ' \t\r' | awk 'length >= 30' | LC_ALL=C sort -u
}

@test "it has no solutions, answer tests, history, course file or leftovers" {
    cd "$handout"
    [[ -z $(find . -iname '*solution*' ! -name verb_solution.c -o -name 'answer*' -o -name .git -o -name .lab -o -name marks \
        -o -name course.yml -o -name '*.cu?*' ! -name '*.cuh' -o -name mine.cu -o -type l) ]]
    lacks private-seed .
    has "$BATS_FILE_TMPDIR/log" 'Left out docs/my-notes.txt: it holds a solution'
    for folder in labs/[0-9][0-9]-*; do
        cmp "$root/$folder/.starter" "$folder/.starter"
        cmp "$root/$folder/.starter" "$folder"/*.cu
    done
    [[ -f .github/workflows/grade.yml ]]
}

@test "no file in it has most of what a solution adds, or a line of a solution's page" {
    mapfile -t files < <(find "$handout" -type f)
    long_lines "${files[@]}" >published
    long_lines "$handout"/labs/*/.starter >starters
    for solution in "$root"/solutions/*/*.cu "$root"/tests/answers/*/right/*.cu; do
        long_lines "$solution" | LC_ALL=C comm -23 - starters >added
        # Hints give single lines away on purpose.
        (($(wc -l <added) > $(LC_ALL=C comm -12 added published | wc -l)))
    done
    # Prose only: a page may quote what the notes quote, or what the grader prints.
    awk '/^ *```/ { code = !code } !code && !/^ *(<!--|\||#)/' "$root"/solutions/*/README.md >prose
    [[ $(long_lines prose | wc -l) -gt 50 ]]
    diff /dev/null <(long_lines prose | LC_ALL=C comm -12 - published)
}

@test "the OpenCL side note is in it, and its finished port is not" {
    [[ -f $handout/labs/03-cas-float-add/opencl/add_doubles.cl ]]
    has "$root/solutions/03-cas-float-add/add_doubles.cl" 'atom_cmpxchg('
    lacks 'atom_cmpxchg(' "$handout"
}

@test "pages lose their quotes of the answers, and links to them" {
    diff "$handout/docs/page.md" - <<'MARKDOWN'
See the answer and [the lab](../labs/00-lost-update/README.md).
*(This copy of the workbook leaves the answer out.)*
*(This copy of the workbook leaves the answer out.)*
The end.
MARKDOWN
}

@test "it never replaces anything, and refuses a starter that is a solution" {
    run -2 lab_grade handout "$handout"
    says 'not an empty folder'
    lab_grade handout --out students.zip
    run -2 lab_grade handout students.zip
    cp -R "$root"/{labs,solutions} .
    cp "$right" labs/00-lost-update/.starter
    LAB_ROOT=$PWD run -2 lab_grade handout copy
    says 'restore the unedited starter'
    [[ ! -e copy ]]
}

@test "./lab works in it" {
    run -1 handout_lab check 00
    says race
    run -0 handout_lab check 00 --file "$right"
    run -2 handout_lab check 00 --solution
}

@test "a lab added by following the guide can be checked and graded" {
    guide=$root/docs/adding-a-lab.md
    rows=$(extract_quotes file "$PWD/quotes" "$guide")
    while IFS=$'\t' read -r quote _ path; do put "$quote" "$handout/$path"; done <<<"$rows"
    rows=$(extract_quotes run "$PWD/quotes" "$guide")
    [[ -n $rows ]]
    while IFS=$'\t' read -r quote _ expected; do
        run env -u LAB_PROGRAM -u LAB_ROOT -C "$handout" bash -e "$quote"
        [[ "exit $status" == "$expected" ]]
    done <<<"$rows"
    put "$handout"/solutions/20-*/*.cu class/ada/renamed.cu
    put "$handout"/labs/20-*/.starter class/bo/count_negatives.cu
    # Beside the handout's `lab`, these know its labs, and need not be built again.
    cp "$programs"/{lab-grade,lab-confine} "$handout/build/bin"
    LAB_ROOT=$handout programs=$handout/build/bin grade class
    rows_are ada,10,10,10,, bo,0,0,10,,
}
