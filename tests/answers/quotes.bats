#!/usr/bin/env bats
# Source code and grader output that the Markdown files quote cannot drift from the real thing.

source "$BATS_TEST_DIRNAME/answers.bash"
source "$BATS_TEST_DIRNAME/quotes.bash"
source "$BATS_TEST_DIRNAME/../share.bash"

# Works in a copy of the checkout whose starters are untouched, whatever the student has done.
enter_fresh_copy() {
    local number entry
    mkdir "$BATS_TEST_TMPDIR/workbook"
    cd "$BATS_TEST_TMPDIR/workbook" || return
    for entry in "$root"/{labs,solutions,common,tests,docs,.ci,.github,.devcontainer}; do
        if [[ -d $entry ]]; then cp -R "$entry" .; fi
    done
    find "$root" -maxdepth 1 -type f -exec cp {} . \;
    for number in $(ONLY_LABS='' lab_numbers); do
        copy_starter "$number" "labs/$(basename "$(lab_folder "$number")")" >/dev/null
    done
}

# Prints the rows of extract_quotes for kind $1.
all_quotes() {
    local files
    mapfile -t files < <(find . -name '*.md' | sort |
        grep -E "${ONLY_LABS:+/(${ONLY_LABS// /|})-}")
    extract_quotes "$1" "$BATS_TEST_TMPDIR/quotes" "${files[@]}"
}

@test "a quote must be contiguous, whole and in order" {
    cd "$BATS_TEST_TMPDIR"
    printf '%s\n' one two three four >source
    quotes() {
        printf '%s\n' "$@" >quote
        is_excerpt quote source
    }
    quotes two three
    quotes one ... two ... four
    for wrong in "one three" "three ... two" "tw" "wo" "two ... two" "..."; do
        read -ra words <<<"$wrong"
        run quotes "${words[@]}"
        ((status == 1))
    done
}

@test "a marker takes the block directly after it, and none inside a block" {
    cd "$BATS_TEST_TMPDIR"
    printf '%s\n' '````' '<!-- from: a -->' '```' '````' '  <!-- from: b -->' '  ```c' '   x' '  ```' \
        '<!-- from: c -->' '' '```' y '```' >notes.md
    [[ $(extract_quotes from found notes.md) == $'found/1\tnotes.md:5\tb\nfound/2\tnotes.md:9\tc' ]]
    [[ $(<found/1) == " x" && ! -s found/2 ]]
}

@test "quoted source code stands in its file" {
    enter_fresh_copy
    rows=$(all_quotes from)
    [[ -n $rows ]]
    while IFS=$'\t' read -r quote place file; do
        if [[ ! -d solutions && $file =~ ^(solutions|tests/answers)/ ]]; then continue; fi
        missing=$(is_excerpt "$quote" "$file") || complain "$place: $file lacks:"$'\n'"$missing"
    done <<<"$rows"
    no_complaints
}

@test "quoted output is what the command prints" {
    # The launcher would point the program at the real checkout, so it only builds it here.
    lab --version
    local program=${LAB_PROGRAM:-$root/build/bin/lab}
    enter_fresh_copy
    mapfile -t quoted < <(all_quotes output)
    rows=$(share_of "${quoted[@]}")
    [[ -n $rows ]]
    while IFS=$'\t' read -r quote place command; do
        read -ra words <<<"$command"
        if [[ ${words[0]} != ./lab ]]; then
            complain "$place: only the output of ./lab can be quoted"
            continue
        fi
        if [[ ! -d solutions && $command =~ solution|tests/answers ]]; then continue; fi
        printed=$BATS_TEST_TMPDIR/printed-$(cksum <<<"$command" | tr ' ' -)
        [[ -e $printed ]] ||
            LAB_ROOT=$PWD NO_COLOR=1 "$program" "${words[@]:1}" </dev/null >"$printed" 2>&1 || true
        missing=$(is_excerpt "$quote" "$printed") ||
            complain "$place: $command does not print:"$'\n'"$missing"$'\nbut:\n'"$(<"$printed")"
    done <<<"$rows"
    no_complaints
}
