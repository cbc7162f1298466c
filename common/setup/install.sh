# shellcheck shell=bash
# Installs a group of tools into .tools/GROUP, from conda-forge or else from PyPI, without root.

# Fills in the caller's title, conda, wheels, wheel_folder, apt and dnf for a group.
# `wheel_folder` is the part of the unpacked wheels that holds bin/.
describe_group() {
    case $1 in
        cuda)
            title="the CUDA compiler"
            conda=(cuda-nvcc-impl cuda-nvdisasm cuda-cuobjdump "cuda-version=$(cuda_for_driver)")
            wheels=(nvidia-cuda-{nvcc,crt,runtime,cccl}'==13.0.*' 'nvidia-nvvm==13.0.*'
                nvidia-cuda-{nvdisasm,cuobjdump}'==13.*')
            wheel_folder=nvidia/cu13
            # With pip the next run can fetch nvcc. A distribution's own is often too old.
            apt=python3-pip dnf=python3-pip
            ;;
        compiler)
            title="a C and C++ compiler"
            conda=(gcc=13 gxx=13 binutils)
            apt=build-essential dnf="gcc gcc-c++ make"
            ;;
        cmake)
            title=CMake
            conda=('cmake>=3.18') wheels=('cmake>=3.18') wheel_folder=cmake/data
            apt=cmake dnf=cmake
            ;;
        ninja)
            title="a build tool"
            conda=(ninja) wheels=(ninja) wheel_folder=.
            apt=make dnf=make
            ;;
        bats)
            title=bats
            conda=('bats-core>=1.7')
            apt=bats dnf=bats
            ;;
        doxygen)
            title=Doxygen
            conda=(doxygen)
            apt="doxygen doxygen-awesome-css" dnf=doxygen
            ;;
        libraries)
            title="libarchive, Jansson, libyaml and Nettle"
            conda=(libarchive jansson yaml nettle)
            apt="libarchive-dev libjansson-dev libyaml-dev nettle-dev"
            dnf="libarchive-devel jansson-devel libyaml-devel nettle-devel"
            ;;
    esac
}

# A driver older than 580 cannot load what CUDA 13 compiles.
cuda_for_driver() {
    local driver
    driver=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null) || driver=
    if [[ $driver =~ ^([0-9]+)\. ]] && ((BASH_REMATCH[1] < 580)); then echo 12.6; else echo 13.0; fi
}

# Whether a group is whole, and still where it was installed if that matters to it.
is_installed() {
    local prefix=$TOOLS/$1
    [[ -d $prefix && ! -e $prefix.unfinished ]] || return 1
    [[ ! -e $prefix/installed-at || $(<"$prefix/installed-at") == "$prefix" ]]
}

# Puts an installed group first on PATH.
use_installed() {
    is_installed "$1" && export PATH=$TOOLS/$1/bin:$PATH
}

# Sets REPLY to a conda client. An activated one is a shell function, which only these variables
# reveal.
locate_conda() {
    [[ ${LAB_INSTALL:-conda} == conda ]] || return 1
    locate micromamba mamba conda && return 0
    for REPLY in "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
        [[ -x $REPLY ]] && return 0
    done
    return 1
}

# Fills in the caller's `pip` with the command that runs pip.
locate_pip() {
    [[ ${LAB_INSTALL:-pip} == pip ]] || return 1
    local candidate
    for candidate in "python3 -m pip" pip3 pip; do
        read -ra pip <<<"$candidate"
        "${pip[@]}" --version &>/dev/null && return 0
    done
    return 1
}

install_from_conda() {
    local group=$1 client=$2
    # The variables keep the client's downloads out of the home folder.
    CONDA_PKGS_DIRS=$scratch/packages MAMBA_ROOT_PREFIX=$scratch XDG_CACHE_HOME=$scratch \
        CONDA_REGISTER_ENVS=false "$client" create --yes --quiet --prefix "$prefix" \
        --override-channels --channel conda-forge "${conda[@]}" || return 1
    case $group in
        compiler | doxygen) printf '%s\n' "$prefix" >"$prefix/installed-at" ;;
    esac
    if [[ $group == compiler ]]; then escape_gcc_specs; fi
}

