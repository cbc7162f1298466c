#include "report/screen.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/encoding.h"

/** Fixed, so that a report reads the same everywhere. */
enum { WRAP_COLUMN = 96 };

Screen screen_for(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return (Screen){stream, isatty(fileno(stream)) && !(no_colour && *no_colour) &&
                                !(terminal && equals(terminal, "dumb"))};
}

void say(const Screen *screen, Style style, const char *format, ...) {
    static const char *const codes[] = {"", "1", "2", "1;31", "1;32", "1;33", "1;34"};
    Text text = {0};
    TEXT_PRINTF_REST(&text, format);
    text_mend_utf8(&text);
    for (size_t i = 0; i < text.length; i++) {
        const uint8_t byte = (uint8_t)text.data[i];
        if ((byte < ' ' && byte != '\n') || byte == 0x7F) text.data[i] = byte == '\t' ? ' ' : '?';
    }
    if (screen->has_colour && style != PLAIN)
        fprintf(screen->stream, "\033[%sm%s\033[0m", codes[style], text_string(&text));
    else
        fputs(text_string(&text), screen->stream);
    text_free(&text);
}

void say_wrapped(const Screen *screen, uint32_t indent, const char *text) {
    const size_t width = WRAP_COLUMN - indent;
    while (*text) {
        size_t length = strcspn(text, "\n");
        if (length > width) {
            const char *space = memrchr(text, ' ', width + 1);
            length = space && space != text ? (size_t)(space - text) : strcspn(text + 1, " \n") + 1;
        }
        say(screen, PLAIN, "%*s%.*s\n", (int)indent, "", (int)length, text);
        text += length + (text[length] != '\0');
    }
}
