/** @file
 * What is read from source without a compiler: its includes, and mishaps of saving and pasting.
 */
#include <stdlib.h>

#include "base/file.h"
#include "compile/lexical.h"
#include "compile/mishaps.h"
#include "unit.h"

static void test_includes(void) {
    IncludedNames names = included_names("#include \"a.h\"\n"
                                         "  #  include /* why */ \"sub\\b.h\" // \"c.h\"\n"
                                         "#include <d.h>\n"
                                         "/*\n#include \"e.h\"\n*/ // \\\n#include \"f.h\"\n"
                                         "auto s = R\"x(\n#include \"g.h\"\n)\" )x\";\n"
                                         "int n = 1'000; /* ' \n#include \"h.h\" */\n"
                                         "#include_next \"i.h\"\n#include \\\n\"j.h\"");
    if (EXPECT_EQUAL(names.count, 3)) {
        EXPECT_STRING(names.items[0], "a.h");
        EXPECT_STRING(names.items[1], "sub\\b.h");
        EXPECT_STRING(names.items[2], "j.h");
    }
    included_names_free(&names);
}

/** `told` is part of the only finding's message or cause; NULL if there must be none. */
typedef struct {
    const char *text;
    uint32_t line;
    const char *told;
} MishapCase;

static void expect_mishap(void (*examine)(const StagedSource *source, Findings *findings),
                          const char *path, const MishapCase *wanted) {
    Findings findings = {0};
    const StagedSource source = {.path = path, .text = wanted->text};
    examine(&source, &findings);
    examine(&source, &findings);
    if (!EXPECT_EQUAL(findings.count, wanted->told != NULL)) fprintf(stderr, "%s\n", wanted->text);
    if (findings.count && wanted->told) {
        char *told = format_string("%s %s", findings.items->message, findings.items->cause);
        EXPECT_CONTAINS(told, wanted->told);
        EXPECT_EQUAL(findings.items->places.items->line, wanted->line);
        EXPECT_EQUAL(findings.items->instances, 1);
        free(told);
    }
    findings_free(&findings);
}

static void test_swallowed_lines(void) {
    static const MishapCase cases[] = {
        {"a;\n// x \\\nb;\n", 2, "swallows line 3"},
        {"// x \\ \t\nb;", 1, "even with spaces"},
        {"// \x83\x5C\nb;\n", 1, "Shift-JIS"},
        {"// \xC3\xA9\\\nb;\n", 1, "Delete the backslash"},
        {"// /\\\n// \\/ /\\\nb;\n", 2, "swallows line 3"},
        {"// /\\\n// \\/\nb;\n", 0, NULL},
        {"// x \\\n\nb;\n", 0, NULL},
        {"// x \\\n", 0, NULL},
        {"/* // x \\\nb; */", 0, NULL},
        {"#define A \"http://\" \\\n b\n", 0, NULL},
        {"R\"(// x \\\nb)\"", 0, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_mishap(note_swallowed_lines, "a.cu", &cases[i]);
}

static void test_explanations(void) {
    static const MishapCase cases[] = {
        {"Here's the code:\n```cpp\na;\n```\n", 2, "Markdown fence"},
        {"~~~\na;\n~~~\n", 1, "Markdown fence"},
        {"a = ~~~b; /*\n```\n*/ \"\xC3\xA9\" // \xE9", 0, NULL},
        {"puts(\"\xE9\");", 1, "text in quotes"},
        {"a;\nputs(\"x\xE2\x80\x9D);", 2, "curly quotes"},
        {"puts(\x93x\x94);", 1, "0x93"},
        {"\va\v;\v\n", 0, "UTF-16"},
        {"a\v;\v\n\v", 0, "UTF-16"},
        {"int padded;\n\v\v\v\v\v\v\v\v\v\v\v\v", 0, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_mishap(explain_source_text, "a.cu", &cases[i]);
}

static void test_headers(void) {
    static const char header[] = "#include \"./loop.h\"\n\n// x \\\r\nb;\n";
    char *folder = folder_make_temporary();
    char *header_path = format_string("%s/loop.h", folder);
    char *path = format_string("%s/a.cu", folder);
    EXPECT(file_write(header_path, header, strlen(header)));
    expect_mishap(note_swallowed_lines, path,
                  &(MishapCase){"#include \"gone.h\"\n#include \"loop.h\"\n", 3, "line 4"});
    folder_remove(folder);
    free(path);
    free(header_path);
    free(folder);
}

int main(void) {
    test_includes();
    test_swallowed_lines();
    test_explanations();
    test_headers();
    return unit_finish();
}
