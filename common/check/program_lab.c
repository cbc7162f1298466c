/** @file
 * Reads `lab.txt`: lines of `name: value`, first for the lab, and then under an `[item]` each.
 */
#include "check/program_lab.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "check/case_runs.h"

enum { LAB_FILE_VERSION = 1, LARGEST_LAB_FILE = 1 << 20, MOST_POINTS = 10000 };

#define LAB_SETTINGS "version title tolerance"
#define ITEM_SETTINGS "points summary needs tolerance allow-host race-free accesses-per-thread"

typedef struct {
    ProgramLab *program;
    const char *path;
    Text *problem;
    uint32_t line;
    uint32_t item_line; ///< Of the current item's heading.
    ItemRule usual;     ///< What each item starts from.
    Text given;         ///< The names of the settings of the current part.
    Text with_cases;    ///< The names of the items so far that ask for output.
} LabFileReader;

static bool PRINTF_LIKE(2, 3) reject(const LabFileReader *reader, const char *format, ...) {
    text_printf(reader->problem, "%s:%u: ", reader->path, reader->line);
    TEXT_PRINTF_REST(reader->problem, format);
    return false;
}

/** "0.001", "0.01%" or "0.001 + 0.01%". */
static bool parse_tolerance(const char *text, Tolerance *tolerance) {
    *tolerance = (Tolerance){-1, -1};
    for (char *end = NULL;; text = end + 1) {
        text += strspn(text, " ");
        const double value = strtod(text, &end);
        if (end == text || !strchr("0123456789.", *text) || !isfinite(value)) return false;
        end += strspn(end, " ");
        const bool is_share = *end == '%';
        double *part = is_share ? &tolerance->relative : &tolerance->absolute;
        if (*part >= 0) return false;
        *part = is_share ? value / 100 : value;
        end += is_share + strspn(end + is_share, " ");
        if (!*end) break;
        if (*end != '+') return false;
    }
    *tolerance = (Tolerance){MAX(tolerance->absolute, 0), MAX(tolerance->relative, 0)};
    return true;
}

static bool read_tolerance(const LabFileReader *reader, const char *value, ItemRule *rule) {
    rule->has_tolerance = true;
    return parse_tolerance(value, &rule->tolerance) ||
           reject(reader, "a tolerance is like `0.001`, `0.01%%` or `0.001 + 0.01%%`, not `%s`",
                  value);
}

static bool is_item(const ProgramLab *program, const char *name, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (equals(program->rubric.items[i].name, name)) return true;
    return false;
}

static bool read_needs(const LabFileReader *reader, char *value, RubricItem *item) {
    ProgramLab *program = reader->program;
    Text names = {0};
    const char *name = NULL;
    while ((name = strsep(&value, " ,")) &&
           (!*name || is_item(program, name, program->rubric.count - 1)))
        if (*name) text_printf(&names, "%s%s", names.length ? " " : "", name);
    if (names.length) item->needs = arena_take(&program->strings, text_take(&names));
    return !name || reject(reader, "`needs` names `%s`, which is no earlier item", name);
}

static bool read_demand(const LabFileReader *reader, Demand demand, ItemRule *rule) {
    if (rule->demand != ASKS_FOR_OUTPUT)
        return reject(reader, "`race-free` and `accesses-per-thread` each need an item to itself");
    rule->demand = demand;
    return true;
}

static bool read_item_setting(const LabFileReader *reader, const char *name, char *value) {
    RubricItem *item = &LAST(reader->program->rubric);
    ItemRule *rule = &LAST(reader->program->rules);
    uint64_t number = 0;
    if (equals(name, "tolerance")) return read_tolerance(reader, value, rule);
    if (equals(name, "needs")) return read_needs(reader, value, item);
    if (equals(name, "summary")) {
        item->summary = value;
        return true;
    }
    if (has_word("allow-host race-free", name)) {
        if (!equals(value, "yes") && !equals(value, "no"))
            return reject(reader, "`%s` is `yes` or `no`, not `%s`", name, value);
        if (equals(name, "race-free"))
            return equals(value, "no") || read_demand(reader, ASKS_FOR_NO_RACE, rule);
        rule->allows_host = equals(value, "yes");
        return true;
    }
    const bool is_points = equals(name, "points");
    const uint32_t most = is_points ? MOST_POINTS : UINT32_MAX;
    if (!parse_unsigned(value, &number) || number < 1 || number > most)
        return reject(reader, "`%s` is a whole number from 1 to %u, not `%s`", name, most, value);
    if (is_points)
        item->points = (uint32_t)number;
    else
        rule->accesses_per_thread = number;
    return is_points || read_demand(reader, ASKS_FOR_SHARED_WORK, rule);
}

static bool read_lab_setting(LabFileReader *reader, const char *name, const char *value) {
    uint64_t version = 0;
    if (equals(name, "tolerance")) return read_tolerance(reader, value, &reader->usual);
    if (equals(name, "title")) {
        reader->program->lab.title = value;
        return true;
    }
    return (parse_unsigned(value, &version) && version == LAB_FILE_VERSION) ||
           reject(reader, "this file is version %s, and this workbook reads version %d", value,
                  LAB_FILE_VERSION);
}

/** Without quotes around it. A `#` starts a comment, except in words that students read. */
static char *bare_value(const char *name, char *value) {
    if (!has_word("title summary", name)) value[strcspn(value, "#")] = '\0';
    value = text_strip(value);
    if (*value != '"' || !value[1] || strchr(value + 1, '"') != value + strlen(value) - 1)
        return value;
    value[strlen(value) - 1] = '\0';
    return text_strip(value + 1);
}

