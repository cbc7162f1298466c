# shellcheck shell=bash
# Keeps the programs in build/bin up to date. A stamp lists the sources that a program was built
# from, so that one `find` shows it to be current and CMake need not start.

# Runs `find` with these tests over all that the programs are built from. No starter is among them.
find_sources() {
    find "$LAB_ROOT"/{CMakeLists.txt,common,labs} -type f ! -name '.*' ! -name '*~' \
        \( ! -path "$LAB_ROOT/labs/*" -o -name '*.[ch]' \) "$@" 2>/dev/null || true
    [[ -z ${LAB_HOMEWORK:-} ]] ||
        find -L "$LAB_HOMEWORK/labs" -type f -name '[!.]*.[ch]' "$@" 2>/dev/null || true
}

list_sources() {
    if [[ $1 == lab-grade ]]; then
        # It is built again when the libraries come or go.
        ls -d "$TOOLS/libraries" 2>/dev/null || true
    fi
    find_sources -printf '%p %s %T@\n'
}

is_current() {
    local stamp=$STATE/$1.stamp
    # Each program's build makes `lab` anew, with the checkers of the homework folder of that time.
    [[ -x $BUILD/bin/$1 && -r $stamp && ! -e $STATE/building && -r $STATE/homework ]] &&
        [[ $(<"$STATE/homework") == "${LAB_HOMEWORK:-}" ]] &&
        [[ $(<"$stamp") == "$(list_sources "$1")" ]]
}

# Sets REPLY to the value of a variable in CMake's cache.
cached() {
    REPLY=$(sed -n "s/^$1:[A-Z]*=//p" "$BUILD/CMakeCache.txt")
}

# CMake's cache holds absolute paths, which a moved checkout or a removed tool leaves dangling.
cache_is_usable() {
    [[ -f $BUILD/CMakeCache.txt ]] &&
        cached CMAKE_CACHEFILE_DIR && [[ $REPLY -ef $BUILD ]] &&
        cached CMAKE_HOME_DIRECTORY && [[ $REPLY -ef $LAB_ROOT ]] &&
        cached CMAKE_C_COMPILER && command -v "$REPLY" >/dev/null &&
        cached CMAKE_MAKE_PROGRAM && command -v "$REPLY" >/dev/null || return 1
    local entry
    while IFS= read -r entry; do
        [[ ${entry#*=} != "$TOOLS"/* || -e ${entry#*=} ]] || return 1
    done < <(grep -E '^[^:]*:(FILE)?PATH=' "$BUILD/CMakeCache.txt")
}

# Removes what the compiler made, and nothing else that may be in build/.
discard_objects() {
    rm -f "$STATE"/*.stamp
    find "$BUILD/" -name CMakeFiles -type d -prune -exec rm -rf {} +
}

# A build tool sees only files that are newer than their objects. One that arrived with an old date,
# from an archive or a backup, would be missed.
has_backdated_source() {
    local stamp=$STATE/$1.stamp
    [[ -e $stamp && -n $(find_sources -cnewer "$stamp" ! -newer "$stamp" -print) ]]
}

configure() {
    local options=(-S "$LAB_ROOT" -B "$BUILD" "-DWORKBOOK_HOMEWORK=${LAB_HOMEWORK:-}")
    if [[ ! -f $BUILD/CMakeCache.txt ]]; then
        if locate make gmake; then options+=(-G "Unix Makefiles"); else options+=(-G Ninja); fi
    fi
    cmake "${options[@]}"
}

# Passes on the build tool's "[ 42%]" or "[7/90]" as one line that rewrites itself.
show_progress() {
    local line
    while IFS= read -r line; do
        printf '%s\n' "$line"
        if [[ -t 2 && $line =~ ^\[[\ 0-9%/]+\] ]]; then printf '\r%s' "${BASH_REMATCH[0]}" >&2; fi
    done
    if [[ -t 2 ]]; then printf '\r\033[K' >&2; fi
}

# build_target TARGET: `all` is a target too. Call it with the lock held.
build_target() {
    local target=$1 log=$STATE/build.log status=0
    is_current "$target" && return 0 # Another launcher built it while this one waited.
    need_build_tools
    if [[ $target == lab-grade ]]; then need_libraries; fi

    if ! cache_is_usable; then
        rm -f "$BUILD/CMakeCache.txt"
        discard_objects
    elif [[ -e $STATE/building ]] || has_backdated_source "${target/#all/lab}"; then
        discard_objects # A build that was killed can leave half an object that looks new.
    fi

    if [[ -e $BUILD/bin/${target/#all/lab} ]]; then
        say "bringing the build up to date"
    else
        say "building the workbook; this happens once"
    fi
    rm -f "$STATE/homework"
    list_sources "$target" >"$STATE/building"
    count_jobs
    local jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$REPLY}
    { configure && cmake --build "$BUILD" --target "$target" --parallel "$jobs"; } 2>&1 |
        show_progress >"$log" || status=$?
    if ((status == 0)); then
        printf '%s\n' "${LAB_HOMEWORK:-}" >"$STATE/homework"
        mv -f "$STATE/building" "$STATE/${target/#all/lab}.stamp"
        return 0
    fi
    ((status > 128)) || rm -f "$STATE/building" # Past 128, it was killed.
    show_end_of "$log"
    [[ -z ${LAB_HOMEWORK:-} ]] ||
        give_up "the workbook did not build with the checkers in $LAB_HOMEWORK. See $log"
    give_up "the workbook itself did not build; no .cu file of yours is the cause. See $log"
}

need_program() {
    is_current "$1" || locked build_target "$1"
}
