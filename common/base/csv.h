/** @file
 * Reads and writes CSV (RFC 4180), also as a spreadsheet saves it. It is our own because `lab
 * bench` reads it too, and the student's side may need no library.
 */
#ifndef BASE_CSV_H
#define BASE_CSV_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/text.h"

typedef struct {
    VECTOR(const char *) cells; ///< As they were written, with any spaces around them.
    uint32_t number;            ///< As a spreadsheet counts rows, from 1.
} CsvRow;

/** Zero is the empty one. */
typedef struct {
    VECTOR(CsvRow) rows; ///< Without those that hold only white space.
    char delimiter;      ///< A comma, a semicolon or a tab.
    Arena strings;
} CsvTable;

/** Reads text such as file_read_text() gives. The delimiter is the one that Excel's `sep=` line
 * names, or else the commonest up to the header. False, with the row and the cause in `error`, for
 * a stray or unclosed quote. Free the table either way. */
bool csv_table_read(CsvTable *table, const char *text, Text *error);
void csv_table_free(CsvTable *table);

/** Appends a cell that reads back the same. It is quoted only if it must be. */
void csv_append_cell(Text *text, const char *cell, char delimiter);
/** Appends a cell that a spreadsheet in any locale shows as text: a formula gets a `'` in front. */
void csv_append_inert_cell(Text *text, const char *cell, char delimiter);

#endif
