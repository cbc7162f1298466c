# shellcheck shell=bash
# Some tests compile hundreds of files. To keep `./lab test` short they take a share, and CI takes all.

# Prints the first of the arguments $2..., and then every $1th.
one_in() {
    local index
    for ((index = 2; index <= $#; index += $1)); do printf '%s\n' "${!index}"; done
}

# Prints every eighth of its arguments; or all of them, if LAB_TEST_ALL or ONLY_LABS is set.
share_of() {
    if [[ -n ${LAB_TEST_ALL:-}${ONLY_LABS:-} ]]; then one_in 1 "$@"; else one_in 8 "$@"; fi
}
