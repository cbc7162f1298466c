/** @file
 * The benchmark's statistics, CSV, table and plots, from given numbers.
 */
#include <stdlib.h>

#include "bench/plot.h"
#include "bench/results.h"
#include "bench/table.h"
#include "unit.h"

#define HEADER                                                                                     \
    "format,lab,machine,chart,title,kind,parameter,unit,input,version,launch,outcome,runs,"        \
    "median_ms,fastest_ms,slowest_ms,work,rate\n"
#define BARS "1,06,\"A <card> & \"\"co\"\", 1\",bins,Title,bars,bytes,GB/s,"
#define CURVE "1,03,card,sweep,Title,log-curve,threads,adds/s,"

static const char BAR_CSV[] = HEADER                          //
    BARS "random,yours,4 x 64,wrong,,,,,,\n"                  //
    BARS "random,solution,4 x 64,timed,31,0.5,0.4,1,1,2000\n" //
    BARS "random,CUB,,timed,31,1,1,1,1,1000\n"                //
    BARS "random,limit,,timed,31,0.25,0.25,0.25,1,4000\n"     //
    BARS "skewed,yours,4 x 64,racy,3,1250,1000,2000,1,0.8\n";

static const char CURVE_CSV[] = HEADER               //
    CURVE "1,solution,,timed,3,1,1,1,1,1000\n"       //
    CURVE "10,solution,,timed,3,10,10,10,1,100\n"    //
    CURVE "100,solution,,timed,3,100,100,100,1,10\n" //
    CURVE "1000,solution,,wrong,,,,,,\n"             //
    CURVE "10000,solution,,timed,3,100,100,100,1,10\n";

/** What `append` makes of the first chart of `csv`, to free(). */
static char *render(const char *csv, void (*append)(Text *, ChartRows)) {
    Results results = {0};
    Text text = {0};
    if (EXPECT(results_from_csv(csv, &results, &text)))
        append(&text, rows_take_chart(&(ChartRows){results.rows.items, results.rows.count}));
    results_free(&results);
    return text_take(&text);
}

static void test_statistics(void) {
    const Timing odd = timing_of((double[]){9, 1, 2}, 3);
    EXPECT(odd.median == 2 && odd.fastest == 1 && odd.slowest == 9 && odd.runs == 3);
    EXPECT(timing_of((double[]){4, 100, 1, 2}, 4).median == 3);

    Text text = {0};
    const double values[] = {0.012345, 0.99996, 12.345, 4567.8};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        append_figure(&text, values[i]);
        text_append_char(&text, ' ');
    }
    EXPECT_STRING(text.data, "0.0123 1.00 12.3 4568 ");
    text_free(&text);
}

static void test_round_trip(void) {
    Results results = {0};
    Text text = {0};
    if (EXPECT(results_from_csv(BAR_CSV, &results, &text))) {
        EXPECT_STRING(results.rows.items[0].machine, "A <card> & \"co\", 1");
        results_to_csv(&results, &text);
        EXPECT_STRING(text.data, BAR_CSV);
    }
    results_free(&results);
    text_free(&text);
}

