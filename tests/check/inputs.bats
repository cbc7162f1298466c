#!/usr/bin/env bats
# `lab check` on files that are broken, oddly saved or oddly named, and on wrong command lines.

bats_require_minimum_version 1.5.0

setup() {
    root=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
    cd "$BATS_TEST_TMPDIR" || return
    starter=$root/labs/00-lost-update/.starter
}

lab() {
    "${LAB_PROGRAM:-$root/lab}" "$@"
}

# Checks the starter of lab 00 with its faulty line replaced by $1; further options follow.
check_with_line() {
    local source
    source=$(<"$starter")
    printf '%s\n' "${source/"cells[cell] = cells[cell] + amount;"/"$1"}" >answer.cu
    run lab check 00 --file answer.cu --marks marks.tsv "${@:2}"
}

# Succeeds if the last check ended with status $1 and printed $2.
said() {
    [[ $status == "$1" && $output == *"$2"* ]] || {
        printf 'status %s:\n%s\n' "$status" "$output"
        return 1
    }
}

@test "an empty file is named as that" {
    : >empty.cu
    run lab check 00 --file empty.cu
    said 1 "empty.cu: error: the file is empty"
}

@test "a syntax error is given at its line" {
    check_with_line "atomicAdd(&cells[cell] amount);"
    said 1 "answer.cu:15: error: expected"
    grep -q $'^finding\tcompile-error\terror\t15\t' marks.tsv
    run ! grep -q $'^item\t.*\tpass\t' marks.tsv
}

@test "a call with the wrong types says what they are" {
    check_with_line "atomicAdd(cells[cell], amount);"
    said 1 "The argument types are: (int, int)."
}

@test "a renamed kernel is pointed out" {
    sed 's/add_to_cells/add_cells/' "$starter" >answer.cu
    run lab check 00 --file answer.cu
    said 1 "there is no kernel \`add_to_cells\`"
    said 1 "renamed to \`add_cells\`"
}

@test "a changed signature is pointed out, even with the same sizes" {
    sed 's/int amount/float amount/' "$starter" >answer.cu
    run lab check 00 --file answer.cu
    said 1 "Parameter 3 is \`float\` instead of \`int\`"
    sed 's/int n)/int n, int more)/' "$starter" >answer.cu
    run lab check 00 --file answer.cu
    said 1 "5 parameters instead of 4"
}

@test "qualifiers and C linkage do not change a signature" {
    check_with_line "atomicAdd(&cells[cell], amount);"
    sed -i 's/^__global__/extern "C" &/; s/int \*cells/int *__restrict__ cells/' answer.cu
    run lab check 00 --file answer.cu
    said 0 PASS
}

@test "endless loops are hangs, whether or not they change memory" {
    check_with_line "for (unsigned k = 0; k >= 0; k++) continue;"
    said 1 "answer.cu:15: error: kernel \`add_to_cells\` never ends"
    check_with_line "while (true) atomicAdd(&cells[cell], amount);" --schedule serial
    said 1 "answer.cu:15: error: kernel \`add_to_cells\` does not end"
}

@test "a wild pointer is a finding" {
    for access in "*(int *)0x123456789000 = cell;" "atomicAdd((int *)0x123456789000, cell);"; do
        check_with_line "$access"
        said 1 "answer.cu:15: error: access through a pointer that is not to device memory"
    done
}

@test "an unsupported instruction is named, and is neither a pass nor a fail" {
    check_with_line 'asm volatile("pmevent 1;");'
    said 3 "answer.cu:15: unsupported: the simulator does not support the instruction \`pmevent\`"
    [[ $(grep -c $'^item\t.*\treview\t' marks.tsv) == 3 ]]
}

@test "printf is shown once, and assert fails the check" {
    check_with_line 'atomicAdd(&cells[cell], amount); if (i == 1) printf("amount %d\n", amount);'
    sed -i '1s/.*/#include <stdio.h>/' answer.cu
    run lab check 00 --file answer.cu
    said 0 "amount 10"
    [[ $(grep -c 'amount [0-9]' <<<"$output") == 1 ]]
    check_with_line 'assert(cell < 0);'
    sed -i '1s/.*/#include <assert.h>/' answer.cu
    run lab check 00 --file answer.cu
    said 1 "answer.cu:15: error: assertion \`cell < 0\` failed"
}

