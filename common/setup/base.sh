# shellcheck shell=bash
# What every part of the launcher uses: places, messages, finding a program, and the lock.
# Messages go to standard error, because standard output belongs to the verb.

readonly BUILD=$LAB_ROOT/build
readonly STATE=$BUILD/launcher
# shellcheck disable=SC2034 # The other files use it.
readonly TOOLS=$LAB_ROOT/.tools

say() {
    printf 'lab: %s\n' "$*" >&2
}

give_up() {
    say "$@"
    exit 2
}

# Sets REPLY to the absolute path of the first of these programs that is on PATH. It starts no
# process, as it runs before every check.
locate() {
    local name
    for name; do
        hash -- "$name" 2>/dev/null || continue
        REPLY=${BASH_CMDS[$name]:-}
        [[ -n $REPLY ]] || continue # A shell function has that name.
        [[ $REPLY == /* ]] || REPLY=$PWD/$REPLY
        return 0
    done
    REPLY=
    return 1
}

# reports_version PROGRAM MAJOR MINOR: whether `PROGRAM --version` names that version or a later one.
reports_version() {
    local banner
    banner=$("$1" --version 2>/dev/null </dev/null) || return 1
    [[ $banner =~ ([0-9]+)\.([0-9]+) ]] || return 1
    ((BASH_REMATCH[1] > $2 || (BASH_REMATCH[1] == $2 && BASH_REMATCH[2] >= $3)))
}

# Sets REPLY to the number of jobs to run at once: few enough to be polite on a login node.
count_jobs() {
    REPLY=$(nproc 2>/dev/null) || REPLY=1
    ((REPLY <= 8)) || REPLY=8
}

state_is_writable() {
    mkdir -p "$STATE" 2>/dev/null && [[ -w $STATE ]]
}

# Runs a function while no other launcher changes .tools/ or build/. The kernel drops the lock when
# its last holder dies, so none is ever left behind.
locked() {
    if [[ -n ${holding_lock:-} ]]; then
        "$@"
        return
    fi
    local folder
    for folder in "$LAB_ROOT" "${LAB_HOMEWORK:-}"; do
        [[ $folder != *[\;:\\\"\$\`\[\]]* ]] ||
            give_up "CMake and nvcc cannot work in a path that holds any of ; : \\ \" \$ \` [ ]." \
                "Move or rename $folder"
    done
    state_is_writable || give_up "set-up must write to $BUILD, and cannot. Work in a copy of your own."
    local holding_lock=1
    {
        flock --nonblock 9 2>/dev/null || case $? in
            1)
                say "waiting for another ./lab to finish setting up"
                flock 9
                ;;
            *) say "cannot lock $STATE/lock, so run one ./lab at a time until set-up is done" ;;
        esac
        "$@"
    } 9>>"$STATE/lock" </dev/null >&2
}

show_end_of() {
    tail -n 30 "$1" | sed 's/^/    /' >&2
}
