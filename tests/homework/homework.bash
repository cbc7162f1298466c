# shellcheck shell=bash
# What the tests of an instructor's own labs share.

source "$(dirname "${BASH_SOURCE[0]}")/../grade/grade.bash"
source "$(dirname "${BASH_SOURCE[0]}")/../answers/quotes.bash"

# follow_guide WORKBOOK FROM TO: writes the files and runs the commands of docs/adding-a-lab.md, in
# order, from the heading FROM up to the heading TO.
follow_guide() {
    local work quote what status
    work=$(mktemp -d -p "$BATS_FILE_TMPDIR")
    sed -n "/^## $2\$/,/^## $3\$/p" "$root/docs/adding-a-lab.md" >"$work/part.md"
    {
        extract_quotes file "$work/file" "$work/part.md"
        extract_quotes run "$work/run" "$work/part.md"
    } | sed 's/\t[^\t]*:/\t/' | sort -t $'\t' -k 2n >"$work/steps"
    [[ -s $work/steps ]]
    while IFS=$'\t' read -r quote _ what; do
        if [[ $what != exit* ]]; then
            put "$quote" "$LAB_HOMEWORK/$what"
            continue
        fi
        status=0
        env -C "$1" bash -e "$quote" </dev/null || status=$?
        [[ "exit $status" == "$what" ]] || { cat "$quote" && false; }
    done <"$work/steps"
}

# scores LAB POINTS TEXT SED_SCRIPT [FLAG...]: the solution, so edited, earns those points, and its
# report has that text. It needs a function `lab`.
scores() {
    local original=("$LAB_HOMEWORK/solutions/$1"-*/*.cu)
    sed -E "$4" "${original[0]}" >answer.cu
    if [[ -n $4 ]]; then run -1 cmp -s "${original[0]}" answer.cu; fi
    run lab check "$1" --file answer.cu "${@:5}"
    # shellcheck disable=SC2154 # bats's `run` sets it.
    [[ $output == *": $2 of 10 points"* && $(tr -s ' \n' ' ' <<<"$output") == *"$3"* ]]
}
