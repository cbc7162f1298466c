#include "compile/diagnostics.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ERRORS = 5 };

static const char *find_marker(const char *line, const char *const *markers, size_t count) {
    const char *marker = NULL;
    for (size_t i = 0; i < count && !marker; i++) marker = strstr(line, markers[i]);
    return marker;
}

/** Reads `file(12): error: text`, as nvcc's front end writes it, or gcc's `file:12:3: error: text`.
 */
static void read_error(const Workspace *workspace, const char *line, const char *rest,
                       Findings *findings) {
    static const char *const markers[] = {": error", ": fatal error", ": catastrophic error"};
    const char *marker = find_marker(line, markers, COUNT_OF(markers));
    const char *text = marker ? strstr(marker + 1, ": ") : NULL;
    const size_t path_length = strcspn(line, "(:");
    if (!text || *line == ' ' || line + path_length >= marker) return;
    const uint32_t number = (uint32_t)strtoul(line + path_length + 1, NULL, 10);
    if (number == 0) return;

    char *printed = copy_substring(line, path_length);
    char *path = workspace_original_path(workspace, printed, NULL);
    Finding finding = {.kind = FINDING_COMPILE_ERROR,
                       .message = copy_string(text + 2),
                       .topic = copy_string(line)};
    // The half of an overload error that tells what is wrong comes on a later line.
    const char *types = strstr(rest, "argument types are:");
    const char *next_error = strstr(rest, ": error");
    if (types && (!next_error || types < next_error))
        finding.cause = format_string("The %.*s.", (int)strcspn(types, "\n"), types);
    finding_add_place(&finding, path, number, NULL, NULL);
    findings_add(findings, finding);
    free(path);
    free(printed);
}

/** Reads `file(12): warning #63-D: text`. */
static void read_warning(const Workspace *workspace, const char *line, const char *rest,
                         Findings *findings) {
    // Division by zero, a shift too far either way, `=` for `==`, and a missing `return`.
    static const char *const markers[] = {"#39-D: ", "#62-D: ", "#63-D: ", "#187-D: ", "#940-D: "};
    (void)rest;
    const char *marker = find_marker(line, markers, COUNT_OF(markers));
    const char *number = marker ? memrchr(line, '(', (size_t)(marker - line)) : NULL;
    if (!number || *line == ' ') return;

    char *printed = copy_substring(line, (size_t)(number - line));
    bool is_library = false;
    char *path = workspace_original_path(workspace, printed, &is_library);
    if (!is_library) {
        Finding note = {.kind = FINDING_COMPILE_ERROR,
                        .severity = SEVERITY_NOTE,
                        .message = format_string("nvcc warns: %s", strchr(marker, ' ') + 1),
                        .topic = copy_string(marker)};
        finding_add_place(&note, path, (uint32_t)strtoul(number + 1, NULL, 10), NULL, NULL);
        findings_add(findings, note);
    }
    free(path);
    free(printed);
}

typedef void LineReader(const Workspace *workspace, const char *line, const char *rest,
                        Findings *findings);

static void read_lines(const Workspace *workspace, const char *output, LineReader *read,
                       Findings *findings) {
    const uint32_t most = findings->count + MOST_ERRORS;
    while (*output && findings->count < most) {
        const size_t length = strcspn(output, "\n");
        char *line = copy_substring(output, length);
        read(workspace, line, output + length, findings);
        free(line);
        output += length + (output[length] != '\0');
    }
}

void read_diagnostics(const Workspace *workspace, const char *output, Findings *findings) {
    read_lines(workspace, output, read_error, findings);
}

void read_warnings(const Workspace *workspace, const char *output, Findings *findings) {
    read_lines(workspace, output, read_warning, findings);
}
