/** @file
 * How a program's output is compared with what is expected.
 */
#include "check/printed.h"

#include <math.h>
#include <stdlib.h>

#include "unit.h"

static bool agrees(const char *expected, const char *printed, const Tolerance *tolerance) {
    char *difference = printed_difference(expected, printed, tolerance);
    const bool is_same = difference == NULL;
    free(difference);
    return is_same;
}

static void expect_difference(const char *expected, const char *printed, const char *words) {
    char *difference = printed_difference(expected, printed, &(Tolerance){.absolute = 0.5});
    EXPECT_CONTAINS(difference, words);
    free(difference);
}

static void test_words(void) {
    EXPECT(agrees("sum = 3\n1, 2\n", "sum=3\r\n\r\n1 ,2", NULL));
    EXPECT(!agrees("12", "1 2", NULL));
    EXPECT(!agrees("0101", "101", NULL));
    EXPECT(!agrees("18446744073709551615", "18446744073709551614", NULL));
    EXPECT(!agrees("yes", "YES", NULL));
    EXPECT(!agrees("1, 2", "1 2", NULL));
    expect_difference("1 2\n3 4\n", "1 2\n3 5\n", "word 2 of line 2 is `5`, but should be `4`, to");
    expect_difference("1 2\n", "1", "ends before `2`");
    expect_difference("1\n", "1\n\x1b[2J", "`?`, but the output should have ended");
}

static void test_numbers(void) {
    const Tolerance *fine = &(Tolerance){.absolute = 0.001};
    EXPECT(agrees("0.124 3 0 x=1e3", "0.125 2.9995 -0.000 x=1000.0", fine));
    EXPECT(!agrees("0.124", "0.1251", fine));
    EXPECT(agrees("1000", "1001", &(Tolerance){.relative = 0.001}));
    EXPECT(!agrees("1", "1.002", &(Tolerance){.relative = 0.001}));
    EXPECT(agrees("1.50", "1.5", &(Tolerance){0}));
    EXPECT(!agrees("1", "1.0000000000000003", &(Tolerance){0}));
    const char *const no_ones[] = {"nan", "-nan", "inf", "1e999", "0x1", "1x", "1e", "\v1", "-1"};
    for (size_t i = 0; i < sizeof no_ones / sizeof *no_ones; i++)
        EXPECT(!agrees("1", no_ones[i], fine));
    EXPECT(agrees("nan inf", "-nan Infinity", fine));
    EXPECT(!agrees("inf", "-inf", &(Tolerance){.relative = 1}));
    EXPECT(!is_close(INFINITY, 1e308, (Tolerance){1, 1}));
    EXPECT(!is_close(NAN, 0, (Tolerance){1, 1}));
    EXPECT(has_fraction("n = 2.5") && has_fraction("1e-3"));
    EXPECT(!has_fraction("The sum is 3. See 1.2.3, e.g. -12"));
}

int main(void) {
    test_words();
    test_numbers();
    return unit_finish();
}
