#!/usr/bin/env bats
# hint, reset, solution, and the answers to a mistyped word.

source "$BATS_TEST_DIRNAME/student.bash"

setup() {
    make_checkout "$BATS_TEST_TMPDIR"
}

@test "hint leads with the finding that the file has now, and gives one more step each time" {
    run -0 lab hint
    [[ $output == "Lab 00"*"finding now: global-race"*"Two threads"*"Hint 1:"* ]]
    [[ $output != *"Hint 2:"* ]]
    : >"$first"
    run -0 lab hint 0
    [[ $output == *"finding now: compile-error"*"Hint 2:"* && $output != *global-race* ]]
    run -0 lab hint 0 --step 1
    [[ $output == *"Hint 1:"* ]]
    for _ in 3 4; do
        run -0 lab hint lost-update
        [[ $output == *"Hint 3:"*"hint 3 of 3"* ]]
    done
    run -2 lab hint 0 --step 4
    [[ $output == *"from 1 to 3"* ]]
    lab reset 00
    LAB_NVCC=/nowhere run -0 lab hint 00
    [[ $output == *"cannot find nvcc"*"Hint 1:"* ]]
}

@test "hint with no lab takes the one checked last" {
    : >labs/02-compaction/compaction.cu
    run -1 lab check 02
    run -0 lab hint
    [[ $output == "Lab 02"* ]]
}

@test "every word of every lab's hints and solution notes is shown" {
    local folder
    words() {
        sed -E '/^ *```|^<!--/d; s/^#+ //; s,</?(details|summary)>,,g; s/^!\[(.*)\]\(.*/Figure: \1/' |
            tr -s ' \n' '\n'
    }
    for folder in labs/[0-9][0-9]-*; do
        diff <(sed -n '/^## Hint 1/,$p' "$folder/hints.md" | sed '/^## If you see/,$d' | words) \
            <(for step in 1 2 3; do lab hint "${folder#labs/}" --step $step | sed 1,2d; done | words)
        [[ -d solutions ]] || continue
        diff <(words <"${folder/labs/solutions}/README.md") \
            <(lab solution "${folder#labs/}" --reveal | sed '1,/^$/d' | words)
    done
}

@test "a terminal shows a figure as its description, and a fold as open" {
    printf '%s\n' '## Hint 1' '' '![Two threads meet.](meet.svg)' '' '<details>' '<summary>Why?</summary>' '' \
        'Because.' '' '</details>' >labs/00-lost-update/hints.md
    run -0 lab hint 00 --step 1
    [[ $output == *$'\n\nFigure: Two threads meet.\n\nWhy?\n\nBecause.' ]]
}

