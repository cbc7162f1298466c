/** @file
 * Encodings, CSV and Markdown, as people and programs save them.
 */
#include <stdlib.h>

#include "base/csv.h"
#include "base/encoding.h"
#include "base/markdown.h"
#include "unit.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static void test_saved_bytes(void) {
    static const struct {
        const char *bytes;
        size_t length;
        const char *text;
    } cases[] = {
        {BYTES(""), ""},
        {BYTES("\xEF\xBB\xBFx\r\ny\rz\r"), "x\ny\nz\n"},
        {BYTES("caf\xE9"), "caf\xE9"},
        {BYTES("\xFF\xFE\xE9\0\r\0\n\0"), "\xC3\xA9\n"},
        {BYTES("\xFE\xFF\0x"), "x"},
        {BYTES("\xFF\xFE\0\0x\0\0\0"), "x"},
        {BYTES("\xFF\xFEx\0\0\xD8y\0\n"), "x\xEF\xBF\xBDy\xEF\xBF\xBD"},
        {BYTES("x\0y\0"), "x\vy\v"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = {0};
        EXPECT(text_append_saved(&text, cases[i].bytes, cases[i].length));
        EXPECT_STRING(text_string(&text), cases[i].text);
        text_free(&text);
    }
}

static void test_decoding(void) {
    Text text = {0};
    EXPECT(!text_append_decoded(&text, "NO-SUCH-ENCODING", BYTES("x")));
    EXPECT(text_append_decoded(&text, "CP437", BYTES("\x82")));
    text_append(&text, "\xE9!\xC3");
    text_mend_utf8(&text);
    EXPECT_STRING(text.data, "\xC3\xA9\xEF\xBF\xBD!\xEF\xBF\xBD");
    text_free(&text);
}

static void test_csv_reading(void) {
    static const char *const cases[][2] = {
        {"", ""},
        {"a,\"b,\"\"c\"\"\n\", d,\r\n", "1[a][b,\"c\"\n][ d][]"},
        {"Marks, 2026\na;b;c\n1,5;2,5;3,5,6,7", "1[Marks, 2026]2[a][b][c]3[1,5][2,5][3,5,6,7]"},
        {"a\tb\tc\n\n \t\xC2\xA0\t\n1", "1[a][b][c]4[1]"},
        {"sep=;\na,b;c\n", "1[a,b][c]"},
        {"a,b\n1,\"2", "1[a][b]row 2 has a stray or unclosed quote"},
        {"a,b\"\n", "row 1 has a stray or unclosed quote"},
        {"\"a\"b\n", "row 1 has a stray or unclosed quote"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CsvTable table = {0};
        Text error = {0};
        Text shown = {0};
        EXPECT_EQUAL(csv_table_read(&table, cases[i][0], &error), !strstr(cases[i][1], "stray"));
        for (uint32_t r = 0; r < table.rows.count; r++) {
            const CsvRow *row = &table.rows.items[r];
            text_printf(&shown, "%u", row->number);
            for (uint32_t c = 0; c < row->cells.count; c++)
                text_printf(&shown, "[%s]", row->cells.items[c]);
        }
        text_append(&shown, text_string(&error));
        EXPECT_STRING(shown.data, cases[i][1]);
        text_free(&shown);
        text_free(&error);
        csv_table_free(&table);
    }
}

static void test_csv_writing(void) {
    static const char *const cases[][3] = {
        {"a \"b\"", "\"a \"\"b\"\"\"", "\"a \"\"b\"\"\""},
        {"a;b", "a;b", "\"a;b\""},
        {"=A1,2", "\"=A1,2\"", "\"'=A1,2\""},
        {"-1.5", "-1.5", "-1.5"},
        {" -1+A1", " -1+A1", "' -1+A1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = {0};
        csv_append_cell(&text, cases[i][0], ',');
        EXPECT_STRING(text.data, cases[i][1]);
        text_clear(&text);
        csv_append_inert_cell(&text, cases[i][0], ',');
        EXPECT_STRING(text.data, cases[i][2]);
        text_free(&text);
    }
}

static void test_markdown(void) {
    static const char page[] = "## Title \r\n\r\none\ntwo\n<!-- from: a.cu -->\r\n"
                               "  ````cuda\n  ```\n  ## no\n  ~~~~\n  ````\n~~~\nnever closed";
    static const MarkdownBlock expected[] = {
        {MARKDOWN_HEADING, "Title", "", 2, .line = 1},
        {MARKDOWN_PROSE, "one\ntwo\n", "", 0, .line = 3},
        {MARKDOWN_MARKER, "a.cu", "from", 0, .line = 5},
        {MARKDOWN_FENCED, "```\n## no\n~~~~\n", "cuda", 2, .line = 6},
        {MARKDOWN_FENCED, "never closed", "", 0, .line = 11},
    };
    Arena arena = {0};
    const MarkdownBlocks blocks = markdown_blocks(&arena, page);
    EXPECT_EQUAL(blocks.count, COUNT_OF(expected));
    for (size_t i = 0; i < MIN(blocks.count, COUNT_OF(expected)); i++) {
        const MarkdownBlock *block = &blocks.items[i];
        EXPECT_EQUAL(block->kind, expected[i].kind);
        EXPECT_STRING(block->text, expected[i].text);
        EXPECT_STRING(block->label, expected[i].label);
        EXPECT_EQUAL(block->level, expected[i].level);
        EXPECT_EQUAL(block->line, expected[i].line);
        if (i > 1) EXPECT(block->start == block[-1].end);
    }
    free(blocks.items);
    arena_free(&arena);
}

int main(void) {
    test_saved_bytes();
    test_decoding();
    test_csv_reading();
    test_csv_writing();
    test_markdown();
    return unit_finish();
}
