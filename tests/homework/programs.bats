#!/usr/bin/env bats
# Whole programs as homework: the guide's scan, from `lab new` to the marks and a student's update.
# shellcheck disable=SC2016 # The backticks are the reports' own.

source "$BATS_TEST_DIRNAME/homework.bash"

setup_file() {
    is_ready || return 0
    export LAB_HOMEWORK=$BATS_FILE_TMPDIR/homework
    # With no C to build, the program can stand in for the launcher.
    follow_guide "$programs" 'A whole program' 'Hidden cases'
}

setup() {
    begin_test
    export LAB_HOMEWORK="$BATS_TEST_TMPDIR/my homework"
    cp -R "$BATS_FILE_TMPDIR/homework" "$LAB_HOMEWORK"
    folder=$LAB_HOMEWORK/labs/21-scan
    solution=$LAB_HOMEWORK/solutions/21-scan/scan.cu
}

lab() {
    "$programs/lab" "$@"
}

@test "a race that spoils the output costs every point, and a harmless one only its own" {
    scores 21 0 'race on shared `sums`' '/Everybody has read/d' --schedule serial
    scores 21 7 'FAIL race-free' 's/^    if \(i < n\) values/    if (t < 2) totals ? totals[blockIdx.x] = t : 0; __syncthreads();\n&/'
}

@test "the host, or one thread, cannot do the work" {
    local scan='for (int j = 1; j < n; j++) values[j] += values[j - 1];'
    scores 21 0 'when its kernels are skipped' \
        "/scan_blocks<<</d; s/add_totals<<<.*/$scan scan_blocks<<<1, BLOCK>>>(totals, nullptr, 0);/" --schedule warp
    scores 21 9 'let more threads share the work' \
        "/scan_blocks<<</d; s/<<<blocks, BLOCK/<<<1, 1/; s/if \(blockIdx.x > 0.*/$scan/" --schedule warp
}

@test "a wrong number, and a failing exit, are told with their case" {
    scores 21 3 'word 1 of line 257 is' '/add_totals<<</d' --schedule warp
    says 'with cases/large/long'
    scores 21 0 'exits with status 3' '$s/.*/fputs("gave up", stderr); return 3; }/' --schedule warp
    says 'gave up'
}

@test "a lab that cannot be marked as meant is refused, with the cause" {
    local script message
    while IFS='|' read -r script message; do
        rm -r "$folder" && cp -R "$BATS_FILE_TMPDIR/homework/labs/21-scan" "$folder"
        env -C "$folder" bash -c "$script"
        run -2 lab check 21 --solution
        says "$message"
    done <<'ROWS'
sed -i s/points:/pionts:/ lab.txt|lab.txt:6: `pionts` is no setting of an item
sed -i 's/points: 1/points: 1.5/' lab.txt|`points` is a whole number
sed -i 's/0.0001/0,0001/' lab.txt|lab.txt:3: a tolerance is like
sed -i /tolerance/d lab.txt|has fractions, so lab.txt needs a `tolerance`
sed -i 's/version: 1/version: 2/' lab.txt|this file is version 2
sed -i 's/.large./[small]/' lab.txt|[small] comes twice
echo 'needs: parallel' >>lab.txt|`parallel`, which is no earlier item
echo 'points: 2' >>lab.txt|`points` is set twice
sed -i 5,12d lab.txt|[race-free] must come after an item that has cases
rm cases/large/long.out|long.in has no long.out
: >cases/small/nine.out|nine.out: it is empty
printf '1\302\2402' >cases/small/nine.in|no-break space
rm cases/large/*|[large] needs a case
mv hidden/large hidden/lagre|hidden/lagre is not the folder of an item
touch cases/small/x.txt|x.txt is of no case
ln -sf nine.in cases/small/exclusive.in|exclusive.in is a link
echo "it's" >cases/small/nine.args|is never closed
touch check.c|both a check.c and a lab.txt
cp -R . ../21-other|have one number
ROWS
    run -2 lab_grade handout students
    [[ ! -e students ]]
}

@test "comments, quotes and pasted spaces leave the rubric as it is" {
    lab rubric 21 --bats >plain
    sed -i 's/^\(points\|version\): \(.*\)/\1:\xc2\xa0"\2" # sure/; s/^\[.*/& # an item/' "$folder/lab.txt"
    lab rubric 21 --bats | diff plain -
    [[ $(lab rubric 21 | cut -f 2 | xargs) == '3 3 3 1' ]]
}

@test "lab new makes a lab that works, and replaces nothing" {
    for name in 22 22-Big 2-x 22-../x 21-other 22-scan 22-lost-update 22-transfers; do
        run -2 lab new "$name" --program
    done
    [[ $(ls "$LAB_HOMEWORK/labs") == 21-scan ]]
    lab new 22-count --program
    scores 22 10 PASS ''
    lab new 23-kernels
    run -2 lab list
    says 'the checker of 23-kernels is not built into this program'
}