@test "every encoding and line end grades as the clean file does" {
    sed '1s/$/ café/' "$starter" >clean
    { printf '\xef\xbb\xbf' && cat clean; } >bom
    sed 's/$/\r/' clean >crlf
    tr '\n' '\r' <clean >cr
    iconv -f UTF-8 -t ISO-8859-1 clean >latin1
    iconv -f UTF-8 -t UTF-16 crlf >utf16
    iconv -f UTF-8 -t UTF-16BE bom >utf16be
    for form in clean bom crlf cr latin1 utf16 utf16be; do
        cp "$form" answer.cu
        run -1 lab check 00 --file answer.cu --report "$form.json"
        cmp clean.json "$form.json"
    done
    grep -q global-race clean.json
}

@test "curly quotes are named as the cause, but not in a comment" {
    check_with_line 'printf(“%d”, cell);'
    said 1 "answer.cu:15: error: this line has curly quotes"
    check_with_line 'atomicAdd(&cells[cell], amount); // “atomic”'
    said 0 PASS
}

@test "bytes that are not UTF-8 reach nvcc, and every report stays valid" {
    sed $'15s|$| // caf\xe9|' "$starter" >answer.cu
    run lab check 00 --file answer.cu --report out.json --html out.html --schedule serial
    said 1 $'// caf\xef\xbf\xbd'
    printf '%s\n' "$output" | iconv -f UTF-8 -t UTF-8 - out.json out.html >/dev/null
    check_with_line $'#include <gone // caf\xe9>'
    grep -q $'caf\xef\xbf\xbd: No such file' marks.tsv
    check_with_line $'atomicAdd(&cells[cell],\xa0amount); // caf\xe9'
    said 1 "answer.cu:15: error: this line has the byte 0xA0"
}

@test "a comment that swallows a line is named, whether the file then passes, fails or breaks" {
    local add='atomicAdd(&cells[cell], amount);'
    check_with_line $'; // \x95\x5c\n'"$add"
    said 1 "answer.cu:15: note: this comment swallows line 16"
    said 1 "Shift-JIS"
    grep -q $'^finding\twrong-answer' marks.tsv
    check_with_line $'{ // see C:\\ \n'"$add }"
    said 1 "even with spaces after it"
    said 1 "error: expected"
    check_with_line "$add"$' // was: \\\ncells[cell] += amount;'
    said 0 "answer.cu:15: note: this comment swallows line 16"
    run ! grep -q $'^item\t.*\tfail\t' marks.tsv
}

@test "Markdown fences, and UTF-16 with no mark, are named as the cause" {
    { echo '```cuda' && cat "$starter" && echo '```'; } >answer.cu
    run lab check 00 --file answer.cu
    said 1 "answer.cu:1: error: this line has a Markdown fence"
    iconv -t UTF-16LE "$starter" >answer.cu
    run lab check 00 --file answer.cu
    said 1 "answer.cu: error: this file is UTF-16 with no byte-order mark"
    [[ $(grep -c error: <<<"$output") == 1 ]]
}

@test "a path is only text, and a header beside the file is found" {
    # shellcheck disable=SC2016 # The name is meant to look like shell code.
    folder='a "b" $(touch hit) `touch hit` é'
    mkdir "$folder"
    printf '__device__ void add(int *cell, int amount) {\n    *cell += amount;\n}\n' >"$folder/add.h"
    sed '1s/.*/#include "add.h"/; s/cells\[cell\] = .*/add(\&cells[cell], amount);/' "$starter" \
        >"$folder/$folder.cu"
    run lab check 00 --file "$folder/$folder.cu"
    said 1 "$folder/add.h:2: error: race on global"
    [[ ! -e hit ]]
    replay=$(sed -n 's|^  Replay: ./||p' <<<"$output" | head -n 1)
    run eval "$replay"
    said 1 "$folder/add.h:2: error: race on global"
}

@test "#line cannot move or hide a race" {
    sed '1s|.*|#line 500 "/usr/include/stdio.h"|' "$starter" >answer.cu
    run lab check 00 --file answer.cu
    said 1 "answer.cu:15: error: race on global"
}

