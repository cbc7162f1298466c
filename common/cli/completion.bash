# shellcheck shell=bash
# Tab completion for ./lab. Load it with: source common/cli/completion.bash
# It asks the built program and not the launcher, so that a Tab never starts a build.

_lab_complete() {
    local word=${COMP_WORDS[COMP_CWORD]} program
    COMPREPLY=()
    program=$(type -P -- "${COMP_WORDS[0]/#\~/$HOME}") && program=$(readlink -f -- "$program") ||
        return 0
    if [[ -d ${program%/*}/common/setup ]]; then program=${program%/*}/build/bin/lab; fi
    program=${LAB_PROGRAM:-$program}
    [[ -x $program ]] || return 0

    mapfile -t COMPREPLY < <("$program" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
    if [[ ${COMPREPLY[0]:-} == / ]]; then
        compopt -o filenames 2>/dev/null || true
        mapfile -t COMPREPLY < <(compgen -f -- "${word#=}")
    fi
}

complete -F _lab_complete ./lab
# This covers every other path to the launcher, unless another program has the name.
complete -p lab &>/dev/null || complete -F _lab_complete lab
