/** @file
 * Every kernel in cases.cu gets the verdict written above it, with `-G` and optimised.
 */
#include <stdlib.h>

#include "../unit/unit.h"
#include "compile/source.h"
#include "harness.h"

#define CASES "tests/sim/cases.cu"

typedef struct {
    Probe probe;
    char name[64];
    char expected[32];
    char words[64];
    bool needs_debug_build;
    VECTOR(uint32_t) lines;
} Case;

static bool tells(const Finding *finding, const Case *test) {
    uint32_t named = 0;
    for (uint32_t i = 0; i < test->lines.count; i++) {
        bool is_named = false;
        for (uint32_t k = 0; k < finding->places.count; k++)
            is_named |= finding->places.items[k].line == test->lines.items[i];
        named += is_named;
    }
    return named == test->lines.count && (strstr(finding->message, test->words) ||
                                          (finding->cause && strstr(finding->cause, test->words)));
}

/** The optimiser may move lines and merge accesses, so there only the verdict must stay. */
static bool is_as_expected(const Observed *observed, const Case *test, bool is_exact) {
    const Findings *findings = &observed->findings;
    if (equals(test->expected, "unsupported"))
        return observed->refusal && strstr(observed->refusal, test->words) &&
               (!test->lines.count || observed->refused_line == test->lines.items[0]);
    const bool is_note = equals(test->expected, "note");
    const bool is_clean = equals(test->expected, "clean");
    if (observed->refusal || findings_have_error(findings) == (is_note || is_clean)) return false;
    if (is_clean) return findings->count == 0 || findings->items[0].idiom == IDIOM_EARLY_RETURN;
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        const bool is_kind = is_note || (finding->severity == SEVERITY_ERROR &&
                                         equals(finding_kind_name(finding->kind), test->expected));
        if (is_kind && (!is_exact || tells(finding, test))) return true;
    }
    return false;
}

static void run_case(const PtxModule *module, Case *test, bool is_exact) {
    test->probe.kernel = test->name;
    Observed observed = run_probe(module, &test->probe);
    if (!EXPECT(is_as_expected(&observed, test, is_exact))) {
        fprintf(stderr, "    %s (%s) is not %s. %s\n", test->name, is_exact ? "-G" : "optimised",
                test->expected, observed.refusal ? observed.refusal : "");
        for (uint32_t i = 0; i < observed.findings.count; i++) {
            const Finding *finding = &observed.findings.items[i];
            fprintf(stderr, "    %s, line %u: %s. %s\n", finding->schedule,
                    finding->places.count ? finding->places.items[0].line : 0, finding->message,
                    finding->cause ? finding->cause : "");
        }
    }
    observed_free(&observed);
}

static void copy_until(char *to, size_t size, const char *from, const char *ends) {
    snprintf(to, size, "%.*s", (int)strcspn(from, ends), from);
}

static void read_heading(const char *heading, Case *test) {
    char *rest = NULL;
    test->probe.blocks = (uint32_t)strtoul(heading, &rest, 10);
    test->probe.threads = (uint32_t)strtoul(rest + strlen(" x "), &rest, 10);
    copy_until(test->expected, sizeof test->expected, rest + strlen(", "), ", ");
    test->needs_debug_build = strstr(rest, " in -G") != NULL;
    const char *quote = strchr(rest, '"');
    copy_until(test->words, sizeof test->words, quote ? quote + 1 : "", "\"");
    test->lines.count = 0;
}

int main(void) {
    Text text = {0};
    EXPECT(source_read(CASES, SIZE_MAX, &text));
    PtxModule *debug = compile_kernels(CASES, "-G");
    PtxModule *optimised = compile_kernels(CASES, "-lineinfo");
    Case test = {0};
    for (uint32_t number = 1;; number++) {
        char *line = source_line(text_string(&text), number);
        if (!line) break;
        if (starts_with(line, "// case: ")) read_heading(line + strlen("// case: "), &test);
        if (starts_with(line, "CASE("))
            copy_until(test.name, sizeof test.name, line + strlen("CASE("), ")");
        if (ends_with(line, "// here")) PUSH(test.lines, number);
        if (equals(line, "}") && *test.name) {
            run_case(debug, &test, true);
            if (!test.needs_debug_build) run_case(optimised, &test, false);
            *test.name = '\0';
        }
        free(line);
    }
    free(test.lines.items);
    text_free(&text);
    ptx_destroy(debug);
    ptx_destroy(optimised);
    return unit_finish();
}
