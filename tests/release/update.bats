#!/usr/bin/env bats
# `lab update` between two miniature handouts, `old` and `new`. The student's copy is `my work`.

bats_require_minimum_version 1.7.0

project=$(cd "$BATS_TEST_DIRNAME/../.." && pwd -P)
program=${LAB_PROGRAM:-$project/build/bin/lab}
first=labs/00-lost-update
second=labs/01-shared-counter

# put PATH TEXT [PATH TEXT...]
put() {
    while (($#)); do
        mkdir -p "$(dirname "$1")"
        echo "$2" >"$1"
        shift 2
    done
}

# put_lab FOLDER STARTER CHECKER
put_lab() {
    put "$1/answer.cu" "$2" "$1/.starter" "$2" "$1/check.c" "$3"
}

# Writes the manifest from its definition, and not with the program's code.
write_manifest() {
    local path byte hash
    printf 'version\t1\n' >"$1/.handout"
    while IFS= read -r path; do
        hash=$((0xcbf29ce484222325))
        for byte in $(od -An -v -tu1 "$1/$path"); do hash=$(((hash ^ byte) * 0x100000001b3)); done
        printf '%016x\t%s\n' "$hash" "$path"
    done < <(find "$1" -type f ! -name .handout -printf '%P\n' | sort) >>"$1/.handout"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    put old/lab "old launcher" old/common/setup/base.sh "old" old/common/gone/gone.c "old" \
        old/README.md "notes" old/docs/page.md "old page"
    put_lab old/$first "old starter" "old checker"
    put_lab old/$second "old starter" "checker"
    put new/common/setup/base.sh "new" new/README.md "notes" new/docs/page.md "new page"
    put_lab new/$first "new starter" "mended checker"
    put_lab new/$second "new starter" "checker"
    put_lab new/labs/02-more "starter" "checker"
    # The real launcher, as far as it goes before it needs the other scripts.
    { sed '/^source/,$d' "$project/lab" | grep -v '^ *#[^!]' && echo 'echo "went on to $*"'; } >new/lab
    chmod +x new/lab
    # Hashing in bash is slow under bats's tracing.
    bash -c "$(declare -f write_manifest); write_manifest old; write_manifest new"
}

setup() {
    unset LAB_ROOT
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR"/{old,new} .
    cp -r old "my work"
    cd "my work" || return
}

lab() {
    "$program" "$@"
}

git() {
    HOME=$BATS_TEST_TMPDIR command git -c user.name=Test -c user.email=test@example.invalid "$@"
}

edit_some() {
    put $first/answer.cu "my answer" $first/mine.cuh "my header" README.md "my notes" \
        docs/page.md "my page"
}

# Succeeds if the workbook is the new handout with the edits of edit_some.
is_updated_with_edits() {
    diff -r -x .lab -x .git -x .handout -x answer.cu -x mine.cuh -x README.md . ../new
    [[ $(cat $first/{answer.cu,mine.cuh} $second/answer.cu labs/02-more/answer.cu | xargs) == \
        "my answer my header new starter starter" ]]
    grep -qx "my page" .lab/backups/update-*/docs/page.md
    grep -qx "old starter" .lab/backups/update-*/$first/answer.cu.old
    [[ -x lab && ! -e .lab/update ]]
}

@test "it brings labs and checkers, keeps each edit, and says what became of it" {
    edit_some
    put .lab/progress $'version\t1\nlab\t00-lost-update\tpass\t77\t10\t2\tyes\t-\nlab\t01-shared-counter\tfail\t79\t0\t1\tno\thang'
    run -0 lab update ../new
    is_updated_with_edits
    [[ $(<README.md) == "my notes" ]]
    [[ $output == *"starter has changed"*"diff .lab/backups/update-1/$first/answer.cu.old"* ]]
    [[ $output == *"You had edited docs/page.md"* && $output == *"New lab: 02-more"* ]]
    [[ $output == *"checker of 00-lost-update has changed"* && $output != *"edited common"* ]]
    [[ $(cut -f 2,4,6 .lab/progress | xargs) == "1 00-lost-update 0 2 01-shared-counter 79 1" ]]
    run -0 lab update ../new
    [[ $output == *"is up to date"* && ! -e .lab/backups/update-2 ]]
}

@test "a workbook with no manifest is updated by the new handout's program, and loses nothing" {
    rm .handout
    edit_some
    LAB_ROOT=$PWD/../new run -0 lab update ../new
    is_updated_with_edits
    [[ $(<.lab/backups/update-1/README.md) == "my notes" && $output == *"look for it there"* ]]
    diff -r ../new "$BATS_FILE_TMPDIR/new"
}

@test "a checkout gives starters and no solutions, and labs that it lacks stay" {
    rm -r ../new/.handout ../new/$second
    put ../new/labs/02-more/answer.cu "solved" ../new/solutions/02-more/answer.cu "solved" \
        ../new/course.yml "solved" ../new/common/._junk.c "solved"
    run -0 lab update ../new
    run -1 grep -r solved .
    diff -r $second ../old/$second
    [[ $(<labs/02-more/answer.cu) == starter ]]
}

@test "an answer that the handout has renamed stays" {
    rm ../new/.handout
    mv ../new/$first/{answer,renamed}.cu
    mv ../new/$second/{answer,renamed}.cu
    edit_some
    run -0 lab update ../new
    [[ $(<$first/answer.cu) == "my answer" && -f $first/renamed.cu && ! -e $second/answer.cu ]]
}

@test "archives are unpacked, whatever they are called" {
    edit_some
    tar -czf "../a:b [1].bin" -C .. new
    run -0 lab update "../a:b [1].bin"
    is_updated_with_edits
    command -v unzip >/dev/null || skip "needs unzip"
    (cd .. && cmake -E tar cf "old (1).zip" --format=zip old)
    run -0 lab update "../old (1).zip"
    [[ $(<$first/check.c) == "old checker" && $(<$first/answer.cu) == "my answer" ]]
}

@test "a bad handout, or something in the way, is named before anything changes" {
    refuses() {
        rm -rf ../before && cp -r . ../before
        run -2 lab update "${@:2}"
        [[ $output == *"$1"* ]]
        diff -r -x .lab . ../before
        [[ ! -e .lab/update && ! -e .lab/backups ]]
    }
    refuses "needs the new handout"
    refuses "cannot update itself" .
    refuses "No such file" ../gone.zip
    refuses "tar failed" ../new/lab
    refuses "holds no workbook" ../new/docs
    mkdir labs/02-more labs/02-more/check.c
    refuses "check.c must be a file" ../new
    rm -r labs/02-more && touch labs/02-more
    refuses "02-more must be a folder" ../new
    echo "cut" >../new/docs/page.md
    refuses "docs/page.md is damaged" ../new
    rm ../new/docs/page.md
    refuses "cannot read its docs/page.md" ../new
    printf 'version\t1\n0123456789abcdef\t../outside\n' >../new/.handout
    refuses "damaged in row 2" ../new
    printf 'version\t2\n' >../new/.handout
    refuses "newer kind" ../new
}

@test "killed at any step, it is completed by the launcher, even after more edits" {
    local shim=${program%/*}/libcut-short.so step resumed=0
    [[ -f $shim ]] || skip "build the target cut-short"
    if nm "$program" | grep -q __asan_init; then skip "a sanitizer must be loaded first"; fi
    ln -s "$shim" "$BATS_TEST_TMPDIR/shim.so"
    edit_some
    cp -r . ../edited
    for ((step = 1; ; step++)); do
        cd .. && rm -rf "my work" && cp -r edited "my work" && cd "my work"
        CUT_AT=$step LD_PRELOAD=../shim.so run lab update ../new
        ((status != 0)) || break
        [[ $status == 137 && $(<$first/answer.cu) == "my answer" ]]
        if [[ -x lab && -e .lab/update ]]; then
            run -2 lab list
            [[ $output == *"cut short"* ]]
            put common/setup/base.sh "late edit"
            run -0 ./lab check 00
            [[ $output == *"went on to check 00" ]]
            grep -qx "late edit" .lab/backups/update-*/common/setup/base.sh
            resumed=$((resumed + 1))
        else
            diff -r -x .lab -x '.*.part' . ../edited
            run -0 lab update ../new
        fi
        is_updated_with_edits
    done
    ((resumed > 15))
}

make_clone() {
    command -v git >/dev/null || skip "needs git"
    cd .. && rm -r "my work" old/.handout new/.handout
    put old/.gitignore /.lab/ new/.gitignore /.lab/
    git -C old init -q && git -C old add -A && git -C old commit -qm first
    git clone -q old "my work"
    mv old/.git new
    git -C new add -A && git -C new commit -qm second
    cd "my work" && git remote set-url origin ../new
}

@test "a clone follows its branch, where git pull would refuse" {
    make_clone
    edit_some
    run ! git pull -q --ff-only
    run -0 lab update
    is_updated_with_edits
    [[ $(git rev-parse HEAD) == $(git -C ../new rev-parse HEAD) && $(<README.md) == "my notes" ]]
    [[ $(git diff --name-only | xargs) == "README.md $first/answer.cu" ]]
    run -0 lab update
    [[ $output == *"is up to date"* ]]
}

@test "a clone's own commits stay, and a git URL serves as the handout" {
    make_clone
    edit_some
    git add -A && git commit -qm mine
    local before
    before=$(git rev-parse HEAD)
    cp -r . ../twin
    run -0 lab update
    is_updated_with_edits
    [[ $(git rev-parse HEAD) == "$before" && $output == *"Nothing is committed"* ]]
    cd ../twin
    run -0 lab update "file://$BATS_TEST_TMPDIR/new"
    is_updated_with_edits
}

@test "answers that were pushed from elsewhere arrive, but replace none made here" {
    make_clone
    put ../new/$first/answer.cu "pushed" ../new/$second/answer.cu "pushed"
    git -C ../new commit -qam answers
    edit_some
    run -0 lab update
    [[ $(<$first/answer.cu) == "my answer" && $(<$second/answer.cu) == pushed ]]
    [[ $(<.lab/backups/update-1/$first/answer.cu.new) == pushed ]]
    [[ $(git rev-parse HEAD) != $(git -C ../new rev-parse HEAD) ]]
    # The pushed answer is now a known version, and still no starter takes its place.
    run -0 lab update ../new
    [[ $(<$second/answer.cu) == pushed ]]
}
