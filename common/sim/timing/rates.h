/** @file
 * What things take on an NVIDIA H200, in nanoseconds. Each is read off a run of the small kernels
 * in tests/profile/rates.cu, and none is fitted to a lab's kernel. rates.tsv has such a run; most
 * figures differ by a few percent from one card to the next. Private.
 */
#ifndef SIM_TIMING_RATES_H
#define SIM_TIMING_RATES_H

#define LAUNCH_TIME 2720.0         ///< Between two events.
#define FURTHER_LAUNCH_TIME 1354.0 ///< For each one more.
#define FILL_TIME 1056.0
#define BLOCK_START_TIME 0.602

// How long a warp waits for an answer when nothing else is in the way.
#define L1_LATENCY 25.0
#define L2_LATENCY 142.0
#define MEMORY_LATENCY 340.0
#define FAR_ATOMIC_LATENCY 263.0 ///< In the half of the L2 cache that is further away.
#define SHARED_LATENCY 14.8
#define SHUFFLE_LATENCY 12.3
#define BARRIER_LATENCY 7.6
#define FENCE_LATENCY 135.0
#define SHORTEST_SLEEP 42.0
#define CYCLE 0.505
#define ARITHMETIC_LATENCY (4 * CYCLE)

// The card's memory. A line of four sectors costs at least as much as one scattered sector.
#define SECTOR_READ_TIME 0.0072
#define SECTOR_WRITE_TIME 0.0085
#define SCATTERED_READ_TIME 0.0255
#define SCATTERED_WRITE_TIME 0.0356

// The L2 cache as a whole, for each sector.
#define CACHED_LOAD_TIME 0.0055
#define CACHED_STORE_TIME 0.0069
#define SCATTERED_STORE_TIME 0.0135
#define CACHED_ATOMIC_TIME 0.0097

// Its parts each serve one thing at a time, and an address has its part.
#define QUEUED_LOAD_TIME 0.31      ///< For a line.
#define QUEUED_ATOMIC_TIME 0.72    ///< For a sector.
#define QUEUED_FLOAT_ADD_TIME 1.76 ///< On the sector that the one before it was for.

// One multiprocessor.
#define WAVEFRONT_TIME CYCLE
#define ISSUE_TIME (CYCLE / 4)
#define INTEGER_TIME (CYCLE / 2)
#define DOUBLE_TIME (CYCLE / 2)
#define SPECIAL_TIME (CYCLE * 2) ///< Sines, roots, conversions and counts of bits.

enum {
    L2_BYTES = 32 << 20, ///< The card has 60 MiB, in two halves that keep copies of each other.
    L1_BYTES = 128 << 10,
    L2_PARTS = 72,
    WARPS_PER_MULTIPROCESSOR = 64,
};

#endif