static void test_refusals(void) {
    static const char *const cases[][2] = {
        {"", "not a file that"},
        {HEADER, "no measurements"},
        {HEADER "2,a,b\n", "row 2: its format is newer"},
        {HEADER BARS "a,CUB,,timed,3,1,1,1,1,1\n" BARS "a\n", "row 3: it has the wrong number"},
        {HEADER BARS "a,CUB,,timed,3,0,0,0,1,1\n", "times are not positive"},
        {HEADER BARS "a,CUB,,timed,3,nan,1,1,1,1\n", "times are not positive"},
        {HEADER BARS "a,CUB,,timed,3,1,2,3,1,1\n", "fastest <= median"},
        {HEADER BARS "a,CUB,,timed,3,1,1,1,inf,1\n", "`work`"},
        {HEADER BARS "a,CUB,,guessed,3,1,1,1,1,1\n", "`outcome`"},
        {HEADER CURVE "0,CUB,,timed,3,1,1,1,1,1\n", "`input`"},
        {HEADER "1,06,card,../up,Title,bars,a,b,c,CUB,,timed,3,1,1,1,1,1\n", "`chart`"},
        {HEADER "1,06,\"never closed\n", "row 2 has a stray or unclosed quote"},
        {"format,machine,lab\n" BARS "a,CUB,,timed,3,1,1,1,1,1\n", "no column `chart`"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Results results = {0};
        Text error = {0};
        EXPECT(!results_from_csv(cases[i][0], &results, &error));
        EXPECT_CONTAINS(error.data, cases[i][1]);
        results_free(&results);
        text_free(&error);
    }
}

static void test_table(void) {
    char *table = render(BAR_CSV, table_append);
    EXPECT_STRING(
        table,
        "| bytes  | version      |    median ms |      range ms |  GB/s | of limit | of CUB |\n"
        "|--------|--------------|-------------:|--------------:|------:|---------:|-------:|\n"
        "| random | yours        | wrong output |               |       |          |        |\n"
        "|        | solution     |        0.500 |  0.400 - 1.00 |  2000 |    50.0% |   200% |\n"
        "|        | CUB          |         1.00 |   1.00 - 1.00 |  1000 |    25.0% |        |\n"
        "|        | limit        |        0.250 | 0.250 - 0.250 |  4000 |          |   400% |\n"
        "| skewed | yours (racy) |         1250 |   1000 - 2000 | 0.800 |          |        |\n");
    free(table);
}

static void test_plots(void) {
    // The axis runs from 0 to 4000 GB/s over 448 pixels.
    char *bars = render(BAR_CSV, plot_append);
    EXPECT_CONTAINS(bars, "width=\"448.0\" height=\"14\" fill=\"#999\"");
    EXPECT_CONTAINS(bars, "width=\"224.0\" height=\"14\" fill=\"#0072b2\"");
    EXPECT_CONTAINS(bars, ">0.500 ms, 50% of limit<");
    EXPECT_CONTAINS(bars, ">wrong output<");
    EXPECT_CONTAINS(bars, ">1250 ms, racy<");
    EXPECT_CONTAINS(bars, ">A &#60;card&#62; &#38; \"co\", 1<");
    free(bars);

    // A power law is straight between logarithmic axes, and a wrong output breaks the line.
    char *curve = render(CURVE_CSV, plot_append);
    EXPECT_CONTAINS(curve, "d=\"M100.0 94.0L243.0 244.0L386.0 394.0M672.0 394.0\"");
    free(curve);

    const char *const sparse[] = {HEADER CURVE "1,yours,,wrong,,,,,,\n",
                                  HEADER CURVE "1,yours,,timed,3,1,1,1,1,1\n",
                                  HEADER BARS "a,yours,,wrong,,,,,,\n"};
    for (size_t i = 0; i < COUNT_OF(sparse); i++) {
        char *svg = render(sparse[i], plot_append);
        EXPECT(ends_with(svg, "</svg>\n") && !strstr(svg, "nan") && !strstr(svg, "inf"));
        free(svg);
    }
}

static void test_spreadsheet(void) {
    static const char saved[] =
        "sep=;\nMy runs\nLab; "
        "format;machine;chart;title;kind;parameter;unit;input;version;launch;outcome;"
        "runs;median_ms;fastest_ms;slowest_ms;work;rate\n;;\n"
        "11; 1;A, B;load;Title;curve;load;x/s;0,5;CUB;;timed;3;1,5;1;2,25;3;2000\n";
    static const char ours[] =
        "1,11,\"A, B\",load,Title,curve,load,x/s,0.5,CUB,,timed,3,1.5,1,2.25,3,2000\n";
    Results results = {0};
    Text text = {0};
    EXPECT(results_from_csv(saved, &results, &text));
    results_to_csv(&results, &text);
    EXPECT_STRING(text.data + strlen(HEADER), ours);
    results_free(&results);

    char *joined = format_string("%s%s", BAR_CSV, CURVE_CSV);
    EXPECT(results_from_csv(joined, &results, &text));
    EXPECT_EQUAL(results.rows.count, 10);
    free(joined);
    results_free(&results);
    text_free(&text);
}

int main(void) {
    test_statistics();
    test_round_trip();
    test_refusals();
    test_table();
    test_plots();
    test_spreadsheet();
    return unit_finish();
}
