#!/usr/bin/env bats
# `./lab docs` on a small checkout whose pages each test writes.
# shellcheck disable=SC2016 # Backticks and dollars are the notes' own.

source "$BATS_TEST_DIRNAME/site.bash"

setup() {
    needs_doxygen
    export LAB_ROOT="$BATS_TEST_TMPDIR/my workbook"
    html=$LAB_ROOT/build/docs/html
    mkdir -p "$LAB_ROOT"/{docs,solutions}
    cd "$LAB_ROOT" || return
    cp "$root/Doxyfile" .
    cp -R "$root/docs/site" docs
    cp "$root/handout.txt" .
    echo '# Home' >docs/README.md
}

add_lab() {
    mkdir -p labs solutions/00-lost-update
    cp -R "$root/labs/00-lost-update" labs
    printf '%s\n' '# Lab 00: First' '[Stuck?](hints.md) [Done?](../../solutions/00-lost-update/README.md)' \
        >labs/00-lost-update/README.md
    printf '%s\n' '# Solution' 'Xyzzy.' >solutions/00-lost-update/README.md
    echo '// Xyzzy.' >solutions/00-lost-update/lost_update.cu
}

@test "a new page joins the sidebar and the search, even under a name that Doxygen uses" {
    printf '%s\r\n' '# A `new` page' '' '## Far & wide' '' 'Quokka.' >docs/files.md
    echo 'No title.' >docs/jottings.md
    printf '%s\n' '[handout]' 'docs/{files,jottings}.md' >>handout.txt
    printf '%s\n' '[There](files.md#far--wide)' >>docs/README.md
    run -0 lab docs
    grep -q '<a href="files-page.html">A new page</a>' "$html/index.html"
    grep -q '<a href="jottings.html">docs/jottings.md</a>' "$html/index.html"
    grep -q 'files-page.html#far--wide' "$html/search-index.js"
    [[ -z $(broken_links "$html") ]]
}

@test "what handout.txt does not list stays out, and so do hidden cases that it does" {
    local folder=labs/21-count
    LAB_ROOT=$root LAB_HOMEWORK=$PWD lab new 21-count --program
    cp "$folder"/{count.cu,.starter}
    mkdir labs/quiz
    echo Xyzzy | tee docs/{quiz.md,key.txt} labs/quiz/README.md "$folder"/{key.md,hidden/right/1.out}
    echo '[A quiz](quiz.md) and [its key](key.txt).' >>docs/README.md
    printf '%s\n' '' '[A case](hidden/right/1.out)' '' "<!-- from: $folder/hidden/right/1.out -->" \
        '```text' Xyzzy '```' >>"$folder/README.md"
    printf '%s\n' '[handout]' 'labs/*/hidden/*/*' >>handout.txt
    sed -i 's/the right count/a | b <i> *c*/' "$folder/lab.txt"
    run -0 lab docs --solutions
    run -1 grep -r Xyzzy build/docs
    grep -q 'global-race' "$html/race-21.html"
    [[ $(text_of "$html/lab-21-count.html") == *'the program prints a | b <i> *c*'* ]]
}

@test "text stays text" {
    line='Mail a@b.c, 50% of #3 in C:\new --fast a::b $HOME <script>x</script> R&D 2 * 3 * 4'
    code='k<<<1, 2>>>(*p, "\n", '\''a'\''); /* @endhtmlonly */ a|b --x %d'
    printf '%s\n' '' "$line" '' "\"Quoted \`$code\`s\"" '' '```text' "1 $code" '```' '' \
        '| A | B |' '|---|---|' '| `a \| b` | **`c`** |' >>docs/README.md
    run -0 lab docs
    run -0 text_of "$html/index.html"
    [[ $output == *"$line"* && $output == *"\"Quoted ${code}s\""* && $output == *"1 $code"* ]]
    [[ $output == *"a | b"* ]]
    grep -q '<strong><code[^>]*>c</code></strong>' "$html/index.html"
    run -1 grep '<script>' "$html/index.html"
}

