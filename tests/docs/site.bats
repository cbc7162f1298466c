#!/usr/bin/env bats
# The real site, built once.

source "$BATS_TEST_DIRNAME/site.bash"

setup_file() {
    needs_doxygen
    export out="$BATS_FILE_TMPDIR/the site"
    export html=$out/html built=0
    LAB_ROOT=$root lab docs --solutions --out "$out" >"$BATS_FILE_TMPDIR/log" 2>&1 || built=$?
}

# Prints the page $1 as it stands once its scripts have run.
in_browser() {
    chromium --headless --no-sandbox --disable-gpu --user-data-dir="$BATS_TEST_TMPDIR/profile" \
        --virtual-time-budget=5000 --dump-dom "file://$html/$1" 2>/dev/null
}

@test "the site builds with no warning" {
    cat "$BATS_FILE_TMPDIR/log"
    ((built == 0))
    run -1 grep -iE 'warning|error' "$BATS_FILE_TMPDIR/log"
}

@test "every link leads to a page, and to an anchor in it" {
    run -0 broken_links "$html"
    echo "$output"
    [[ -z $output ]]
}

@test "no page shows raw Markdown or Doxygen commands" {
    for page in "$out"/pages/*.md; do
        page=$html/$(basename "$page" .md).html
        sed -E '/<div class="line">/d; s/<(code|pre)[^>]*>[^<]*//g' "$page" >"$BATS_TEST_TMPDIR/prose"
        run -1 grep -E 'htmlonly|endcode|\*\*|\]\(|`|\|---' "$BATS_TEST_TMPDIR/prose"
    done
}

@test "every word of the notes reaches its page" {
    cd "$root"
    words() { grep -oE '[A-Za-z][A-Za-z0-9_]{3,}' | LC_ALL=C sort -u; }
    for notes in labs/[0-9]*/{README,hints}.md docs/*.md; do
        case $notes in
            docs/README.md) page=index ;;
            docs/*) page=$(basename "$notes" .md) ;;
            *) page=lab-$(basename "${notes%/*}") ;;
        esac
        lost=$(sed -E '1d; /^ *(<!--|```|!\[)/d; s/\]\([^)]*\)/ /g; s/\*//g; s,</?(details|summary)>, ,g' "$notes" | words |
            LC_ALL=C comm -23 - <(text_of "$html/$page.html" | words))
        # Cells and lines that touch in the HTML run together in its text.
        text=$(text_of "$html/$page.html")
        for word in $lost; do [[ $text == *"$word"* ]] || { echo "$notes: $word" && false; }; done
    done
}

@test "the labs stand in order, each with its race, folded hints, and neighbours" {
    previous=primer
    for folder in "$root"/labs/[0-9][0-9]-*/; do
        lab=$(basename "$folder")
        page=$html/lab-$lab.html
        grep -q "rel=\"next\" href=\"lab-$lab.html\"" "$html/$previous.html"
        grep -q "rel=\"prev\" href=\"$previous.html\"" "$page"
        grep -q "<iframe [^>]*src=\"race-${lab%%-*}.html" "$page"
        grep -q "labs/$lab/" "$html/race-${lab%%-*}.html"
        (($(grep -o '<details class="hint"><summary>Hint' "$page" | wc -l) >= 3))
        previous=lab-$lab
    done
}

@test "the front page, and each lab whose starter can be broken, embeds its game" {
    frame() { echo "<iframe [^>]*src=\"race-$1.html#embed&amp;game\""; }
    grep -q "$(frame 00)" "$html/index.html"
    for folder in "$root"/labs/[0-9][0-9]-*/; do
        lab=$(basename "$folder")
        can_be_won=$(grep -cE '"game-data">\{"aim":"(broken|raced)"' "$html/race-${lab%%-*}.html" || true)
        [[ $(grep -c "$(frame "${lab%%-*}")" "$html/lab-$lab.html") == "$can_be_won" ]]
        [[ $can_be_won == 1 || $lab != @(00|03|08|09|10|11)-* ]]
    done
}

@test "solutions are folded behind a notice, and search does not know them" {
    [[ -d $root/solutions ]] || skip "this copy of the workbook has no solutions"
    for folder in "$root"/solutions/[0-9][0-9]-*/; do
        page=$(tr -d '\n' <"$html/solution-$(basename "$folder").html")
        [[ $page == *'class="spoiler-notice"'*'<details class="spoiler">'*'id="the-whole-file"'* ]]
    done
    run -1 grep -E '"address": ?"solution-|Nearly the code' "$html/search-index.js"
    grep -qE '"address": ?"lab-00' "$html/search-index.js"
}

@test "the checker API has a page that describes its functions" {
    run -0 text_of "$html/check_8h.html"
    [[ $output == *check_launch*"Runs a kernel and waits for it"* ]]
}

@test "in a browser, search finds words and API names, and the sidebar marks the page" {
    command -v chromium >/dev/null || skip "no chromium"
    run -0 in_browser "primer.html?q=subnormal+flushes"
    [[ $output == *'id="results"'*'href="atomics.html#floats"'*'<mark>subnormal</mark>'* ]]
    [[ $output == *'href="primer.html" aria-current="page"'* ]]
    run -0 in_browser "index.html?q=check_scratch"
    [[ $output == *'href="check_8h.html#'*'<b>check_scratch</b>'* ]]
}

@test "doxygen alone builds plain pages, with no warning" {
    cd "$root"
    { cat Doxyfile && echo "OUTPUT_DIRECTORY = \"$BATS_TEST_TMPDIR\""; } >"$BATS_TEST_TMPDIR/Doxyfile"
    run -0 doxygen "$BATS_TEST_TMPDIR/Doxyfile"
    echo "$output"
    [[ -z $output && -s $BATS_TEST_TMPDIR/doxygen/check_8h.html ]]
}