static bool read_setting(LabFileReader *reader, char *line) {
    if (!strchr(line, ':'))
        return reject(reader, "`%s` is neither a `name: value` nor an `[item]`", line);
    const char *name = text_strip(strsep(&line, ":"));
    char *value = bare_value(name, line);
    const bool is_of_item = reader->program->rubric.count > 0;
    const char *known = is_of_item ? ITEM_SETTINGS : LAB_SETTINGS;
    if (strchr(name, ' ') || !*name || !has_word(known, name))
        return reject(reader, "`%s` is no setting of %s. Those are: %s", name,
                      is_of_item ? "an item" : "the lab", known);
    if (has_word(text_string(&reader->given), name))
        return reject(reader, "`%s` is set twice", name);
    if (!*value) return reject(reader, "`%s` needs a value", name);
    text_printf(&reader->given, "%s ", name);
    return is_of_item ? read_item_setting(reader, name, value)
                      : read_lab_setting(reader, name, value);
}

static bool end_item(LabFileReader *reader) {
    ProgramLab *program = reader->program;
    if (!program->rubric.count) return true;
    LabFileReader at_heading = *reader;
    at_heading.line = reader->item_line;
    RubricItem *item = &LAST(program->rubric);
    if (!item->points || !item->summary)
        return reject(&at_heading, "[%s] needs `%s`", item->name,
                      item->points ? "summary" : "points");
    if (LAST(program->rules).demand == ASKS_FOR_OUTPUT) {
        text_printf(&reader->with_cases, "%s%s", reader->with_cases.length ? " " : "", item->name);
        return true;
    }
    // A program that does nothing has no race, and overworks no thread.
    if (!reader->with_cases.length)
        return reject(&at_heading, "[%s] must come after an item that has cases", item->name);
    if (!item->needs)
        item->needs =
            arena_string(&program->strings, reader->with_cases.data, reader->with_cases.length);
    return true;
}

static bool begin_item(LabFileReader *reader, char *line) {
    if (!end_item(reader)) return false;
    line[strcspn(line, "#")] = '\0';
    line = text_strip(line);
    if (!ends_with(line, "]")) return reject(reader, "`%s` lacks its `]`", line);
    line[strlen(line) - 1] = '\0';
    const char *name = text_strip(line + 1);
    ProgramLab *program = reader->program;
    if (!*name || *name == '-' || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")])
        return reject(reader, "an item's name has only a-z, 0-9 and dashes, unlike `%s`", name);
    if (is_item(program, name, program->rubric.count))
        return reject(reader, "[%s] comes twice", name);
    PUSH(program->rubric, (RubricItem){.name = name});
    PUSH(program->rules, reader->usual);
    reader->item_line = reader->line;
    text_clear(&reader->given);
    return true;
}

static bool read_lines(LabFileReader *reader, char *rest) {
    for (char *space = rest; (space = strstr(space, NO_BREAK_SPACE));) {
        memmove(space, space + 1, strlen(space));
        *space = ' ';
    }
    while (rest) {
        char *line = text_strip(strsep(&rest, "\n"));
        reader->line++;
        if (!*line || *line == '#') continue;
        if (strchr(line, TEXT_FOR_NUL) || !is_utf8(line, strlen(line)))
            return reject(reader, "this is not UTF-8; save the file as that");
        // The rubric is passed on in rows with tabs between their fields.
        for (char *at = line; *at; at++)
            if ((uint8_t)*at < ' ') *at = ' ';
        if (!(*line == '[' ? begin_item(reader, line) : read_setting(reader, line))) return false;
    }
    if (!end_item(reader)) return false;
    reader->line = 1;
    if (!reader->program->lab.title) return reject(reader, "the lab needs a `title`");
    return reader->program->rubric.count || reject(reader, "the lab needs an `[item]`");
}

/** Where races have points of their own, a race costs the others only if it spoils the output. */
static void share_out_races(ProgramLab *program) {
    bool has_race_item = false;
    for (uint32_t i = 0; i < program->rules.count; i++)
        has_race_item |= program->rules.items[i].demand == ASKS_FOR_NO_RACE;
    for (uint32_t i = 0; i < program->rules.count; i++) {
        RubricItem *item = &program->rubric.items[i];
        item->fails_on_any_finding = program->rules.items[i].demand == ASKS_FOR_NO_RACE;
        item->tolerates_races = has_race_item && !item->fails_on_any_finding;
    }
}

bool program_lab_read(ProgramLab *program, const char *path, Text *problem) {
    static const char *const no_kernels[] = {NULL};
    *program = (ProgramLab){
        .lab = {.kernels = no_kernels, .run = run_public_program_cases, .has_host_code = true}};
    LabFileReader reader = {program, path, problem, .line = 0};
    Text text = {0};
    bool is_read = file_read_text(path, LARGEST_LAB_FILE, &text);
    if (!is_read) text_printf(problem, "cannot read %s: %s", path, strerror(errno));
    char *lines = arena_take(&program->strings, text_take(&text));
    is_read = is_read && read_lines(&reader, lines);
    share_out_races(program);
    PUSH(program->rubric, (RubricItem){0});
    program->lab.rubric = program->rubric.items;
    text_free(&reader.given);
    text_free(&reader.with_cases);
    return is_read;
}

void program_lab_free(ProgramLab *program) {
    free(program->rubric.items);
    free(program->rules.items);
    arena_free(&program->strings);
}