@test "reset restores the starter, and no backup is ever replaced" {
    echo one >"$first"
    run -0 lab reset 00
    [[ $output == *.lab/backups/00-lost-update/lost_update.1.cu* ]]
    cmp "$first" labs/00-lost-update/.starter
    run -0 lab reset 00
    [[ $output == *"the starter already"* ]]
    echo two >"$first"
    lab reset 00
    [[ $(cat .lab/backups/00-lost-update/*) == $'one\ntwo' ]]
}

@test "reset brings back any deleted file under its own name, and leaves a spare copy alone" {
    local source sources=(labs/[0-9][0-9]-*/*.cu)
    rm -rf solutions
    for source in "${sources[@]}"; do
        rm "$source"
        echo mine >"${source%/*}/spare.cu"
        lab reset "${source:5:2}"
        cmp "$source" "${source%/*}/.starter"
        [[ $(<"${source%/*}/spare.cu") == mine ]]
    done
}

@test "reset changes nothing without a backup, a starter or a lab" {
    echo mine >"$first"
    run -2 lab reset
    : >.lab
    run -2 lab reset 00
    [[ $output == *"cannot keep a backup"* ]]
    rm .lab labs/00-lost-update/.starter
    run -2 lab reset 00
    [[ $output == *"cannot read the starter"* && $(<"$first") == mine ]]
}

@test "solution waits for a pass or a request, and its diff holds both files" {
    need_solutions
    run -2 lab solution 00
    [[ $output == *--reveal* && $output != *atomicAdd* ]]
    lab solution 00 --reveal | sed '1,2d; /^$/,$d' >shown
    diff <(sed -n 's/^[ -]//p' shown) "$first"
    diff <(sed -n 's/^[ +]//p' shown) "${first/labs/solutions}"
    grep -q '^ __global__' shown

    solve_first
    run -0 lab solution 00
    [[ $output == *"is the same as"*"Why it is right"* ]]
    lab reset 00
    run -0 lab solution 00
}

@test "a handout has no solution, and is not told to ask for one" {
    rm -rf solutions
    run -2 lab solution 00 --reveal
    [[ $output == *"has no solution"* ]]
    : >"$first"
    for _ in 1 2 3; do run -0 lab hint 00; done
    [[ $output == *"hint 3 of 3"* && $output != *"./lab solution"* ]]
}

@test "a mistyped verb, lab, flag or schedule gets a suggestion" {
    local typed meant words
    while IFS='|' read -r typed meant; do
        read -ra words <<<"$typed"
        run -2 lab "${words[@]}"
        [[ $output == *"Did you mean \`$meant\`?"* ]]
    done <<'ROWS'
chekc 01|check
hints|hint
HELP|help
01|./lab check 01
check histgram|06-histogram
hint counter|01-shared-counter
reset shared_counter|01-shared-counter
watch lab04|04-block-scope
check labs/02-compaction/|02-compaction
check 1 --sed=3|--seed
check 1 -gpu|--gpu
check 1 --optimised|--optimized
check 1 --max-thread 9|--max-threads
check 1 mine.cu|--file mine.cu
solution 1 --revael|--reveal
check 1 --schedule revrse|reverse
ROWS
}

@test "a word that is like nothing gets none" {
    local typed words
    for typed in xyzzy "check 99" "check 1 --frobnicate" "list 1" "$(printf 'x%.0s' {1..500})"; do
        read -ra words <<<"$typed"
        run -2 lab "${words[@]}"
        [[ $output == lab:* && $output != *"Did you mean"* ]]
    done
}

@test "docs/commands.md names every verb, and every flag of the verbs that it describes" {
    local verb flag page=$project/docs/commands.md
    for verb in $(lab help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
        grep -qF "\`./lab $verb" "$page" || { echo "no $verb" && false; }
    done
    for flag in $(for verb in check watch hint solution rubric sass docs update; do lab help $verb; done |
        sed -n 's/^  \(-[a-z-]*\).*/\1/p'); do
        grep -qF -- "\`$flag" "$page" || { echo "no $flag" && false; }
    done
    while read -r flag _ default; do
        grep -F -- "\`$flag N\`" "$page" | grep -qw "${default##* }"
    done < <(lab help check | grep '^  --max')
}

@test "every flag that completion offers is in the verb's help, and is taken" {
    local verb flag help count=0
    for verb in check watch run hint solution sass rubric bench docs init update; do
        help=$(lab help "$verb" | tr '\n' ' ')
        for flag in $(lab --complete "$verb" -); do
            [[ $help == *" $flag "* ]]
            # The last word is always refused, so that nothing runs.
            run -2 lab "$verb" "$flag" 1 --frobnicate
            [[ $output != *"does not take \`$flag\`"* ]]
            count=$((count + 1))
        done
    done
    ((count > 90))
}

@test "a flag belongs to its own verbs, and a switch takes no value" {
    run -2 lab watch --file x.cu
    [[ $output == *"watch does not take \`--file\`"* ]]
    run -2 lab run x.cu --gpu
    [[ $output == *"run does not take \`--gpu\`"* ]]
    run -2 lab check 00 --gpu=no
    [[ $output == *"check does not take \`--gpu=no\`"* ]]
    run -2 lab check 00 --seed
    [[ $output == *"--seed needs a value"* ]]
}

@test "completion knows values, paths, numbers and what follows two dashes" {
    [[ $(lab --complete run --default-stream p) == per-thread ]]
    [[ $(lab --complete check --schedule = o) == overtake ]]
    [[ $(lab --complete check --schedule = | head -n 1) == serial ]]
    [[ $(lab --complete bench --from '') == / && $(lab --complete run x.cu -- -) == / ]]
    [[ -z $(lab --complete check --seed '') && -z $(lab --complete xyzzy '') ]]
    [[ $(lab --complete grade x --ro) == --roster && $(lab --complete handout --l) == --labs ]]
    [[ $(lab --complete grade x --gradebook '') == / && $(lab --complete package --a) == --assignment ]]
    [[ $(lab --complete package '') == gradescope && $(lab --complete help wa) == watch ]]
}
