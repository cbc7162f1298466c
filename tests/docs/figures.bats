#!/usr/bin/env bats
# Drawn figures and folds read everywhere: on a git host, in the dark, and on a phone.
# shellcheck disable=SC2016 # The dollars are awk's.

source "$BATS_TEST_DIRNAME/site.bash"

setup() {
    cd "$root" || return
    shopt -s nullglob
}

@test "every figure has a title, dark colours and a background, and is narrow enough for a phone" {
    local figures=(docs/figures/*.svg {labs,solutions}/*/*.svg)
    ((${#figures[@]} > 3))
    for figure in "${figures[@]}"; do
        echo "$figure"
        [[ $(<"$figure") == *'<title>'*'prefers-color-scheme: dark'*'class="paper"'* ]]
        [[ $(<"$figure") =~ viewBox=\"0\ 0\ ([0-9]+) ]]
        ((BASH_REMATCH[1] <= 440))
    done
}

@test "every figure is shown on a page, with a sentence that describes it" {
    for figure in docs/figures/*.svg {labs,solutions}/*/*.svg; do
        echo "$figure"
        grep -qE "^!\[.{40,}\]\(([^)]*/)?${figure##*/}\)$" docs/*.md "${figure%/*}"/*.md
    done
}

@test "a blank line follows each summary, or a git host would show the fold's Markdown raw" {
    run -0 awk 'FNR > 1 && last ~ /<\/summary>$/ && $0 != "" { print FILENAME ":" FNR } { last = $0 }' \
        docs/*.md {labs,solutions}/*/*.md
    [[ -z $output ]]
}
