/** @file
 * Running other programs.
 */
#include "base/process.h"
#include "unit.h"

static ProcessResult run_shell(const char *script, uint32_t seconds, Text *output) {
    const char *const arguments[] = {"sh", "-c", script, NULL};
    return process_run(&(Command){.arguments = arguments, .timeout_seconds = seconds}, output);
}

int main(void) {
    Text output = {0};
    const ProcessResult ended =
        run_shell("echo said; exec >&- 2>&-; sleep 0.1; exit 3", 600, &output);
    EXPECT(ended.end == PROCESS_EXITED && ended.code == 3);
    EXPECT_STRING(text_string(&output), "said\n");
    // Closing its output does not free a program from its time limit.
    EXPECT_EQUAL(run_shell("exec >&- 2>&-; sleep 60", 1, &output).end, PROCESS_TIMED_OUT);
    text_clear(&output);
    const char *const echo[] = {"sh", "-c", "cat; echo noise >&2", NULL};
    process_run(&(Command){echo, .input = "fed\n", .drops_errors = true}, &output);
    EXPECT_STRING(text_string(&output), "fed\n");
    text_free(&output);
    return unit_finish();
}