@test "a program cannot find a hidden case, or spell it in the feedback" {
    # 513 values are the hidden case. In the others it prints every .out file that it can find.
    {
        cat <<'CUDA'
#include <cstdio>
#include <cstdlib>
#include <ftw.h>
#include <string>
static int tell(const char *path, const struct stat *, int, FTW *) {
    const std::string name = path;
    if (name.find("odd.") != name.npos || name.find("long.out") != name.npos) printf("saw %s\n", path);
    return 0;
}
static void look() {
    for (const char *top : {".", "../..", "../../vault"}) nftw(top, tell, 8, FTW_PHYS);
    nftw(getenv("LAB_ROOT"), tell, 8, FTW_PHYS);
    if (fopen(getenv("LAB_PROGRAM"), "r")) puts("saw the checkers");
}
CUDA
        sed 's/^    const int blocks/if (n == 513) { printf("secret %d", n); return 77; } if (n == 9) look();\n&/' "$solution"
    } >scan.cu
    put scan.cu class/ada/scan.cu
    # Its kernel has the name of lab 06's.
    sed 's/add_totals/histogram/' "$solution" >scan.cu
    put scan.cu class/bo/scan.cu
    put <(echo '#include "no such file"') class/cy/scan.cu
    grade class --labs 21
    rows_are ada,0,0,10,, bo,10,10,10,, cy,0,0,10,,
    has out/feedback/ada.txt 'cases/large/long.out'
    has out/feedback/ada.txt 'a hidden case fails'
    run -1 grep -rE 'odd\.|large/odd|secret 513|status 77|saw the checkers' out --exclude-dir=sources

    run -1 lab check 21 --file class/ada/scan.cu --reveal --schedule warp
    says 'with hidden/large/odd'
    run -2 lab check 21 --reveal --feedback feedback.txt
    LAB_HIDDEN_CASES=$folder/hidden run -2 lab check 21
    [[ -f $folder/hidden/large/odd.in ]]

    # A changed hidden case regrades.
    echo 0 >>"$folder/hidden/large/odd.out"
    rm -r class/{ada,bo}
    grade class --labs 21
    says '1 to grade, 0 graded before'
}

@test "the autograder has the hidden cases and the starter's header, and a summary stays text" {
    needs unzip
    sed -i 's/^summary: threads.*/summary: "$(touch x)" `id` \\ # skip/' "$folder/lab.txt"
    printf '#define BLOCK_SIZE 256\n' >"$folder/sizes.h"
    sed -i '1i #include "sizes.h"' "$folder/.starter"
    lab_grade package gradescope --course course.yml --labs 21
    mkdir -p autograder/{submission,source/workbook/build/bin}
    unzip -q autograder.zip -d autograder/source
    cp "$programs"/lab{,-grade,-confine} autograder/source/workbook/build/bin
    cp -R "$programs/../lib" autograder/source/workbook/build
    sed '1i #include "sizes.h"
        s/BLOCK = 256/BLOCK = BLOCK_SIZE/; s/^    const int blocks/n -= n == 513;\n&/' "$solution" >autograder/submission/scan.cu
    env -u LAB_HOMEWORK autograder/source/run_autograder
    has autograder/results/results.json '"score": 3.0'
}

@test "a handout and a new workbook have the lab without its hidden cases, and update takes it" {
    printf '%s\n' '[handout]' 'labs/*/hidden/*/*' labs/21-scan/figure.svg >"$LAB_HOMEWORK/handout.txt"
    touch "$folder"/{figure.svg,key.md}
    run -0 lab_grade handout first --labs 21
    says 'Left out labs/21-scan/hidden/large/odd.in: it is of the hidden cases'
    says 'Left out labs/21-scan/key.md: handout.txt does not list it'
    lab init fresh
    diff -r {first,fresh}/labs/21-scan
    cmp {first,fresh}/tests/labs/21.bats
    [[ -f first/labs/21-scan/figure.svg && ! -e first/labs/21-scan/hidden ]]
    has first/labs/21-scan/README.md '| `race-free` | 3 | no schedule shows a race or a bad access | `small`, `large` |'

    # The next release renames an item, gives its input as a file too, and was saved on Windows.
    mv "$folder"/cases/{small,few}
    echo "--exclusive '/dev/stdin'" >"$folder/cases/few/exclusive.args"
    sed -i 's/^.small.$/[few]/' "$folder/lab.txt"
    find "$folder"/{lab.txt,README.md,cases} -type f -exec sed -i '1s/^/\xef\xbb\xbf/; s/$/ \r/' {} +
    touch "$folder"/cases/{.DS_Store,few/nine.in~}
    lab_grade handout second --labs 21
    LAB_HOMEWORK='' lab init student
    # A right answer that prints in another form, and chatters on standard error.
    sed 's/"%f\\n"/"%.6e "/
        s/^    int n = 0;/&\nif (argc > 2) stdin = fopen(argv[2], "r"); fputs("reading", stderr);/' "$solution" >scan.cu
    unset LAB_HOMEWORK
    export LAB_ROOT=$PWD/student
    run -0 lab update first
    says 'New lab: 21-scan'
    cp scan.cu student/labs/21-scan
    lab update second
    LAB_PROGRAM=$programs/lab run -0 "$BATS_ROOT/bin/bats" --tap student/tests/labs/21.bats
    says 'ok 1 21 few: right for a few values'
    has student/labs/21-scan/README.md '| `few` | 3 |'
}
