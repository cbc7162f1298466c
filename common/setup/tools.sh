# shellcheck shell=bash
# The tools besides nvcc: for each, how to tell that it is there and fit for use.

# Whether the C compiler can build the program on standard input, with these extra arguments.
c_program_builds() {
    local compiler
    # CC may hold several words, as in "ccache gcc".
    if [[ -n ${CC:-} ]]; then
        read -ra compiler <<<"$CC"
    else
        locate cc gcc clang || return 1
        compiler=("$REPLY")
    fi
    "${compiler[@]}" -x c - -o "$STATE/probe" "$@" &>"$STATE/probe.log"
}

has_c_compiler() {
    c_program_builds <<<$'#include <stdio.h>\nint main(void) { return puts("") < 0; }'
}

has_host_compiler() {
    locate gcc && locate g++
}

has_cmake() {
    locate cmake && reports_version "$REPLY" 3 18
}

has_build_tool() {
    locate make gmake ninja
}

has_bats() {
    locate bats && reports_version "$REPLY" 1 7
}

has_doxygen() {
    locate doxygen
}

has_libraries() {
    local flags=()
    if is_installed libraries; then flags=("-I$TOOLS/libraries/include" "-L$TOOLS/libraries/lib"); fi
    printf '%s\n' '#include <'{archive,jansson,yaml,nettle/sha2}'.h>' 'int main(void) { return 0; }' |
        c_program_builds ${flags[@]+"${flags[@]}"} -larchive -ljansson -lyaml -lnettle
}

need_build_tools() {
    if [[ -n ${CC:-} ]] && ! has_c_compiler; then
        show_end_of "$STATE/probe.log"
        give_up "CC is '$CC', which cannot build a C program. Correct it or unset it."
    fi
    need compiler has_c_compiler "found no working C compiler"
    need cmake has_cmake "found no CMake 3.18 or later"
    need ninja has_build_tool "found neither make nor ninja"
}

need_bats() {
    need bats has_bats "found no bats 1.7 or later"
}

need_doxygen() {
    need doxygen has_doxygen "found no doxygen"
    [[ -n ${LAB_THEME:-} || -d /usr/share/doxygen-awesome-css ]] && return 0
    is_installed theme || locked offer_theme
    if is_installed theme; then export LAB_THEME=$TOOLS/theme; fi
}

need_libraries() {
    need libraries has_libraries "the instructor's commands use libraries that are not installed"
}
