#!/usr/bin/env bats
# The students' copy: nothing leaks, it works, and a lab can be added to it as the guide says.
# shellcheck disable=SC2016 # The backticks are the reports' own.

source "$BATS_TEST_DIRNAME/../homework/homework.bash"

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
    for place in docs/quiz.md docs/examples/quiz.cu common/quiz.txt labs/quiz/README.md \
        labs/00-lost-update/{key.md,key.h} tests/labs/exam.bats; do
        put <(echo 'The quiz key is Xyzzy.') "book/$place"
    done
    for place in labs solutions; do cp -R "book/$place/00-lost-update" "book/$place/30-super-resolution"; done
    cp book/tests/labs/{00,30}.bats
    printf '%s\n' '[handout]' docs/{page.md,my-notes.txt,shortcut/*/README.md} >>book/handout.txt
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
    LAB_ROOT=$PWD/book lab_grade handout whole >log
    # With few labs, it is quick to build.
    LAB_ROOT=$PWD/book lab_grade handout 'the handout' --labs 01-02,00 >partial-log
}

setup() {
    begin_test
    handout=$BATS_FILE_TMPDIR/whole
    partial_handout="$BATS_FILE_TMPDIR/the handout"
}

# Runs the partial handout's own launcher, which builds it on first use; unoptimised, to be quick.
handout_lab() {
    env -u LAB_PROGRAM -u LAB_ROOT CMAKE_BUILD_TYPE=None "$partial_handout/lab" "$@"
}

# Prints the distinct lines of its files that have 30 characters or more besides white space.
long_lines() {
    cat -- "$@" | tr -d ' \t\r' | awk 'length >= 30' | LC_ALL=C sort -u
}

@test "it has no solutions, answer tests, history, course file or leftovers" {
    cd "$handout"
    [[ -z $(find . -iname '*solution*' ! -name verb_solution.c ! -name 30-super-resolution \
        -o -name 'answer*' -o -name .git -o -name .lab -o -name marks \
        -o -name course.yml -o -name '*.cu?*' ! -name '*.cuh' -o -name mine.cu -o -type l) ]]
    lacks private-seed .
    has "$BATS_FILE_TMPDIR/log" 'Left out docs/my-notes.txt: it holds a solution'
    for folder in labs/[0-2][0-9]-*; do
        cmp "$root/$folder/.starter" "$folder/.starter"
        cmp "$root/$folder/.starter" "$folder"/*.cu
    done
    [[ -f .github/workflows/grade.yml ]]
}

@test "what is not listed stays out and is named, and a lab goes in whatever it is called" {
    lacks Xyzzy "$handout"
    for path in docs/quiz.md docs/examples/quiz.cu common/quiz.txt labs/00-lost-update/key.{md,h} \
        tests/labs/exam.bats marks; do
        has "$BATS_FILE_TMPDIR/log" "Left out $path: handout.txt does not list it"
    done
    has "$BATS_FILE_TMPDIR/log" 'Left out labs/quiz/README.md: it is not of one of the labs'
    grep -E '^Left out .* solutions, .*: withheld$' "$BATS_FILE_TMPDIR/log"
    [[ -f $handout/labs/30-super-resolution/check.c && -f $handout/labs/12-reproducible-sum/exact_sum.h ]]
}

@test "handout.txt lists or withholds every file of the repository" {
    git -C "$root" ls-files >tracked || skip "needs a git checkout"
    lab_grade handout copy | sed -n 's/^Left out \(.*\): handout.txt does not list it$/\1/p' >unlisted
    while IFS= read -r path; do
        run -1 grep -E "^$path(/|$)" tracked
    done <unlisted
    [[ -f copy/docs/examples/wrong-answer.cu ]]
}

@test "--labs leaves out the other labs, and every link to them" {
    cd "$partial_handout"
    [[ $(echo labs/*/ tests/labs/*.bats) == 'labs/00-lost-update/ labs/01-shared-counter/ labs/02-compaction/ tests/labs/00.bats tests/labs/01.bats tests/labs/02.bats' ]]
    has "$BATS_FILE_TMPDIR/partial-log" 'Left out 03-cas-float-add, 04-'
    [[ $(echo docs/benchmarks/*) == 'docs/benchmarks/estimates.csv docs/benchmarks/estimates.svg' ]]
    local links='\]\([^)]*/(0[3-9]|1[0-9])[-.][^)]*\)'
    grep -rqE "$links" --include='*.md' "$handout"
    run -1 grep -rE "$links" --include='*.md' docs labs README.md
}

