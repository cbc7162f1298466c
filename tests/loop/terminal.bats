#!/usr/bin/env bats
# watch, the progress line and completion: in a pipe, and on a real terminal.
# shellcheck disable=SC2016 # Small scripts are written out, to expand their own variables.

source "$BATS_TEST_DIRNAME/student.bash"

setup() {
    make_checkout "$BATS_TEST_TMPDIR"
    mkdir tmp
    # An nvcc that waits while there is a file called `hold`.
    cat >nvcc <<'SCRIPT'
#!/bin/sh
: >"$LAB_ROOT/compiling"
while [ -e "$LAB_ROOT/hold" ]; do sleep 0.1; done
exec "$REAL_NVCC" "$@"
SCRIPT
    chmod +x nvcc
    export REAL_NVCC=${LAB_NVCC:-nvcc} LAB_NVCC=$PWD/nvcc
}

teardown() {
    rm -f hold
    if [[ -n ${watcher:-} ]]; then kill "$watcher" 2>/dev/null || true; fi
    if [[ -S ../socket ]]; then terminal kill-server || true; fi
}

terminal() {
    tmux -S ../socket -f /dev/null "$@"
}

open_terminal() {
    command -v tmux >/dev/null || skip "needs tmux"
    printf '#!/bin/sh\nexec "$LAB_PROGRAM" "$@"\n' >lab
    chmod +x lab
    env -u NO_COLOR -u LAB_QUIET PS1='ready$ ' HISTFILE= \
        tmux -S ../socket -f /dev/null new-session -d -x 100 -y 70 'bash --norc' 3>&-
}

# shows PATTERN: whether the screen matches a glob, which may span lines.
shows() {
    [[ $(terminal capture-pane -p) == *$1* ]]
}

logged() {
    [[ $(<log) == *$1* ]]
}

start_watch() {
    : >log
    TMPDIR=$PWD/tmp "$program" watch "$@" </dev/null &>log 3>&- &
    watcher=$!
}

@test "watch rechecks a save that keeps its date, moves on, and follows to another lab" {
    need_solutions
    start_watch
    eventually logged "FAIL 00-*Watching $first"
    cp "${first/labs/solutions}" draft
    touch -r "$first" draft
    mv draft "$first"
    eventually logged "PASS 00-*Next is lab 01*Watching labs/01-"
    : >labs/04-block-scope/block_scope.cu
    eventually logged "FAIL 04-*Watching labs/04-"
    rm labs/04-block-scope/block_scope.cu
    eventually logged "cannot read labs/04-*Watching labs/04-"
    [[ $(grep -c '^FAIL 00-' log) == 1 ]]
    run -1 grep $'[\033\r]' log
}

@test "a newer save cuts a check short, and nothing is left behind" {
    touch hold
    start_watch 00
    eventually test -e compiling
    : >"$first"
    eventually logged "the file is empty*Watching"
    kill "$watcher"
    wait "$watcher" || [[ $? == 143 ]]
    [[ -z $(ls -A tmp) ]]
    run -1 grep "race on" log
}

@test "watch obeys its keys, and gives the terminal back after q and Ctrl-C" {
    : >"$first"
    : >labs/01-shared-counter/shared_counter.cu
    open_terminal
    terminal send-keys 'stty -g >before; ./lab watch; echo status $?; stty -g >after' Enter
    eventually shows "FAIL 00-*q: quit"
    terminal send-keys h
    eventually shows "Hint 1:*q: quit"
    terminal send-keys l
    eventually shows "02-compaction*not started*q: quit"
    terminal send-keys n
    eventually shows "FAIL 01-*q: quit"
    run ! shows "Hint 1:"
    terminal send-keys q
    eventually shows "status 0"
    eventually test -s after
    cmp before after

    # An interactive shell would mend the terminal itself.
    terminal send-keys "clear; sh -c 'trap : INT; ./lab watch; echo status \$?; stty -g >last'" Enter
    eventually shows "FAIL 00-*q: quit"
    terminal send-keys C-c
    eventually shows "status 130"
    eventually test -s last
    cmp before last
}

@test "long work shows on a terminal and is erased, with colour unless NO_COLOR is set" {
    touch hold
    open_terminal
    terminal send-keys './lab check 00' Enter
    eventually shows "00-lost-update: compiling (? s)"
    rm hold
    eventually shows "FAIL 00-"
    run ! shows compiling
    [[ $(terminal capture-pane -p -e) == *$'\033['*31m* ]]
    : >"$first"
    terminal send-keys 'clear; NO_COLOR=1 ./lab check 00' Enter
    eventually shows "is empty*FAIL 00-"
    [[ $(terminal capture-pane -p -e) != *$'\033'* ]]
}

@test "long work shows nothing when the output goes to a pipe" {
    touch hold
    open_terminal
    terminal pipe-pane 'cat >"$LAB_ROOT/log"'
    terminal send-keys './lab check 00 | cat' Enter
    eventually test -e compiling
    sleep 0.6 # Longer than the line takes to appear.
    rm hold
    eventually logged "FAIL 00-"
    run -1 grep compiling log
}

@test "Tab completes verbs, labs, flags, schedules and files" {
    open_terminal
    terminal send-keys "source '$project/common/cli/completion.bash'" Enter
    terminal send-keys './lab ch' Tab 06 Tab --sch Tab rev Tab --fi Tab labs/00 Tab lost_ Tab
    eventually shows "./lab check 06-histogram --schedule reverse --file $first"
    terminal send-keys C-u './lab sol' Tab shar Tab -- Tab
    eventually shows "./lab solution shared-counter --reveal"
    terminal send-keys C-u './lab watch --schedule=ov' Tab --max-th Tab
    eventually shows "./lab watch --schedule=overtake --max-threads"
}
