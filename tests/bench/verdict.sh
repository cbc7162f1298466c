#!/usr/bin/env bash
# The whole default verdict of `./lab run`, beside Oclgrind's race check, in processor time.
# Compiling is left out by taking away the time of the least work from that of much.
# Usage: tests/bench/verdict.sh. It needs Oclgrind and GNU time.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
lab=$here/../../lab
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$here"/verdict/* "$scratch"
cd "$scratch"
runs=3
launches=300

# Prints the median processor time of a command and all its children.
seconds() {
    for ((run = 0; run < runs; run++)); do
        command time -f '%U %S' -o time.txt "$@" >/dev/null 2>&1
        awk '{ print $1 + $2 }' time.txt
    done | sort -n | sed -n "$((runs / 2 + 1))p"
}

# Each writes Oclgrind's job for a size.
histogram_job() {
    printf 'histogram.cl\nhistogram\n%d 1 1\n256 1 1\n<size=1048576 uchar>\n' "$(($1 / 16))"
    head -c 1048576 /dev/urandom | od -An -v -tu1
    printf '<size=1024 uint fill=0>\n<size=4 int> %d\n' "$1"
}

multiply_job() {
    printf 'multiply.cl\nmultiply\n%d %d 1\n16 16 1\n' "$1" "$1"
    printf '<size=65536 float fill=%d>\n' 2 3 0
    printf '<size=4 int> %d\n' "$1"
}

oclgrind_seconds() {
    "$1_job" "$2" >job.sim
    seconds oclgrind-kernel --data-races --num-threads 1 job.sim
}

# Compares program $1 at size $3, where $2 is its least size. Sets `one` and `each`.
compare() {
    local least whole many
    least=$(oclgrind_seconds "$1" "$2")
    whole=$(oclgrind_seconds "$1" "$3")
    one=$(seconds "$lab" run "$1.cu" -- 1)
    many=$(seconds "$lab" run "$1.cu" -- "$((launches + 1))")
    each=$(awk "BEGIN { print ($many - $one) / $launches }")
    awk "BEGIN { printf \"%-10s Oclgrind %.3f s, the verdict %.4f s a launch: %.0f times as fast\n\",
        \"$1\", $whole - $least, $each, ($whole - $least) / $each }"
}

family_of() {
    echo "$1"
    for child in $(pgrep -P "$1"); do family_of "$child"; done
}

# Prints the most memory that a command and its children held together, shared pages counted once.
peak_megabytes() {
    "$@" >/dev/null 2>&1 &
    while kill -0 $! 2>/dev/null; do
        for process in $(family_of $!); do cat "/proc/$process/smaps_rollup" 2>/dev/null || true; done |
            awk '$1 == "Pss:" { sum += $2 } END { print int(sum / 1024) }'
    done | sort -n | tail -n 1
    wait $!
}

"$lab" --version >/dev/null
compare histogram 4096 1048576
compare multiply 16 128
# One launch is lost in the noise of compiling, so the loop is made a hundred times as long.
loop=$(seconds "$lab" run multiply.cu -- "$((100 * launches))" equal)
awk "BEGIN { printf \"$launches equal launches take the time of %.1f\n\", 1 + ($loop - $one) / 100 / $each }"
echo "adding 2^24 floats takes $(peak_megabytes "$lab" run add.cu) MB in all"
