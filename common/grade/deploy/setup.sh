#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the autograder's image: Ubuntu with no CUDA.
# Everything slow happens here, so that run_autograder needs no network and builds nothing.
set -euo pipefail
umask 022

source_folder=$(dirname "$(readlink -f "$0")")
# Gradescope may run a copy of this script from beside the source folder.
[[ -d $source_folder/workbook ]] || source_folder=/autograder/source
workbook=$source_folder/workbook

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    build-essential cmake python3-pip git ca-certificates bats \
    libarchive-dev libjansson-dev libyaml-dev nettle-dev

# Ubuntu 22.04 has bats 1.2, and the rubric needs 1.7.
if [[ ! -d $workbook/.tools/bats ]] &&
    dpkg --compare-versions "$(bats --version | cut -d ' ' -f 2)" lt 1.7; then
    git clone --depth 1 --branch v1.11.0 https://github.com/bats-core/bats-core "$workbook/.tools/bats"
fi

# On first use the launcher installs nvcc, from NVIDIA's wheels, and builds the programs.
chmod +x "$workbook/lab"
"$workbook/lab" grade --help >/dev/null

# Submissions run as an unprivileged user, who must reach the tools, but not the seed or the hidden
# cases.
chmod a+x "$source_folder/.." "$source_folder"
chmod -R a+rX "$workbook"
chmod o-rx "$workbook"/{labs,tests,build}
chmod 600 "$source_folder/course.yml"

# Grade one file now, so that a fault stops this build and not a student's submission.
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
starters=("$workbook"/labs/*/*.cu)
mkdir "$trial/submission"
{ cat "${starters[0]}" && echo '__device__ int edited;'; } >"$trial/submission/${starters[0]##*/}"
PATH=$workbook/.tools/bats/bin:$PATH "$workbook/build/bin/lab-grade" grade "$trial/submission" \
    --student trial --out "$trial/out" >"$trial/log" 2>&1 || true
if ! grep -q '"needs_review": false' "$trial/out/results.json"; then
    cat "$trial/log"
    echo "setup.sh: the grader does not work in this image" >&2
    exit 1
fi
grep '^Confinement' "$trial/log"
