#!/usr/bin/env bash
# How long `./lab grade` takes for a class, against nvcc alone, and how much memory it needs.
#
#   tests/bench/grade.sh STUDENTS [LAB...]      the labs are 00 to 05 by default
#
# Every student hands in a different file for every lab: the solution, a right answer or a wrong one,
# in turn, with a line of their own. "Bare nvcc" is the least that nvcc must do to a file for any
# grader to run it, once, on as many cores as the grader uses: `nvcc -G -ptx` for a file of kernels,
# and `nvcc -G` compiling and linking for a whole program. Grading compiles each file twice.
# BARE=0 leaves that part out. It needs GNU time.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
students=${1:?usage: grade.sh STUDENTS [LAB...]}
labs=("${@:2}")
((${#labs[@]} > 0)) || labs=(00 01 02 03 04 05)
export LAB_NVCC=${LAB_NVCC:-nvcc}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$root/lab" grade --help >/dev/null

for lab in "${labs[@]}"; do
    solution=("$root/solutions/$lab"-*/*.cu)
    right=("${solution[0]}" "$root/tests/answers/$lab"/right/*.cu)
    wrong=("$root/tests/answers/$lab"/wrong/*.cu)
    for ((i = 0; i < students; i++)); do
        # Two in three are right.
        if ((i % 3 < 2)); then answer=${right[i % ${#right[@]}]}; else answer=${wrong[i / 3 % ${#wrong[@]}]}; fi
        mkdir -p "$work/class/student-$i"
        { cat "$answer" && echo "enum { STUDENT_$i };"; } >"$work/class/student-$i/${solution[0]##*/}"
    done
done
files=$((students * ${#labs[@]}))
echo "seed: benchmark" >"$work/course.yml"

compile_bare() {
    local mode=(-ptx)
    if grep -q '\bmain *(' "$1"; then mode=(); fi
    "$LAB_NVCC" -G -arch=compute_75 "${mode[@]}" "$1" -o "$1.out" &>/dev/null || true
    rm -f "$1.out"
}
export -f compile_bare

# Runs a command, and prints its seconds of wall clock, the KiB of its largest process, and the
# seconds of processor time that it and its children took.
measure() {
    env time -f '%e %M %U %S' -o "$work/time" "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && exit 1; }
    awk '{ print $1, $2, $3 + $4 }' "$work/time"
}

grade=("$root/lab" grade "$work/class" --out "$work/out" --course "$work/course.yml")
read -r graded largest graded_cpu < <(measure "${grade[@]}")
grep -E '^Confinement|for review' "$work/log"
# With nothing to compile, the largest process is the grader itself, having read the whole class.
read -r again own _ < <(measure "${grade[@]}")
echo "$students students, $files files, $(nproc) cores"
echo "grading:     $graded s, $graded_cpu s of processor time; largest process $((largest / 1024)) MiB"
echo "second run:  $again s; largest process $own KiB"
[[ ${BARE:-1} != 0 ]] || exit 0

find "$work/class" -name '*.cu' -print0 >"$work/files"
# shellcheck disable=SC2016 # The inner shell expands it.
read -r bare _ bare_cpu < <(measure xargs -0 -a "$work/files" -n 1 -P "$(nproc)" bash -c 'compile_bare "$0"')
echo "bare nvcc:   $bare s, $bare_cpu s of processor time"
awk -v wall="$graded" -v bare="$bare" -v cpu="$graded_cpu" -v bare_cpu="$bare_cpu" \
    'BEGIN { printf "ratio:       %.2f, %.2f by processor time (target: 2.5)\n", wall / bare, cpu / bare_cpu }'