@test "a fold holds whole blocks and stays out of the search, and a figure is copied" {
    mkdir docs/figures
    cp "$root/docs/figures/grid.svg" docs/figures
    printf '%s\n' '' '<details>' '<summary>A & B</summary>' '' '1. Xyzzy.' '' '</details>' '' \
        '<details><summary>C</summary>' '' '![A "grid"](figures/grid.svg)' '</details>' '' Quokka. >>docs/README.md
    run -0 lab docs
    page=$(tr -d '\n' <"$html/index.html")
    [[ $page == *'<summary>A &#38; B</summary>'*'<li>Xyzzy.</li></ol>'*'</details>'*'<summary>C<'* ]]
    [[ $page == *'<img src="files/docs/figures/grid.svg" alt="A &#34;grid&#34;"/>'*'</details>'*Quokka* ]]
    cmp docs/figures/grid.svg "$html/files/docs/figures/grid.svg"
    grep -q Quokka "$html/search-index.js"
    run -1 grep Xyzzy "$html/search-index.js"

    printf '%s\n' '# Home' '</details>' '<details><summary>D</summary>' >docs/README.md
    run -1 lab docs
    [[ $output == *"docs/README.md:2: error: this </details> ends no"*"<details> is not closed"* ]]
}

@test "a link to a file that is not there fails the build, and names its line" {
    printf '%s\n' '' 'One line,' 'and [another](gone.md), and [out](../../outside.md).' >>docs/README.md
    run -1 lab docs
    [[ $output == *"docs/README.md:4: error: the link to gone.md leads nowhere"* ]]
    [[ $output == *"the link to ../../outside.md leads nowhere"* ]]
}

@test "the test of links notices a missing anchor" {
    echo '[Down](#nowhere)' >>docs/README.md
    lab docs
    [[ $(broken_links "$html") == "index.html: #nowhere" ]]
}

@test "a warning of Doxygen's fails the build" {
    mkdir labs
    printf '%s\n' '[handout]' labs/helper.h >>handout.txt
    printf '%s\n' '/** @file */' '/** @param wrong No such thing. */' 'void f(int right);' >labs/helper.h
    run -1 lab docs
    [[ $output == *helper.h*wrong* ]]
}

@test "the race is the untouched starter's, whatever the student has done" {
    add_lab
    echo 'my own work' >labs/00-lost-update/lost_update.cu
    run -0 lab docs
    grep -q 'global-race' "$html/race-00.html"
    run -1 grep -r 'my own work' "$html"
    [[ $(<labs/00-lost-update/lost_update.cu) == 'my own work' && ! -e .lab ]]
    grep -q 'href="lab-00-lost-update.html#hints">Stuck' "$html/lab-00-lost-update.html"
}

@test "a starter that no order breaks gets no game" {
    add_lab
    echo '<!-- game: 00 -->' >>docs/README.md
    lab docs
    grep -q 'embed&amp;game' "$html/lab-00-lost-update.html"
    grep -q 'embed&amp;game' "$html/index.html"
    echo '__global__ void add_to_cells(int *, const int *, int, int) {}' >labs/00-lost-update/.starter
    lab docs
    run -1 grep 'embed&amp;game' "$html/lab-00-lost-update.html" "$html/index.html"
}

@test "the site has no trace of the solutions unless it is asked for them" {
    add_lab
    lab docs --solutions
    grep -rq Xyzzy "$html"
    lab docs
    run -1 grep -rE 'Xyzzy|solution-00' build/docs
    lab docs --solutions --no-solutions
    run -1 grep -rE 'Xyzzy|solution-00' build/docs
    rm -r solutions
    lab docs --solutions
    [[ -z $(broken_links "$html") ]]
}

@test "a folder that holds something else is left alone" {
    mkdir -p thesis/html
    echo precious >thesis/html/index.html
    run -2 lab docs --out thesis
    [[ $output == *"neither an empty folder nor an earlier site"* ]]
    [[ $(<thesis/html/index.html) == precious ]]
}

@test "a missing theme is named, with its package" {
    LAB_THEME=$BATS_TEST_TMPDIR run -2 lab docs
    [[ $output == *doxygen-awesome-css*LAB_THEME* ]]
}
