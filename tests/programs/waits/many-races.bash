#!/usr/bin/env bash
# usage: many-races.bash LINES
# Prints a program with that many racy lines, from line 2 on. Nearly every pair of them is a race.
echo '__global__ void k(int *p) {'
for ((line = 0; line < $1; line++)); do
    echo "    p[(threadIdx.x * 7 + $line) % 61] += threadIdx.x;"
done
echo '}
int main() {
    int *d = nullptr;
    cudaMalloc(&d, 61 * sizeof *d);
    cudaMemset(d, 0, 61 * sizeof *d);
    k<<<2, 32>>>(d);
    return cudaDeviceSynchronize() != cudaSuccess;
}'