# conda writes the prefix into gcc's spec files as it is, and gcc splits it at the first space.
escape_gcc_specs() {
    local specs text plain escaped
    # shellcheck disable=SC2001 # Not every bash has `&` in its own substitution.
    escaped=$(sed 's/[ %|{};]/\\&/g' <<<"$prefix")
    for specs in "$prefix"/lib/gcc/*/*/*specs; do
        [[ -f $specs ]] || continue
        IFS= read -rd '' plain <"$specs" || true
        text=${plain//"$prefix"/"$escaped"}
        printf '%s' "$text" >"$specs" || return 1
    done
}

# Keeps the wheels' own binaries and drops their Python wrappers, so the result can be moved.
install_from_wheels() {
    local group=$1
    TMPDIR=$scratch PIP_USER=0 PIP_REQUIRE_VIRTUALENV=0 "${pip[@]}" install --no-cache-dir --quiet \
        --no-compile --no-deps --only-binary :all: --target "$scratch/wheels" "${wheels[@]}" &&
        mkdir "$prefix" && mv "$scratch/wheels/$wheel_folder"/* "$prefix" || return 1
    # nvcc links from lib64, and the wheels fill lib.
    [[ $group != cuda || -e $prefix/lib64 ]] || ln -s lib "$prefix/lib64"
}

# attempt_install SOURCE FUNCTION ARGUMENT...: the group stays marked unfinished until FUNCTION
# succeeds, so one that was interrupted is never used.
attempt_install() {
    local log=$prefix.log scratch=$TOOLS/downloads status=0
    say "installing $title from $1 into $prefix (no root needed; this can take a few minutes)"
    { mkdir -p "$TOOLS" && : >"$prefix.unfinished" && rm -rf "$prefix" "$scratch" &&
        mkdir "$scratch"; } || give_up "cannot write to $TOOLS"
    "${@:2}" >"$log" 2>&1 || status=1
    rm -rf "$scratch"
    if ((status == 0)); then
        rm -f "$prefix.unfinished"
    else
        say "that failed. The end of $log:"
        show_end_of "$log"
        rm -rf "$prefix"
    fi
    return "$status"
}

# install_group GROUP: fails if no client can provide it. Call it with the lock held.
install_group() {
    local title conda=() wheels=() wheel_folder apt dnf pip=() prefix=$TOOLS/$1
    describe_group "$1"
    if locate_conda && attempt_install conda-forge install_from_conda "$1" "$REPLY"; then
        return 0
    fi
    ((${#wheels[@]} > 0)) && locate_pip && attempt_install PyPI install_from_wheels "$1"
}

install_theme_from_apt() {
    (cd "$scratch" && apt-get download doxygen-awesome-css && dpkg-deb -x doxygen-awesome*.deb .) &&
        mv "$scratch/usr/share/doxygen-awesome-css" "$prefix"
}

# conda-forge lacks the site's theme. If this cannot get it, `lab docs` says what to do.
offer_theme() {
    local title="the doxygen-awesome theme" prefix=$TOOLS/theme
    if is_installed theme || [[ ${LAB_INSTALL:-} == none ]] || ! locate apt-get; then return 0; fi
    attempt_install "the distribution's archive" install_theme_from_apt || true
}

# Fills in the caller's `apt` and `dnf` with the packages for a group, and for whatever else would
# stop the next run, so that one command is enough.
list_system_packages() {
    local title conda=() wheels=() wheel_folder pip=()
    describe_group "$1"
    if ! has_host_compiler; then apt+=" build-essential" dnf+=" gcc gcc-c++ make"; fi
    if ! { has_cmake && has_some_nvcc; } && ! locate_pip; then
        apt+=" python3-pip" dnf+=" python3-pip"
    fi
    if [[ -n ${wants_bats:-} ]] && ! locate bats; then apt+=" bats" dnf+=" bats"; fi
    apt=$(tr ' ' '\n' <<<"$apt" | sort -u | paste -sd ' ')
    dnf=$(tr ' ' '\n' <<<"$dnf" | sort -u | paste -sd ' ')
}

# Ends with the one command that provides a group.
ask_for_group() {
    local apt dnf pip=() command sudo="sudo "
    if [[ $1 == cuda ]] && { [[ -n ${LAB_INSTALL:-} ]] || locate_conda || locate_pip; }; then
        give_up "could not install the CUDA compiler${LAB_INSTALL:+ with LAB_INSTALL=$LAB_INSTALL}." \
            "Mend that and run ./lab again, or put nvcc from CUDA 12 or 13 on PATH."
    fi
    list_system_packages "$1"
    ((EUID != 0)) || sudo=
    if [[ $1 == bats ]] && locate bats; then
        # The distribution's is the one that is too old.
        printf -v command 'git clone --depth 1 https://github.com/bats-core/bats-core %q' "$TOOLS/bats"
        rm -f "$TOOLS/bats.unfinished"
    elif ! locate apt-get && locate dnf yum; then
        command="$sudo${REPLY##*/} install -y $dnf"
    else
        command="${sudo}apt-get update && ${sudo}apt-get install -y $apt"
    fi
    say "cannot install that inside the checkout. Run this, then try again:"
    printf '\n    %s\n\n' "$command" >&2
    locate_conda || say "without root, put a conda client such as micromamba on PATH instead."
    exit 2
}

# need GROUP TEST REASON: makes the function TEST succeed, with what is on PATH, else with what is
# in .tools/, else by installing the group.
need() {
    "$2" || { use_installed "$1" && "$2"; } || locked provide "$@"
}

provide() {
    local group=$1 works=$2
    # Another launcher may have installed it while this one waited.
    use_installed "$group" && "$works" && return 0
    say "$3"
    install_group "$group" || ask_for_group "$group"
    { use_installed "$group" && "$works"; } ||
        give_up "what was installed in $TOOLS/$group does not work on this machine"
}

case ${LAB_INSTALL:-conda} in
    conda | pip | none) ;;
    *) give_up "LAB_INSTALL is '$LAB_INSTALL'; it must be conda, pip or none" ;;
esac
