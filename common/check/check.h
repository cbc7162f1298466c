/** @file
 * The checker API: all that a lab's `check.c` includes.
 *
 * The student writes kernels; the checker makes inputs, launches the kernels, and judges what they
 * leave in device memory. Its `run` function is called once for each build and each schedule,
 * several at a time, and with `--gpu` once more on the card. So it keeps no state outside its
 * `Check`, and draws all randomness from check_random().
 *
 * `run` is a series of cases. A case belongs to one item of the rubric, and any error that the
 * simulator finds during the case fails that item.
 */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "check/tolerance.h"
#include "finding/finding.h"
#include "sim/tally.h"

typedef struct Check Check;
typedef struct Buffer Buffer;
struct Bench;

/** One line of the rubric, and one test in the lab's bats file. */
typedef struct {
    const char *name; ///< "exact-sums".
    uint32_t points;
    const char *summary; ///< What it asks for: "every cell holds its exact sum".
    /** Names of earlier items, separated by spaces, without which this one earns nothing. It keeps
     * a fast but wrong kernel, or the starter, from collecting points. May be NULL. */
    const char *needs;
    /** Whether an error that the simulator finds in any case fails this item too. */
    bool fails_on_any_finding;
    /** Whether a race in one of its cases leaves it standing, so that a step can earn points before
     * the fences are in. Give the rubric an item that fails on any finding as well. */
    bool tolerates_races;
} RubricItem;

typedef struct {
    const char *title; ///< "The lost update".
    /** The kernels that the file must define, as declared there; ends in NULL. For example
     * `"add_to_cells(int *cells, const float2 *points, unsigned n)"`. The student may add or drop
     * `const`, `volatile` and `__restrict__`, and rename the parameters. */
    const char *const *kernels;
    const RubricItem *rubric;  ///< Ends in an item with no name.
    uint32_t forbidden_idioms; ///< The `Idiom`s that are errors in this lab, not notes.
    void (*run)(Check *check);
    /** The smallest cases that the contract allows, best with two to four threads at work. Their
     * launches are searched, and it is called again for each way in which one can end. Without it
     * that is done with `run`, and far less is covered. May be NULL. */
    void (*search)(Check *check);
    /** What `lab profile` runs. With LAB_BENCHMARK here, that is a sample of `bench/bench.c`. If
     * not, it is the largest case of `profile`, or if that is NULL too, of `run`. */
    void (*benchmark)(struct Bench *bench);
    void (*profile)(Check *check);
    bool has_host_code; ///< The student writes a whole program: see check/host_code.h.
} Lab;

/** Defines the lab: `DEFINE_LAB(.title = ..., .run = run);`. The build supplies the symbol. */
#define DEFINE_LAB(...) const Lab LAB_SYMBOL = {__VA_ARGS__}

#ifdef LAB_BENCHMARK
void LAB_BENCHMARK(struct Bench *bench);
#endif

/** Begins the function in `hidden/check.c`, which includes "../check.c" and is built in its place.
 * Its cases run after the others. Students do not get them, and learn only that one has failed. */
#define HIDDEN_CASES(check)                                                                        \
    void HIDDEN_SYMBOL(Check *(check));                                                            \
    void HIDDEN_SYMBOL(Check *(check))

/** @name Cases */
/**@{*/

/** Starts a case of the rubric item `item`, and frees the buffers and scratch memory of the case
 * before. The description completes "with ...": "3 blocks of 64 threads". */
void check_case(Check *check, const char *item, const char *description, ...) PRINTF_LIKE(3, 4);
/** True on a real GPU, where sizes should be larger and nothing is counted. */
bool check_on_gpu(const Check *check);
/** True on the simulator if the running build is the code that a card of `architecture` gets: 90
 * for sm_90. A file that never tests `__CUDA_ARCH__` has the same code for all. */
bool check_serves(const Check *check, uint32_t architecture);
/** The oldest architecture that the file compiles for, from 75 up; 0 on a GPU. */
uint32_t check_oldest_architecture(const Check *check);
/** True under the `warp` schedule, the one where `__activemask()` shows whole warps. */
bool check_in_lockstep(const Check *check);
/** True on the simulator in the optimised build. Judge cost only there: under `-G` every mention of
 * an element is a load, and a wide load may be several. It is false under `stale` and `search`. */
bool check_counts_cost(const Check *check);
/** The condition of a loop whose body is one hard case of `item`:
 *
 *     while (check_under(check, "sums", HARDSHIP_PAUSES)) run_case(check, &two_blocks);
 *
 * The body runs in one trial only, never on a GPU, and not if the item has failed already. It runs
 * once, or for HARDSHIP_PAUSES once for each of the first 100 steps of thread 0 of block 0. */
bool check_under(Check *check, const char *item, Hardship hardship);
/** Seeded from `--seed`, the schedule and the case. */
Random *check_random(Check *check);
/** Zeroed host memory that lives until the next case. */
void *check_scratch(Check *check, size_t count, size_t element_size);
/**@}*/

/** @name Device memory
 * Buffers live until the next case. Findings call them by `name`, so use the parameter's name. */
/**@{*/

/** A buffer that kernels may only read. */
Buffer *check_input(Check *check, const char *name, const void *values, size_t count,
                    size_t element_size);
/** A buffer that starts with `values`, or with zeros if that is NULL, and that kernels update. */
Buffer *check_state(Check *check, const char *name, const void *values, size_t count,
                    size_t element_size);
/** Like check_state(), for memory that the host or another GPU updates while the kernel runs. On
 * the simulator, any access to it but an atomic of system scope is a race. */
Buffer *check_system_state(Check *check, const char *name, const void *values, size_t count,
                           size_t element_size);
