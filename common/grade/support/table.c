#include "grade/support/table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "compile/source.h"
#include "grade/support/person.h"

enum { LARGEST_TABLE = 64 * MIB };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

#ifdef HAVE_LIBCSV
#include <csv.h>

typedef struct {
    Table *table;
    Strings row;
} Reading;

static void take_field(void *field, size_t length, void *context) {
    PUSH(((Reading *)context)->row, keep("%.*s", (int)length, length ? (const char *)field : ""));
}

static void take_row(int terminator, void *context) {
    (void)terminator;
    Reading *reading = context;
    bool empty = true;
    for (uint32_t i = 0; i < reading->row.count; i++)
        empty = empty && !*trimmed(reading->row.items[i]);
    if (empty)
        free(reading->row.items);
    else
        PUSH(reading->table->rows, reading->row);
    reading->row = (Strings){0};
}

/** Canvas indents "Points Possible". libcsv would trim it, and the file should go back as it came.
 */
static int is_never_space(unsigned char character) {
    (void)character;
    return 0;
}

static void parse(Table *table, const char *text, const char *path) {
    Reading reading = {.table = table};
    struct csv_parser parser;
    if (csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI) != 0) stop("out of memory");
    csv_set_delim(&parser, (unsigned char)table->delimiter);
    csv_set_space_func(&parser, is_never_space);
    const size_t length = strlen(text);
    if (csv_parse(&parser, text, length, take_field, take_row, &reading) != length ||
        csv_fini(&parser, take_field, take_row, &reading) != 0)
        stop("%s is not valid CSV: row %u has a stray or unclosed quote", path,
             table->rows.count + 1);
    csv_free(&parser);
}
#else
static void parse(Table *table, const char *text, const char *path) {
    (void)table, (void)text;
    stop(
        "reading %s needs libcsv, which was not found when lab-grade was built. Install libcsv-dev "
        "(libcsv-devel), remove build/, and try again; all else works without it",
        path);
}
#endif

/** The one that the first lines have most of, outside quotes. */
static char find_delimiter(const char *text) {
    static const char delimiters[] = ",;\t";
    uint32_t counts[sizeof delimiters] = {0};
    bool quoted = false;
    // Only up to the header: later rows may hold a decimal comma in every field.
    for (; *text && (*text != '\n' || MAX(counts[0], MAX(counts[1], counts[2])) < 2); text++) {
        quoted = quoted != (*text == '"');
        const char *found = quoted ? NULL : strchr(delimiters, *text);
        if (found) counts[found - delimiters]++;
    }
    size_t best = 0;
    for (size_t i = 1; delimiters[i]; i++)
        if (counts[i] > counts[best]) best = i;
    return delimiters[best];
}

void table_read(Table *table, const char *path) {
    Text text = {0};
    read_or_stop(path, LARGEST_TABLE, &text);
    if (starts_with(text_string(&text), "PK\3\4") || starts_with(text_string(&text), "\xD0\xCF"))
        stop("%s is a spreadsheet or an archive; it must be a CSV file", path);
    table->has_byte_order_mark = starts_with(text_string(&text), byte_order_mark);
    table->has_carriage_returns = text.length && memchr(text.data, '\r', text.length);
    text_clear(&text);
    if (!source_read(path, LARGEST_TABLE, &text)) stop("cannot read %s: %s", path, strerror(errno));
    const char *rows = text_string(&text);
    if (starts_with(rows, "sep=")) rows = strchrnul(rows, '\n'); // A hint for Excel.
    table->delimiter = find_delimiter(rows);
    parse(table, rows, path);
    text_free(&text);
}

void table_free(Table *table) {
    table_start_at(table, table->rows.count);
    free(table->rows.items);
}

const char *table_raw_cell(const Table *table, uint32_t row, uint32_t column) {
    const Strings *cells = &table->rows.items[row];
    return column < cells->count ? cells->items[column] : "";
}

const char *table_cell(const Table *table, uint32_t row, uint32_t column) {
    return trimmed(table_raw_cell(table, row, column));
}

void table_set(Table *table, uint32_t row, uint32_t column, const char *value) {
    Strings *cells = &table->rows.items[row];
    while (cells->count <= column) PUSH(*cells, "");
    cells->items[column] = value;
}

uint32_t table_column(const Table *table, uint32_t row, const char *heading) {
    for (uint32_t i = 0; i < table->rows.items[row].count; i++)
        if (same_letters(table_raw_cell(table, row, i), heading)) return i;
    return NO_COLUMN;
}

void table_start_at(Table *table, uint32_t row) {
    if (row == 0) return;
    for (uint32_t i = 0; i < row; i++) free(table->rows.items[i].items);
    table->rows.count -= row;
    memmove(table->rows.items, table->rows.items + row, table->rows.count * sizeof(Strings));
}

bool table_find_header(Table *table, const char *const *headings, size_t count, uint32_t *columns) {
    for (uint32_t row = 0; row < table->rows.count; row++) {
        bool complete = true;
        for (size_t i = 0; i < count; i++) {
            columns[i] = table_column(table, row, headings[i]);
            complete = complete && columns[i] != NO_COLUMN;
        }
        if (!complete) continue;
        table_start_at(table, row);
        return true;
    }
    return false;
}

void table_require_width(const Table *table, const char *path) {
    for (uint32_t row = 1; row < table->rows.count; row++)
        for (uint32_t i = table->rows.items[0].count; i < table->rows.items[row].count; i++)
            if (*table_cell(table, row, i))
                stop("%s: the row of '%s' has more fields than the header; a field with a comma "
                     "needs quotes",
                     path, table_cell(table, row, 0));
}