@test "the manifest has the FNV-1a hash of every file" {
    cd "$handout"
    [[ $(head -n 1 .handout) == $'version\t1' ]]
    diff <(tail -n +2 .handout | cut -f 2) <(find . -type f ! -name .handout -printf '%P\n' | LC_ALL=C sort)
    local hash=$((0xcbf29ce484222325)) byte
    for byte in $(od -An -v -tu1 .gitattributes); do hash=$(((hash ^ byte) * 0x100000001b3)); done
    has .handout "$(printf '%016x\t.gitattributes' "$hash")"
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
*(This copy of the workbook leaves that file out.)*
*(This copy of the workbook leaves that file out.)*
The end.
MARKDOWN
}

@test "it never replaces anything, and refuses a starter that is a solution" {
    run -2 lab_grade handout "$handout"
    says 'not an empty folder'
    lab_grade handout --out students.zip
    run -2 lab_grade handout students.zip
    cp -R "$root"/{labs,solutions,handout.txt} .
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
    run -2 handout_lab check 03
}

# Follows the guide's tiled multiply in the partial handout, beside the labs of tests/homework/course.
use_homework() {
    export LAB_HOMEWORK="$BATS_FILE_TMPDIR/my homework"
    unset LAB_PROGRAM LAB_ROOT
    [[ ! -e $BATS_FILE_TMPDIR/followed ]] || return 0
    cp -R "$root/tests/homework/course" "$LAB_HOMEWORK"
    for folder in "$LAB_HOMEWORK"/labs/*; do
        echo "// TODO" | tee "$folder/.starter" >"$folder/$(ls "${folder/\/labs\//\/solutions\/}")"
    done
    CMAKE_BUILD_TYPE=None follow_guide "$partial_handout" 'A lab of kernels' 'A whole program'
    touch "$BATS_FILE_TMPDIR/followed"
}

lab() {
    "$partial_handout/lab" "$@"
}

@test "the guide's tiled multiply gives wrong answers what they earn" {
    use_homework
    scores 20 0 'race on shared `tile_a`' '/Nobody still/d'
    scores 20 4 'past the end of global `b`' 's/ && start \+ y < k//'
    scores 20 7 'global accesses, and the limit is 14' \
        's/^    if \(row < m && column < n\) c/if (row < m \&\& column < n) { sum = 0; for (int i = k; i--;) sum += a[row * k + i] * b[i * n + column]; }\n&/'
    scores 20 7 'a hidden case fails' 's/= sum;/= k < TILE ? 0 : sum;/' --html page.html
    lacks '1 x 1' page.html <(echo "$output")
}

@test "a checker launches in three dimensions, sets constants, and compares floats" {
    use_homework
    scores 31 10 PASS ''
    scores 31 0 '`weights` is too small' 's/weights\[3\]/weights[2]/; s/weights\[2\] \*/0 */'
    scores 31 3 'out[0] should be 0, but was never written' 's/out\[i\] = /if (z) &/'
    scores 31 3 'to within 1.1e-07' 's/= sum;/= sum * 1.00001f;/'
}

@test "labs from outside are graded, with their hidden cases, and leave with the variable" {
    use_homework
    put "$LAB_HOMEWORK"/solutions/30-*/*.cu class/ada/renamed.cu
    put "$LAB_HOMEWORK"/labs/30-*/.starter class/bo/count_negatives.cu
    sed 's/= sum;/= k < TILE ? 0 : sum;/' "$LAB_HOMEWORK"/solutions/20-*/*.cu >class/ada/multiply.cu
    # Beside the handout's `lab`, these know its labs, and need not be built again.
    cp "$programs"/{lab-grade,lab-confine} "$partial_handout/build/bin"
    programs=$partial_handout/build/bin
    grade class --labs 20,30
    rows_are ada,7,10,17,20,, bo,0,0,0,20,,
    has out/feedback/ada.txt 'a hidden case fails'
    lacks '1 x 1' out
    lab_grade handout students --labs 20
    [[ -f students/labs/20-multiply/check.c && ! -e students/labs/20-multiply/hidden ]]
    LAB_HOMEWORK='' run -2 "$programs/lab" check 20
    says 'there is no lab'
}
