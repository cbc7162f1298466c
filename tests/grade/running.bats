#!/usr/bin/env bats
# What becomes a mark and what a review; resuming, regrading and shards.

source "$BATS_TEST_DIRNAME/grade.bash"

setup_file() {
    grade_the_usual_answers
}

setup() {
    begin_test
    put "$right" class/ada/lost_update.cu
    put "$partial" class/bo/lost_update.cu
    put "$wrong" class/cy/lost_update.cu
}

@test "code that is right only under -G scores nothing" {
    mkdir -p debug/ada
    sed 's/^ *atomicAdd.*/#ifdef __CUDACC_DEBUG__\n&\n#endif/' "$right" >debug/ada/lost_update.cu
    grade debug
    rows_are ada,0,0,10,,
}

@test "an unsupported instruction is for review, and a compile error is a zero that says why" {
    sed -i 's/^ *atomicAdd.*/&\nasm volatile("pmevent 1;");/' class/ada/lost_update.cu
    echo '#error <b>unfinished</b>' >>class/bo/lost_update.cu
    grade class
    rows_are ada,review,review,10,, bo,0,0,10,, cy,0,0,10,,
    has out/problems.txt pmevent
    has out/feedback/bo.html '&lt;b&gt;unfinished'
    has out/index.html compile-error
    grade class
    says '0 to grade'
}

@test "an answer's own header comes along, and changing it regrades" {
    mkdir -p own/ada
    { echo '#include "add.cuh"' && sed 's/atomicAdd/ADD/' "$right"; } >own/ada/lost_update.cu
    echo '#define ADD atomicAdd' >own/ada/add.cuh
    grade own
    rows_are ada,10,10,10,,
    echo '#error changed' >own/ada/add.cuh
    grade own
    rows_are ada,0,0,10,,
}

@test "a broken compiler is for review, and is tried again" {
    rm -r class/{bo,cy} out
    meddle_with_nvcc 'echo "cicc: cannot execute"; exit 1'
    grade class --allow-read "$toolkit"
    rows_are ada,review,review,10,,
    has out/feedback/ada.txt 'cannot execute'
    sed -i 's/exit 1/true/' toolkit/bin/nvcc
    grade class --allow-read "$toolkit"
    rows_are ada,10,10,10,,
}

@test "running out of time is for review, never a zero" {
    rm -r class/{bo,cy} out
    meddle_with_nvcc 'sleep 600'
    echo 'time-limit: 1' >course.yml
    grade class --allow-read "$toolkit"
    rows_are ada,review,review,10,,
    has out/problems.txt 'stopped at the time limit'
    put "$wrong" class/bo/lost_update.cu
    echo 'time-limit: 600' >course.yml
    grade class --allow-read "$toolkit" --jobs 1 --time-budget 2
    rows_are {ada,bo},review,review,10,,
    has out/problems.txt 'ran out before its turn'
}

@test "only what changed is graded again" {
    grade class
    says '0 to grade, 3 graded before'
    echo '// A second try.' | cat - "$right" >class/cy/lost_update.cu
    put "$right" class/di/lost_update.cu
    grade class
    says '1 to grade, 2 graded before'
    rows_are ada,10,10,10,, bo,3,3,10,, cy,10,10,10,, di,10,10,10,,
}

@test "a changed rubric regrades, and it is the bats tests that decide" {
    mkdir -p book/tests
    cp -R "$root/labs" book
    cp -R "$root/tests/labs" book/tests
    sed -i 's/rubric_item parallel/false/' book/tests/labs/00.bats
    rm -r class/{bo,cy}
    LAB_ROOT=$PWD/book grade class
    says '1 to grade'
    rows_are ada,review,review,10,,
}

@test "after a kill it goes on, with nothing lost, repeated or left behind" {
    rm -r out
    mkdir temporary
    export TMPDIR=$PWD/temporary
    "$programs/lab-grade" grade class --out out --course course.yml --jobs 1 3>&- &
    local grader=$!
    until compgen -G 'out/state/*.json' >/dev/null; do
        kill -0 "$grader"
        sleep 0.1
    done
    kill -STOP "$grader"
    run -2 lab_grade grade class --out out --course course.yml
    kill -KILL "$grader"
    wait "$grader" || true
    says 'is writing to out'
    stored=(out/state/*.json)
    grade class
    says "$((3 - ${#stored[@]})) to grade, ${#stored[@]} graded before"
    rows_are ada,10,10,10,, bo,3,3,10,, cy,0,0,10,,
    [[ -z $(ls temporary) ]]
}

@test "a damaged outcome is graded again, and a newer one is refused" {
    stored=(out/state/*.json)
    truncate -s 40 "${stored[0]}"
    grade class
    says '1 to grade'
    sed -i 's/"version": 1/"version": 2/' "${stored[0]}"
    refuses 'is version 2' class
}

@test "shards split the work, and the merge names one that is missing or stale" {
    refuses 'no shard has finished' class --merge
    grade class --shard 1/3
    says '0 to grade, 1 graded before'
    grade class --shard 3/3
    refuses 'missing shard 2/3.' class --merge
    grade class --shard 2/3
    [[ ! -e out/grades.csv ]]
    grade class --merge
    rows_are ada,10,10,10,, bo,3,3,10,, cy,0,0,10,,
    echo '// Changed.' >>class/cy/lost_update.cu
    refuses 'graded with other submissions' class --merge
}

@test "the Slurm script submits an array and a merge that follows it" {
    mkdir -p book/common/grade/deploy bin
    cp "$root/common/grade/deploy/slurm.sh" book/common/grade/deploy
    ln -s "$programs/lab-grade" book/lab
    cp "$BATS_TEST_DIRNAME/mocks/sbatch" bin
    PATH=$PWD/bin:$PATH book/common/grade/deploy/slurm.sh 2 class --out out --course course.yml
    rows_are ada,10,10,10,, bo,3,3,10,, cy,0,0,10,,
    has sbatch.log '--dependency afterany:7 '
}

@test "mistakes on the command line are named" {
    refuses 'from 1 to 4' class --shard 0/4
    refuses 'takes I/N' class --shard 4
    refuses 'not both' class --shard 1/2 --merge
    refuses 'unknown option --fast' class --fast
    refuses '--jobs needs a value' class --jobs
    refuses "there is no lab '77'" class --labs 00,77
    run -2 lab_grade grade class
    mkdir mine
    echo 'by hand' >mine/grades.csv
    refuses 'did not write' class --out mine
    [[ $(<mine/grades.csv) == 'by hand' ]]
}
