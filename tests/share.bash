# shellcheck shell=bash
# Some tests compile hundreds of files. To keep `./lab test` short they take a share, and CI takes all.

# Prints every third of its arguments; or all of them, if LAB_TEST_ALL or ONLY_LABS is set.
share_of() {
    local step=3 index
    [[ -z ${LAB_TEST_ALL:-}${ONLY_LABS:-} ]] || step=1
    for ((index = 1; index <= $#; index += step)); do printf '%s\n' "${!index}"; done
}
