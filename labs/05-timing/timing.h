/** @file
 * What the parts of lab 05's checker share.
 */
#ifndef LAB_05_TIMING_H
#define LAB_05_TIMING_H

#include "check/host_code.h"

typedef enum { KERNEL_PLAIN, KERNEL_ATOMIC, KERNEL_COUNT } KernelKind;
enum { AMOUNT = 10, FEWEST_SAMPLES = 5, SWEEP_COUNT = 3, ROW_COUNT = KERNEL_COUNT * SWEEP_COUNT };

static inline const char *kernel_word(KernelKind kernel) {
    return kernel == KERNEL_PLAIN ? "plain" : "atomic";
}

/** What the program printed for one kernel and one number of cells. */
typedef struct {
    double microseconds;
    bool says_right;
} Printed;

/** False if the output has no such row. */
bool find_printed(const char *output, KernelKind kernel, uint32_t cell_count, Printed *printed);

/** The checker runs the program once for each. */
typedef enum {
    EXPERIMENT_SLOW_START, ///< A kernel's first launch takes far longer than any other.
    EXPERIMENT_FAST_START, ///< It takes less than any other, so a result that counts it changes.
    EXPERIMENT_RISING,     ///< Each launch takes longer than the one before,
    EXPERIMENT_FALLING,    ///< or less long. No slip in finding the median is right for both.
    EXPERIMENT_SABOTAGE,   ///< The checker spoils the sums of some launches.
    EXPERIMENT_WIDE,       ///< Likewise, among many cells.
    EXPERIMENT_COUNT
} ExperimentKind;

/** A pair of events, and the deeds between them. */
typedef struct {
    uint32_t first, end;
    uint32_t start_line, stop_line;
} Interval;

/** The launches of one kernel on one number of cells. */
typedef struct {
    VECTOR(double) samples; ///< In microseconds, as the program read them.
    uint32_t exact_launches;
    uint32_t inexact_launches;
    bool was_ever_exact;  ///< Before the checker spoiled anything.
    Interval first_timed; ///< Or the latest that has a flaw.
    uint32_t launch_line;
    uint32_t stale_line; ///< Of a timed launch that left other sums than it should; or 0.
    char *flaw;          ///< Why a time that the program read is no sample; or NULL.
    uint32_t flaw_line;
} Row;

/** A call that takes time on the device, or makes the host wait. */
typedef struct {
    char name[CALL_NAME_SIZE];
    uint32_t line;
    Row *row; ///< NULL unless it is a launch of one of the two kernels.
    bool is_exact;
    uint64_t nanoseconds;
} Deed;

typedef struct {
    uint64_t event;
    uint32_t deed_count; ///< When it was last recorded.
    uint32_t line;
} Stamp;

typedef struct {
    ExperimentKind kind;
    const PtxFunction *kernels[KERNEL_COUNT];
    uint32_t n;
    uint32_t cell_counts[SWEEP_COUNT];
    Random random;
    bool is_warm[KERNEL_COUNT];
    Row rows[ROW_COUNT]; ///< By number of cells, then by kernel.
    VECTOR(Deed) deeds;
    VECTOR(Stamp) stamps;
    const char *output;
} Experiment;

/** An Observer whose context is an Experiment. */
void observe_call(void *context, TracedCall *call);
/** Makes the row's timed interval the story of the next wrong answer. */
void tell_interval(Check *check, const Experiment *experiment, const Row *row);
void experiment_free(Experiment *experiment);

/** Runs the program on the card, and sets our own times beside its own. */
void time_on_card(Check *check);

#endif
