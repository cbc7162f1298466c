#include "scatter_plot.h"

#include <math.h>

enum { LEFT = 70, TOP = 70, DECADE = 90, FIRST_POWER = -3, DECADES = 6, SIDE = DECADE * DECADES };

static double along(double milliseconds) {
    return DECADE * fmin(fmax(log10(milliseconds) - FIRST_POWER, 0), DECADES);
}

static void append_axes(Text *svg) {
    static const char *const ticks[] = {"1 µs", "10 µs", "0.1 ms", "1 ms", "10 ms", "0.1 s", "1 s"};
    const double band = DECADE * log10(2);
    text_printf(svg, "<path d=\"M%d %dv%.1fL%.1f %dh%.1fv%.1fL%.1f %dz\" fill=\"#e3eefb\"/>\n",
                LEFT, TOP + SIDE, -band, LEFT + SIDE - band, TOP, band, band, LEFT + band,
                TOP + SIDE);
    for (int32_t i = 0; i <= DECADES; i++)
        text_printf(svg,
                    "<path d=\"M%d %dv%dM%d %dh%d\" stroke=\"#ddd\"/>\n"
                    "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n"
                    "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n",
                    LEFT + i * DECADE, TOP, SIDE, LEFT, TOP + i * DECADE, SIDE, LEFT + i * DECADE,
                    TOP + SIDE + 18, ticks[i], LEFT - 6, TOP + SIDE - i * DECADE + 4, ticks[i]);
    text_printf(svg,
                "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">measured</text>\n"
                "<text transform=\"translate(16 %d) rotate(-90)\" text-anchor=\"middle\">estimated"
                "</text>\n",
                LEFT + SIDE / 2, TOP + SIDE + 38, TOP + SIDE / 2);
}

void append_scatter_plot(Text *svg, const Comparison *rows, uint32_t count) {
    static const char title[] = "Estimated against measured time, on an NVIDIA H200";
    text_printf(
        svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"640\" height=\"660\" "
        "viewBox=\"0 0 640 660\" role=\"img\" font-family=\"sans-serif\" font-size=\"12\" "
        "fill=\"#222\">\n<title>%s</title>\n"
        "<rect width=\"100%%\" height=\"100%%\" rx=\"6\" fill=\"#fff\"/>\n"
        "<text x=\"20\" y=\"28\" font-size=\"16\" font-weight=\"bold\">%s</text>\n"
        "<text x=\"20\" y=\"47\" fill=\"#666\">A dot for each version and input. The band is "
        "a factor of two; a miss has its lab's number.</text>\n",
        title, title);
    append_axes(svg);
    for (const Comparison *row = rows; row < rows + count; row++) {
        const double x = LEFT + along(row->measured), y = TOP + SIDE - along(row->estimated);
        text_printf(svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"%s\" opacity=\".7\"/>\n",
                    x, y, is_within_two(row) ? "#0b5cc4" : "#c4222e");
        if (!is_within_two(row))
            text_printf(svg, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"10\">%s</text>\n", x + 5,
                        y + 4, row->lab);
    }
    text_append(svg, "</svg>\n");
}
