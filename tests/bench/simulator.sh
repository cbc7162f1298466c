#!/usr/bin/env bash
# The interpreter's speed under each schedule, and how its time and memory grow.
# Usage: tests/bench/simulator.sh [BUILD_FOLDER].
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=${1:-$here/../../build}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
runs=5

cmake --build "$build" --target bench-workload >/dev/null
"${LAB_NVCC:-nvcc}" -G -ptx -arch=compute_75 "$here/workloads.cu" -o "$scratch/workloads.ptx"

# Runs a command that prints "SECONDS MB" several times, and prints the median run.
median() {
    for ((run = 0; run < runs; run++)); do "$@"; done | sort -n | sed -n "$((runs / 2 + 1))p"
}

simulate() {
    "$build/bin/bench-workload" "$scratch/workloads.ptx" "$@"
}

echo "Histogram of 1,048,576 bytes by 256 blocks of 256 threads; median of $runs"
for schedule in serial warp reverse interleave overtake random; do
    median simulate histogram 256 1048576 "$schedule" | awk -v name="$schedule" \
        '{ printf "  %-12s %7.3f s %5d MB\n", name, $1, $2 }'
done

echo "Growth at ten times the threads, schedule random"
for workload in "stencil 410" "locks 100" "look_back 400"; do
    read -r kernel blocks <<<"$workload"
    for count in "$blocks" "$((10 * blocks))"; do
        read -r seconds megabytes < <(median simulate "$kernel" "$count" "$((256 * count))" random)
        printf '  %-10s %8d threads %7.3f s %5d MB\n' "$kernel" "$((256 * count))" "$seconds" "$megabytes"
    done
done
