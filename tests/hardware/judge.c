/** @file
 * What is left out of the comparison, and the bounds for approximate instructions.
 * docs/instructions.md gives the reasons.
 */
#include "judge.h"

#include <math.h>

#include "sim/exec/arithmetic.h"

static bool is_nan(Type type, uint64_t bits) {
    return isnan(float_value(type, bits, false));
}

static bool is_library(const Form *form) {
    return ends_with(form->words[0], "_library");
}

/** Whether ptxas decides which NaN comes out: by the order of operands, or by dropping an
 * instruction that changes no number. */
static bool leaves_nan_open(const Form *form, const Case *inputs) {
    if (is_library(form) || form_has(form, "cancelling") ||
        has_word("cvt.f32.f32 cvt.f64.f64", form->name) || ends_with(form->name, " 1."))
        return true;
    bool computes = false;
    static const char *const opcodes[] = {"add", "sub", "mul", "fma", "mad", "min", "max"};
    for (size_t i = 0; i < COUNT_OF(opcodes); i++) computes |= form_has(form, opcodes[i]);
    uint32_t nans = 0;
    for (uint32_t i = 0; computes && i < INPUT_COUNT; i++)
        nans += form->inputs[i].type == TYPE_F64 && is_nan(TYPE_F64, inputs->of[i]);
    return nans > 1;
}

void settle_answers(const Form *form, const Case cases[CASE_COUNT], Answer answers[CASE_COUNT]) {
    const bool is_nth_bit = form_has(form, "fns");
    const Type type = is_library(form) ? form->result_type : form->first_type;
    for (uint32_t i = 0; i < CASE_COUNT; i++) {
        if (is_nth_bit && (uint32_t)cases[i].of[1] == 0x80000000) answers[i].x = 0;
        if (type != TYPE_F32 && type != TYPE_F64) continue;
        // An atomic's sum is in y; its x is only a copy.
        uint64_t *result = form->family->setting == SETTING_MEMORY ? &answers[i].y : &answers[i].x;
        if (is_nan(type, *result) && leaves_nan_open(form, &cases[i]))
            *result = float_bits(type, NAN, ROUND_NEAREST);
    }
}

bool is_approximate(const Form *form) {
    return form_has(form, "approx") || form_has(form, "full") || is_library(form);
}

/** The distance from that value to the next that is further from zero. */
static double last_place(Type type, uint64_t bits) {
    const double value = float_value(type, bits, false);
    const double next = float_value(type, bits + 1, false);
    return isfinite(next) ? fabs(next - value) : fabs(value - float_value(type, bits - 1, false));
}

/** How far the card may be from the true `result`, whose last place is `ulp`. */
static double bound_of(const Form *form, Type type, double a, double result, double ulp) {
    const double size = fabs(result);
    if (type == TYPE_F16) return form_has(form, "ex2") ? size * exp2(-9.9) : exp2(-10.987);
    if (type == TYPE_BF16) return form_has(form, "ex2") ? size * 0x1p-7 : 0x1p-8;
    if (type == TYPE_F64 && form_has(form, "ftz")) return ulp * 0x1p32;
    if (form_has(form, "sin") || form_has(form, "cos"))
        return fabs(a) <= 2 * M_PI ? exp2(-20.5) : fabs(a) <= 100 * M_PI ? exp2(-14.7) : INFINITY;
    if (form_has(form, "lg2")) return a > 0.5 && a < 2 ? 0x1p-22 : size * 0x1p-22;
    // This bound alone is stated from the rounded result, so the half place is already in it.
    if (form_has(form, "ex2")) return 2 * ulp - ulp / 2;
    if (form_has(form, "tanh")) return size * 0x1p-11;
    if (form_has(form, "sqrt")) return size * 0x1p-23;
    if (form_has(form, "rsqrt") && type == TYPE_F32) return size * exp2(-22.9);
    return form_has(form, "rcp") ? ulp : 2 * ulp;
}

static bool lane_is_within_bound(const Form *form, Type type, uint64_t a, uint64_t simulated,
                                 uint64_t card) {
    if (simulated == card) return true;
    const double ours = float_value(type, simulated, false);
    const double theirs = float_value(type, card, false);
    if (!isfinite(ours) || !isfinite(theirs) || (ours == 0 && theirs == 0)) return false;
    // The simulator's result is the true one, rounded, which adds up to half a place.
    const double ulp = last_place(type, simulated);
    const double bound = bound_of(form, type, float_value(type, a, false), ours, ulp);
    return fabs(ours - theirs) <= MAX(bound + ulp / 2, ulp);
}

bool is_within_bound(const Form *form, const Case *inputs, uint64_t simulated, uint64_t card) {
    const Type type = form->result_type;
    const uint64_t a = inputs->of[0];
    if (type != TYPE_F16X2 && type != TYPE_BF16X2)
        return lane_is_within_bound(form, type, a, simulated, card);
    const Type lane = type == TYPE_F16X2 ? TYPE_F16 : TYPE_BF16;
    return lane_is_within_bound(form, lane, a, simulated & 0xFFFF, card & 0xFFFF) &&
           lane_is_within_bound(form, lane, a >> 16, simulated >> 16, card >> 16);
}
