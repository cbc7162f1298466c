/** @file
 * A lab for the tests: a grid of three dimensions, constant memory, and floats.
 */
#include "check/check.h"
#include "../spread.h"

enum { TAPS = 3 };

static void run_case(Check *check, Shape size, Shape block) {
    check_case(check, "right", "a volume of %u x %u x %u", size.x, size.y, size.z);
    const size_t layer = (size_t)size.x * size.y, count = layer * size.z;
    float weights[TAPS];
    for (size_t i = 0; i < TAPS; i++) weights[i] = (float)random_unit(check_random(check));
    if (!check_constant(check, "weights", weights, TAPS, sizeof(float))) return;

    // The first layers are empty, so that some results are zero.
    float *values = check_scratch(check, count, sizeof(float));
    for (size_t i = 2 * layer; i < count; i++) values[i] = (float)random_unit(check_random(check));
    double *expected = check_scratch(check, count, sizeof(double));
    for (size_t i = 0; i < count; i++) {
        expected[i] = (double)weights[1] * values[i];
        if (i >= layer) expected[i] += (double)weights[0] * values[i - layer];
        if (i + layer < count) expected[i] += (double)weights[2] * values[i + layer];
    }
    const Buffer *in = check_input(check, "in", values, count, sizeof(float));
    const Buffer *out = check_output(check, "out", count, sizeof(float));
    const Shape grid = {blocks_for(size.x, block.x), blocks_for(size.y, block.y),
                        blocks_for(size.z, block.z)};
    if (CHECK_LAUNCH_GRID(check, "blur", grid, block, arg_buffer(out), arg_buffer(in),
                          arg_u32(size.x), arg_u32(size.y), arg_u32(size.z)))
        check_floats(check, out, expected, (Tolerance){.absolute = 1e-7, .relative = 1e-6});
}

static void run(Check *check) {
    run_case(check, SHAPE(5, 7, 9), SHAPE(4, 2, 3));
    run_case(check, check_on_gpu(check) ? SHAPE(201, 99, 67) : SHAPE(9, 3, 4), SHAPE(8, 4, 2));
}

static const char *const kernels[] = {"blur(float *out, const float *in, int nx, int ny, int nz)",
                                      NULL};

static const RubricItem rubric[] = {
    {.name = "right", .points = 7, .summary = "every value is right"},
    {.name = "race-free", .points = 3, .summary = "no race", .fails_on_any_finding = true},
    {0},
};

DEFINE_LAB(.title = "Blur", .kernels = kernels, .rubric = rubric, .run = run);
