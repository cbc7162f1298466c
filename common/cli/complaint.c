#include "cli/complaint.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/status.h"
#include "cli/activity.h"
#include "report/screen.h"

PRINTF_LIKE(1, 0) static void complain(const char *format, va_list arguments) {
    Text message = {0};
    text_vprintf(&message, format, arguments);
    const Screen screen = screen_for(stderr);
    activity_end();
    fflush(stdout);
    say(&screen, PLAIN, "lab: %s\n", text_string(&message));
    text_free(&message);
}

void warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
}

_Noreturn void usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    _Exit(STATUS_SETUP);
}
