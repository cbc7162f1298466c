#!/usr/bin/env bats
# Games and stories whose right reading is known, from sample_page.c.

source "$BATS_TEST_DIRNAME/browser.bash"

setup() {
    need_browser
    cd "$BATS_TEST_TMPDIR" || return 1
    seq -f 'line(%g);' 20 >kernel.cu
}

# sample KIND...: writes KIND.html.
sample() {
    local kind
    for kind; do "${program%/*}/sample-page" "$kind" kernel.cu >"$kind.html"; done
}

@test "a hint prefers no stale value and no switch, and says when to undo" {
    sample choice
    run -0 browse 1200 'choice.html?probe=keys&keys=hahahuurA' 'choice.html?probe=win'
    has_line "1h=;Hint: let B step. A win is 4 steps away."
    has_line "3h=a;Hint: let B step. A win is 2 steps away."
    [[ $output == *"4a=aa;A loads cell and gets 1.|The kernel survived."* ]]
    [[ $output == *"5h=aa;No win from here: undo 1 step.|"* ]]
    has_line "6u=a;Back to just after step 1."
    has_line "6u.lines=line 2|line 3;2|3"
    has_line "7u=;Pick a thread to take the first step."
    [[ $output == *"8r.moves=A load cell sees 1|A load cell sees 0 stale Nothing makes this thread see the write of 1 to cell yet"* ]]
    has_line "9A=A;A loads cell and gets the stale value 0.|You broke it! cell That took 1 step, 0 switches and 1 stale value. The simplest win takes 4 steps and 0 switches."
    has_line "keys=bbbb;fits;You broke it! cell That took 4 steps and 0 switches, and no win is simpler."
    has_line "clicks=bbbb;fits;You broke it! cell That took 4 steps and 0 switches, and no win is simpler."
}

@test "spins and barriers hold a thread back, and the focus is never dropped" {
    sample choice
    run -0 browse 1200 'choice.html?probe=keys&keys=babaarabb' 'choice.html?probe=focus'
    [[ $output == *"1b.moves=A Waiting: load cell sees 1 It only goes round its loop"* ]]
    has_line "2a=b;A loads cell and gets 1. It goes round its loop, and nothing changes."
    has_line "5a=bbaa;A loads cell and gets 1. It is back where its loop began."
    has_line "3b.lines=line 5|line 6;5|6"
    has_line "5a.lines=line 5|line 6;5|6"
    [[ $output == *"8b.moves=A load cell sees 1|B Held back It waits at a barrier"* ]]
    has_line "9b=ab;B loads cell and gets 1."
    has_line "focus=A Stopped here;1"
}

@test "show me goes back as far as it must, plays to the win, and can be stopped" {
    sample choice
    run -0 browse 1200 'choice.html?probe=show&keys=aa' 'choice.html?probe=stop'
    has_line "showing=Stop;Going back 1 step. Watch: a win in 2 steps."
    has_line "shown=Show me;aba;You broke it!"
    has_line "stopped=Show me;b"
}

@test "with no win the page counts the orders, and claims no more than it knows" {
    sample right unjudged raced
    run -0 browse 340 {right,unjudged}.html'?probe=keys&keys=' 'raced.html?probe=win'
    # Three threads of 14 steps: 15^3 states, and 42! / 14!^3 orders.
    [[ $output == *"aim=No order wins. These threads have 3,375 states and 2,120,572,665,910,728,000 complete orders."* ]]
    [[ $output == *"aim=No win is known. These threads have 3,375 states"*"1 ending could not be judged."* ]]
    [[ $output == *"keys="*";fits;You caused a race! cell That took 42 steps and 2 switches, and no win"* ]]
}

@test "a game too large for 1 MB loses its last states, and says so" {
    sample huge
    (($(wc -c <huge.html) > 990000 && $(wc -c <huge.html) <= 1000000))
    run -0 browse 340 'huge.html?probe=keys&keys=cccccccccccccc'
    [[ $output == *"aim=No win is known. This page holds "*" and there are more."* ]]
    has_line "1c=c;C stores 1 in cell, over 0. Then other threads change cell."
    [[ $output == *"14c=c"*";The page has no room for what follows that step."* ]]
}

@test "names in a game stay text" {
    local attack='</script><img src=x onerror=injected=1>{{script}}\"x'
    local name='<img src=x onerror=injected=1>.cu'
    cp kernel.cu "$name"
    "${program%/*}/sample-page" raced "$name" "$attack" >names.html
    run -0 browse 340 'names.html?probe=keys&keys=a' 'names.html?probe=win' 'names.html?probe=text'
    has_line "1a.values=$attack 0 → 1|$attack 0|$attack 0;$attack 0 → 1"
    has_line "1a.lines=line 2|line 1|line 1;2|1|1"
    [[ $output == *"clicks="*";fits;You caused a race! $attack That"* ]]
    has_line "injected=0,undefined"
}

@test "the address shows the game alone, or leaves it out" {
    sample choice
    run -0 browse 1200 'choice.html?probe=parts'{,'#embed','#game','#embed&game'}
    has_line "parts=header findings game"
    has_line "parts=findings"
    has_line "parts=header game"
    has_line "parts=game"
}

@test "a story has a lane for each thread that acts, on a desk and on a phone" {
    sample story
    local width
    for width in 1400 340; do
        run -0 browse "$width" 'story.html?probe=story'
        has_line "lanes=thread 0 of block 0|thread 0 of block 1|thread 7 of block 2|the host|memory"
        has_line "columns=302110"
        [[ $output == *"narration=The host: cudaEventRecord(start).|"*"|Thread 7 of block 2: __activemask() gives 0x00000001.|"* ]]
        [[ $output == *"|Thread 0 of block 0 waits: it keeps finding 1 in locks[0]. It waits for itself."* ]]
        [[ $output == *"loads locks[0] and gets the stale value 0. Nothing makes this thread see"* ]]
        has_line "cells=locks[0]|accounts[12].balance|locks[0]|locks[0];1;"
        has_line "rest=0;thread 9 waits;fits"
    done
}
