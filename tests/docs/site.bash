# shellcheck shell=bash
# What the tests of the site share.

bats_require_minimum_version 1.7.0

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# The launcher would install tools, and would point the program at the real checkout.
lab() {
    "${LAB_PROGRAM:-$root/build/bin/lab}" "$@"
}

needs_doxygen() {
    [[ ! -d $root/.tools/doxygen ]] || PATH=$PATH:$root/.tools/doxygen/bin
    [[ ! -d $root/.tools/theme ]] || export LAB_THEME=${LAB_THEME:-$root/.tools/theme}
    command -v doxygen >/dev/null || skip "no doxygen; ./lab docs installs it"
    [[ -d ${LAB_THEME:-/usr/share/doxygen-awesome-css} ]] || skip "no theme; ./lab docs installs it"
}

# Prints each link, in the pages of the folder $1, whose file or anchor is not there.
# It leaves out the races, which are scripts, and Doxygen's indexes, to which no page leads.
broken_links() (
    cd "$1" || return
    {
        find . -type f -printf 'has\t%P\n'
        grep -HoE ' (id|name)="[^"]*"' ./*.html | sed -E 's|^\./([^:]*): [a-z]*="(.*)"|has\t\1#\2|'
        grep -HoE --exclude='race-*' --exclude='globals*' --exclude='functions*' ' (href|src)="[^"]*"' ./*.html |
            sed -E 's|^\./([^:]*): [a-z]*="(.*)"|uses\t\2\t\1|; s|&#95;|_|g'
    } | awk -F '\t' '
        $1 == "has" { has[$2]; next }
        $2 ~ /^(https?|mailto):/ { next }
        { links++; target = $2; sub(/#(embed|game|embed&amp;game)?$/, "", target) }
        target ~ /^#/ { target = $3 target }
        target != "" && !(target in has) { print $3 ": " $2 }
        END { if (!links) print "no links at all" }'
)

# Prints the text of the page $1, without its sidebar.
text_of() {
    sed -n '/<main/,$p' "$1" | sed 's/<[^>]*>//g' | awk '{
        gsub(/&lt;/, "<"); gsub(/&gt;/, ">"); gsub(/&(quot|[lr]dquo);/, "\"")
        for (done = ""; match($0, /&#[0-9]+;/); $0 = substr($0, RSTART + RLENGTH))
            done = done substr($0, 1, RSTART - 1) sprintf("%c", substr($0, RSTART + 2, RLENGTH - 3) + 0)
        $0 = done $0; gsub(/&amp;/, "\\&"); print }'
}
