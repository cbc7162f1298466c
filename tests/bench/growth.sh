#!/usr/bin/env bash
# How the whole verdict's processor time grows at ten times the size, with compiling left out, and
# the memory of a large vector add. Linear growth is a factor of 10.
# Usage: tests/bench/growth.sh [LAB_PROGRAM]. It needs GNU time.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
lab=${1:-$here/../../build/bin/lab}
programs=$here/../programs/cost
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# An nvcc that notes its own time, so that it can be taken off.
GROWTH_NVCC=$(command -v "${LAB_NVCC:-nvcc}")
export GROWTH_NVCC LAB_NVCC=$scratch/nvcc
cat >"$LAB_NVCC" <<'EOF'
#!/bin/sh
exec time -a -o "${0%/*}/compiling" -f '%U %S' "$GROWTH_NVCC" "$@"
EOF
chmod +x "$LAB_NVCC"

seconds() {
    local program=$programs/$1.cu wanted=0 status=0
    if [[ $1 == racy-lines ]]; then
        program=$scratch/$1.cu wanted=1
        bash "$here/../programs/waits/many-races.bash" "$2" >"$program"
    fi
    : >"$scratch/compiling"
    LAB_QUIET=1 command time -q -o "$scratch/all" -f '%U %S' "$lab" run "$program" --jobs 1 -- "$2" \
        >"$scratch/report" </dev/null || status=$?
    ((status == wanted)) || { cat "$scratch/report" >&2 && return 1; }
    awk 'NR == 1 { total = $1 + $2 } NR > 1 { total -= $1 + $2 } END { printf "%.2f", total }' \
        "$scratch/all" "$scratch/compiling"
}

printf '%-18s %8s %8s %8s %8s %7s\n' program size seconds size seconds factor
for row in stream-per-item:2000 pinned-chunks:4000 pinned-results:2000 managed-per-item:2000 \
    racy-lines:160; do
    name=${row%:*} size=${row#*:}
    small=$(seconds "$name" "$size")
    large=$(seconds "$name" $((10 * size)))
    awk -v name="$name" -v size="$size" -v small="$small" -v large="$large" 'BEGIN {
        printf "%-18s %8d %8.2f %8d %8.2f %7.1f\n", name, size, small, 10 * size, large, large / small
    }'
done

# Prints the process and its descendants, but for the compiler.
family() {
    local child
    [[ $(cat "/proc/$1/comm") != time ]] || return 0
    echo "$1"
    for child in $(pgrep -P "$1"); do family "$child"; done
}

"$lab" run "$programs/vector-add.cu" --jobs 1 -- $((1 << 24)) >"$scratch/report" </dev/null &
peak=0
while kill -0 $! 2>/dev/null; do
    now=$(family $! 2>/dev/null | while read -r process; do
        cat "/proc/$process/smaps_rollup" 2>/dev/null || true
    done | awk '$1 == "Pss:" { sum += $2 } END { printf "%d", sum * 1024 / 1e6 }') || now=0
    peak=$((now > peak ? now : peak))
    sleep 0.02
done
wait $!
echo "vector-add of 2^24 floats: at most $peak MB in all processes, sampled"
