#include "compile/listing.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char ptx_operations[] = "ld ldu st atom red membar fence bar barrier";
static const char sass_operations[] = "LD LDG LDS ST STG STS ATOM ATOMG ATOMS RED REDG MEMBAR BAR";

/** A `.loc` of the PTX, and the line of the listed file that it stands for. */
typedef struct {
    uint64_t place[3];
    uint32_t line;
} Location;

typedef VECTOR(Location) Locations;

/** The next line without its indent, to free(); NULL at the end. */
static char *take_line(const char **rest) {
    *rest += strspn(*rest, " \t\n");
    const size_t length = strcspn(*rest, "\n");
    *rest += length;
    return length ? copy_substring(*rest - length, length) : NULL;
}

static bool is_listed_file(const char *quoted, const Workspace *workspace, const char *path) {
    char *name = copy_unescaped(quoted + 1, strcspn(quoted + 1, "\""));
    char *original = workspace_original_path(workspace, name, NULL);
    const bool is_same = equals(original, path);
    free(original);
    free(name);
    return is_same;
}

static void add_if_wanted(Listing *listing, const char *function, uint32_t line, const char *code,
                          const char *operations) {
    code += strspn(code, " \t{");
    const char *opcode = *code == '@' ? code + strcspn(code, " \t") : code;
    opcode += strspn(opcode, " \t");
    char *stem = copy_substring(opcode, strcspn(opcode, ". \t;"));
    const bool is_wanted = function && has_word(operations, stem) &&
                           !starts_with(opcode + strlen(stem), ".param") &&
                           !starts_with(opcode + strlen(stem), ".local");
    free(stem);
    if (!is_wanted) return;
    Text text = {0};
    for (; *code && *code != ';'; code++)
        if (!isspace((uint8_t)*code) || !strchr(" \t;", code[1]))
            text_append_char(&text, isspace((uint8_t)*code) ? ' ' : *code);
    PUSH(*listing, (ListedInstruction){copy_string(function), line, text_take(&text)});
}

static Location read_location(char *text) {
    Location location = {0};
    for (size_t i = 0; i < COUNT_OF(location.place); i++)
        location.place[i] = strtoull(text, &text, 10);
    return location;
}

static uint32_t add_location(Locations *known, char *directive, uint64_t listed_file) {
    Location location = read_location(directive + strlen(".loc"));
    char *inlined = strstr(directive, "inlined_at");
    if (location.place[0] == listed_file) {
        location.line = (uint32_t)location.place[1];
    } else if (inlined) {
        const Location caller = read_location(inlined + strlen("inlined_at"));
        if (caller.place[0] == listed_file) location.line = (uint32_t)caller.place[1];
        for (uint32_t i = known->count; i-- && !location.line;)
            if (!memcmp(known->items[i].place, caller.place, sizeof caller.place))
                location.line = known->items[i].line;
    }
    PUSH(*known, location);
    return location.line;
}

void listing_read_ptx(Listing *listing, const char *ptx, const Workspace *workspace,
                      const char *path) {
    uint64_t listed_file = UINT64_MAX;
    const char *rest = ptx;
    for (char *text; (text = take_line(&rest)); free(text))
        if (starts_with(text, ".file") && strchr(text, '"') &&
            is_listed_file(strchr(text, '"'), workspace, path))
            listed_file = strtoull(text + strlen(".file"), NULL, 10);

    Locations known = {0};
    char *function = NULL;
    uint32_t line = 0;
    rest = ptx;
    for (char *text; (text = take_line(&rest)); free(text)) {
        if (*text == '.' && (strstr(text, ".entry ") || strstr(text, ".func "))) {
            const char *name = strrchr(text, ' ') + 1;
            free(function);
            function = copy_substring(name, strcspn(name, "("));
            line = 0;
        } else if (starts_with(text, ".loc") && isspace((uint8_t)text[4])) {
            line = add_location(&known, text, listed_file);
        } else {
            add_if_wanted(listing, function, line, text, ptx_operations);
        }
    }
    free(function);
    free(known.items);
}

/** Reads `//## File "a.h", line 1 inlined at "b.cu", line 2`; 0 if neither file is the listed one.
 */
static uint32_t line_in_remark(const char *text, const Workspace *workspace, const char *path) {
    static const char between[] = "\", line ";
    for (const char *open = strchr(text, '"'); open;) {
        const char *close = strstr(open + 1, between);
        if (!close) break;
        if (is_listed_file(open, workspace, path))
            return (uint32_t)strtoul(close + strlen(between), NULL, 10);
        open = strchr(close + 1, '"');
    }
    return 0;
}

void listing_read_sass(Listing *listing, const char *sass, const Workspace *workspace,
                       const char *path) {
    char *function = NULL;
    uint32_t line = 0;
    bool in_remarks = false;
    for (char *text; (text = take_line(&sass)); free(text)) {
        const bool is_remark = starts_with(text, "//## File");
        // A run of remarks goes from the innermost call outward.
        if (is_remark && (!in_remarks || !line)) line = line_in_remark(text, workspace, path);
        in_remarks = is_remark;
        if (starts_with(text, ".text.")) {
            free(function);
            function =
                copy_substring(text + strlen(".text."), strcspn(text, ":") - strlen(".text."));
            line = 0;
        } else if (starts_with(text, "/*") && strstr(text, "*/")) {
            add_if_wanted(listing, function, line, strstr(text, "*/") + 2, sass_operations);
        }
    }
    free(function);
}

void listing_free(Listing *listing) {
    for (uint32_t i = 0; i < listing->count; i++) {
        free(listing->items[i].function);
        free(listing->items[i].text);
    }
    free(listing->items);
    *listing = (Listing){0};
}