/** An uninitialised buffer. Its bytes are CHECK_POISON; using one before writing it is a finding.
 */
Buffer *check_output(Check *check, const char *name, size_t count, size_t element_size);
/** Marks a buffer as data that threads hand over to each other: on the simulator, even atomic
 * accesses to it race unless a barrier, or a release and an acquire, order them. */
void check_require_order(Check *check, const Buffer *buffer);
/** A copy of what the buffer holds now, which lives until the next case. */
void *check_read(Check *check, const Buffer *buffer);
/** Copies `values` to the start of the student's `__constant__` variable `name`, for the
 * launches of this case. False if there is no such variable, or it is too small: every item has
 * then failed, and the checker should leave the case. */
bool check_constant(Check *check, const char *name, const void *values, size_t count,
                    size_t element_size);

enum { CHECK_POISON = 0xA5 };
/**@}*/

/** @name Launches */
/**@{*/

/** A kernel argument; make one with the `arg_` functions. */
typedef struct {
    uint64_t bits;
    uint32_t size;
} Argument;

Argument arg_buffer(const Buffer *buffer);
/** A pointer to element `index`, to hand a kernel a range that is not aligned. */
Argument arg_element(const Buffer *buffer, size_t index);
Argument arg_i32(int32_t value);
Argument arg_u32(uint32_t value);
Argument arg_u64(uint64_t value);
Argument arg_f32(float value);
Argument arg_f64(double value);

/** The size of a grid or a block, like a `dim3`: a `y` or `z` that is left out counts as 1. */
typedef struct {
    uint32_t x, y, z;
} Shape;

/** `SHAPE(16, 16)`, or `SHAPE(8, 8, 4)`. */
#define SHAPE(...) ((Shape){.x = __VA_ARGS__})

typedef struct {
    const char *kernel; ///< Its plain name: "add_to_cells".
    uint32_t blocks;
    uint32_t threads;
    Shape grid;            ///< In place of `blocks`, for two or three dimensions.
    Shape block;           ///< Likewise in place of `threads`.
    uint32_t shared_bytes; ///< Dynamic shared memory.
    /** On the simulator, the most blocks that run at once; 0 for as many as its card holds. A small
     * number exposes a kernel that waits for a block that has not started. */
    uint32_t resident_blocks;
    /** On the simulator, the instructions after which the launch counts as a hang; 0 for the
     * default of 20 million plus 10,000 a thread. Keep it far above what a right answer needs. */
    uint64_t instruction_budget;
    /** For the simulator only: the checker has withheld something that the kernel waits for. Once
     * every thread waits, the launch counts as finished, and memory can be read as it stands. */
    bool may_stall;
    /** All blocks run at once, so they may wait for each other, and `grid.sync()` works. Keep the
     * grid to what the smallest card holds: about 100 blocks of 128 threads. */
    bool is_cooperative;
    /** Any rounding of its float sums is right, so the search need not try their orders. */
    bool tolerates_rounding;
    /** Under HARDSHIP_PAUSES, a pause at a CAS ends as soon as the word has changed and changed
     * back. */
    bool wakes_on_return;
    const Argument *arguments;
    size_t argument_count;
} Launch;

/** Runs a kernel and waits for it. False if it did not run to its end: the item has then failed,
 * and the checker should leave the case. A race alone does not make it false. */
bool check_launch(Check *check, const Launch *launch);

/** Fills in a Launch's arguments: `&(Launch){.kernel = ..., ARGUMENTS(arg_i32(n))}`. */
#define ARGUMENTS(...)                                                                             \
    .arguments = (const Argument[]){__VA_ARGS__},                                                  \
    .argument_count = sizeof((const Argument[]){__VA_ARGS__}) / sizeof(Argument)

/** The usual launch: `CHECK_LAUNCH(check, "add", 4, 256, arg_buffer(cells), arg_i32(10))`. */
#define CHECK_LAUNCH(check, name, block_count, thread_count, ...)                                  \
    check_launch(check, &(Launch){.kernel = (name),                                                \
                                  .blocks = (block_count),                                         \
                                  .threads = (thread_count),                                       \
                                  ARGUMENTS(__VA_ARGS__)})

/** Likewise in two or three dimensions: `CHECK_LAUNCH_GRID(check, "blur", SHAPE(4, 3),
 * SHAPE(16, 16), arg_buffer(image))`. */
#define CHECK_LAUNCH_GRID(check, name, grid_shape, block_shape, ...)                               \
    check_launch(check, &(Launch){.kernel = (name),                                                \
                                  .grid = (grid_shape),                                            \
                                  .block = (block_shape),                                          \
                                  ARGUMENTS(__VA_ARGS__)})

/** The counts of the latest launch; NULL on a GPU. */
const Work *check_work(Check *check);
/** Its accesses to one buffer; NULL on a GPU. */
const Tally *check_tally(Check *check, const Buffer *buffer);
/**@}*/

/** @name Judgement
 * Each returns `holds`. When that is false the item fails with a `wrong-answer` finding; only an
 * item's first is shown, so these can stand in a loop. Say what was wanted and what was found. */
/**@{*/

/** Judges the item of the current case. */
bool check_that(Check *check, bool holds, const char *message, ...) PRINTF_LIKE(3, 4);
/** Judges any item. `line`, unless 0, is the line of the student's file to show. */
bool check_item(Check *check, const char *item, uint32_t line, bool holds, const char *message, ...)
    PRINTF_LIKE(5, 6);
/** Judges the item of the current case by a buffer of `float` or `double`: each element must be
 * close to its `expected` value. One that no kernel wrote is wrong, whatever the tolerance. */
bool check_floats(Check *check, const Buffer *buffer, const double *expected, Tolerance tolerance);
/**@}*/

#endif