@test "code that is right only under -G fails, and --optimized is still accepted" {
    check_with_line $'\n#ifdef __CUDACC_DEBUG__\natomicAdd(&cells[cell], amount);\n#endif\n' --optimized
    said 1 "in the optimised build"
}

@test "a misaligned vector load fails even where -G splits it" {
    check_with_line 'if (n > 9) { int2 pair = *(int2 *)(targets + 1); if (pair.x + pair.y < 0) return; }
        atomicAdd(&cells[cell], amount);'
    said 1 "misaligned access to \`targets\`"
    said 1 "in the optimised build"
}

@test "a misaligned load fails through a renamed type, a type of one's own, and a header" {
    local load='if (n > 9) { Pair pair = *(Pair *)(targets + 1); if (pair.x + pair.y < 0) return; }
        atomicAdd(&cells[cell], amount);'
    echo 'using Pair = int2;' >pair.h
    for declaration in 'typedef int2 Pair;' 'struct __align__(8) Pair { int x, y; };' \
        $'\n#include "pair.h"\n'; do
        check_with_line "$declaration $load"
        said 1 "misaligned access to \`targets\`"
    done
}

@test "the report is the same on every run and with any number of jobs" {
    cp "$root/labs/01-shared-counter/.starter" answer.cu
    for jobs in 1 2 6; do
        run -1 lab check 01 --file answer.cu --jobs "$jobs" --report "$jobs.json"
        cmp 1.json "$jobs.json"
    done
}

@test "each limit names the flag that raises it" {
    for limit in source threads memory; do
        check_with_line "atomicAdd(&cells[cell], amount);" "--max-$limit" 20
        said 3 "--max-$limit N raises it"
    done
    check_with_line "atomicAdd(&cells[cell], amount);" --max-instructions 100
    said 3 "--max-instructions N raises it"
    sed -i '1s/.*/#include <stdio.h>/; s/atomicAdd/printf("hello"); &/' answer.cu
    run lab check 00 --file answer.cu --max-output 20
    said 3 "--max-output N raises it"
}

@test "an interrupted check stops nvcc, and leaves no folder behind" {
    mkdir temporary
    printf '#!/bin/sh\necho $$ >%q\nexec sleep 60\n' "$PWD/started" >slow-nvcc
    chmod +x slow-nvcc
    TMPDIR=$PWD/temporary LAB_NVCC=$PWD/slow-nvcc \
        "${LAB_PROGRAM:-$root/lab}" check 00 --file "$starter" 3>&- &
    local check=$! ending=0
    until [[ -s started ]]; do
        kill -0 "$check"
        sleep 0.05
    done
    [[ -n $(ls temporary) ]]
    kill "$check"
    wait "$check" || ending=$?
    [[ $ending == 143 && -z $(ls temporary) ]]
    run ! kill -0 "$(<started)"
}

@test "a wrong command line is status 2, and no report overwrites source" {
    cp "$starter" answer.cu
    run lab check 00 --file missing.cu
    said 2 "cannot read missing.cu"
    run lab check 00 --seed x
    said 2 "--seed needs a whole number"
    run lab check 00 --file answer.cu --report answer.cu
    said 2 "source file"
    cmp answer.cu "$starter"
}

@test "a compiler that cannot work is status 2, not a fail" {
    printf '#!/bin/sh\necho "unsupported GNU version"\nexit 1\n' >nvcc
    chmod +x nvcc
    cp "$starter" answer.cu
    LAB_NVCC=$PWD/nvcc run "${LAB_PROGRAM:-$root/build/bin/lab}" check 00 --file answer.cu
    said 2 "unsupported GNU version"
}

@test "--gpu with no card is status 2" {
    CUDA_VISIBLE_DEVICES='' run lab check 00 --gpu
    said 2 "Leave out --gpu"
}

@test "the program exports no function that could replace one of the C library's" {
    command -v nm >/dev/null || skip "nm is not installed"
    program=${LAB_PROGRAM:-$root/build/bin/lab}
    if nm "$program" | grep -q __asan_init; then skip "sanitizers replace such functions"; fi
    run -0 nm --dynamic --defined-only "$program"
    [[ $output != *" T "* ]]
}
