#include "compile/mishaps.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "compile/lexical.h"
#include "compile/source.h"

enum { MOST_HEADERS = 64, MOST_HEADER_BYTES = 1 << 22, MOST_NOTES_IN_A_FILE = 8 };

typedef struct {
    const char *path;
    const char *text;
    Findings *findings;
} ExaminedFile;

static uint32_t line_of(const ExaminedFile *file, const char *at) {
    uint32_t line = 1;
    for (const char *cursor = file->text; cursor < at; cursor++) line += *cursor == '\n';
    return line;
}

/** Takes over the finding. Line 0 is the whole file. */
static void add_once(const ExaminedFile *file, uint32_t line, Finding finding) {
    finding.kind = FINDING_COMPILE_ERROR;
    finding.topic = format_string("%s:%u: %s", file->path, line, finding.message);
    finding_add_place(&finding, file->path, line, NULL, NULL);
    for (uint32_t i = 0; i < file->findings->count; i++) {
        const char *topic = file->findings->items[i].topic;
        if (!topic || !equals(topic, finding.topic)) continue;
        finding_free(&finding);
        return;
    }
    findings_add(file->findings, finding);
}

typedef struct {
    uint32_t first, last;
    const char *name;
    const char *cure;
} Lookalike;

static const Lookalike *lookalike_for(uint32_t character) {
    static const Lookalike table[] = {
        {0x201C, 0x201F, "curly quotes", "Retype them as straight ones: \"."},
        {0x2018, 0x201B, "curly quotes", "Retype them as straight ones: '."},
        {0x2010, 0x2015, "a typographic dash", "Retype it as a plain minus: -."},
        {0x2212, 0x2212, "a typographic minus", "Retype it as a plain minus: -."},
        {0x00D7, 0x00D7, "a multiplication sign", "Retype it as a star: *."},
        {0x00A0, 0x00A0, "a no-break space", "It looks like a space; retype the line's spaces."},
        {0x2000, 0x200F, "an invisible character", "Retype the line."},
        {0xFEFF, 0xFEFF, "an invisible character", "Retype the line."},
        {0x3000, 0x3000, "a full-width space", "Retype the line's spaces."},
        {0xFF01, 0xFF5E, "full-width punctuation", "Retype it with the keyboard set to ASCII."},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (character >= table[i].first && character <= table[i].last) return &table[i];
    return NULL;
}

/** What is wrong with a piece of code. Its message is NULL if nothing is. */
static Finding judge_lexeme(Lexeme lexeme) {
    const size_t length = (size_t)(lexeme.end - lexeme.start);
    if (lexeme.kind == LEXEME_LITERAL && !is_utf8(lexeme.start, length))
        return (Finding){.message = copy_string("this line has text in quotes that is not UTF-8"),
                         .cause = copy_string("nvcc takes older encodings only in comments. Save "
                                              "the file as UTF-8.")};
    if (lexeme.kind != LEXEME_OTHER) return (Finding){0};
    uint32_t character = 0;
    if (!decode_utf8(lexeme.start, length, &character))
        return (Finding){
            .message =
                format_string("this line has the byte 0x%02X, which is not UTF-8, in its code",
                              (uint8_t)*lexeme.start),
            .cause = copy_string("It may be a curly quote, a dash or a no-break space in an older "
                                 "encoding. Retype the line, and save the file as UTF-8.")};
    if (starts_with(lexeme.start, "```") ||
        (starts_with(lexeme.start, "~~~") && strchr("~c\n", lexeme.start[strlen("~~~")])))
        return (Finding){
            .message = copy_string("this line has a Markdown fence, which is not C"),
            .cause = copy_string("That comes from copying out of notes or a chat. Delete the "
                                 "fences, and any text that is outside them.")};
    const Lookalike *lookalike = lookalike_for(character);
    if (!lookalike) return (Finding){0};
    return (Finding){
        .message = format_string("this line has %s, which C does not accept", lookalike->name),
        .cause = format_string("That usually comes from pasting out of a web page, a PDF or a word "
                               "processor. %s",
                               lookalike->cure)};
}

static void explain_file(const ExaminedFile *file) {
    if (source_is_unmarked_utf16(file->text)) {
        add_once(file, 0,
                 (Finding){.message = copy_string("this file is UTF-16 with no byte-order mark"),
                           .cause = copy_string("nvcc cannot read that. Save it as UTF-8.")});
        return;
    }
    for (Lexeme lexeme = lexeme_at(file->text); lexeme.kind != LEXEME_END;
         lexeme = lexeme_at(lexeme.end)) {
        const Finding finding = judge_lexeme(lexeme);
        if (!finding.message) continue;
        add_once(file, line_of(file, lexeme.start), finding);
        return;
    }
}

/** Whether the line would hold code if it stood alone. */
static bool has_code(const char *line) {
    char *alone = copy_substring(line, strcspn(line, "\n"));
    const Lexeme first = code_lexeme_at(alone);
    const bool is_code = first.kind != LEXEME_END && *first.start != '\\';
    free(alone);
    return is_code;
}

/** `line_end` is the LF that the comment's backslash takes away. */
static void note_swallowing(const ExaminedFile *file, const char *comment, const char *line_end) {
    const size_t length = (size_t)(line_end - comment);
    const char *backslash = memrchr(comment, '\\', length);
    const bool may_be_trail_byte = (uint8_t)backslash[-1] > 0x80 && !is_utf8(comment, length);
    const char *cause =
        may_be_trail_byte
            ? "The comment's last byte is a backslash to the compiler, though in Shift-JIS, GBK or "
              "Big5 it is half of a character. Save the file as UTF-8, or end the comment with a "
              "full stop."
        : backslash + 1 < line_end
            ? "A backslash at the end of a line joins the next line to it, even with spaces after "
              "it. Delete the backslash."
            : "A backslash at the end of a line joins the next line to it. Delete the backslash.";
    const uint32_t line = line_of(file, line_end);
    add_once(file, line,
             (Finding){.severity = SEVERITY_NOTE,
                       .message = format_string(
                           "this comment swallows line %u, which is never compiled", line + 1),
                       .cause = copy_string(cause)});
}

static void note_in_file(const ExaminedFile *file) {
    uint32_t notes = 0;
    for (Lexeme lexeme = lexeme_at(file->text);
         lexeme.kind != LEXEME_END && notes < MOST_NOTES_IN_A_FILE;
         lexeme = lexeme_at(lexeme.end)) {
        if (lexeme.kind != LEXEME_LINE_COMMENT) continue;
        const char *line_end = strchrnul(lexeme.start, '\n');
        while (line_end < lexeme.end && !has_code(line_end + 1))
            line_end = strchrnul(line_end + 1, '\n');
        if (line_end >= lexeme.end) continue;
        note_swallowing(file, lexeme.start, line_end);
        notes++;
    }
}

/** `seen` holds the real paths of the headers so far, since headers may include each other. */
static void examine(const ExaminedFile *file, void (*examine_one)(const ExaminedFile *file),
                    IncludedNames *seen) {
    examine_one(file);
    IncludedNames names = included_names(file->text);
    for (uint32_t i = 0; i < names.count && seen->count < MOST_HEADERS; i++) {
        char *path = included_path(file->path, names.items[i]);
        char *real = is_file(path) ? realpath(path, NULL) : NULL;
        bool is_new = real != NULL;
        for (uint32_t k = 0; is_new && k < seen->count; k++) is_new = !equals(seen->items[k], real);
        Text text = {0};
        if (is_new && source_read(path, MOST_HEADER_BYTES, &text)) {
            PUSH(*seen, copy_string(real));
            examine(&(ExaminedFile){path, text_string(&text), file->findings}, examine_one, seen);
        }
        text_free(&text);
        free(real);
        free(path);
    }
    included_names_free(&names);
}

static void examine_with_headers(const StagedSource *source, Findings *findings,
                                 void (*examine_one)(const ExaminedFile *file)) {
    IncludedNames seen = {0};
    examine(&(ExaminedFile){source->path, source->text, findings}, examine_one, &seen);
    included_names_free(&seen);
}

void explain_source_text(const StagedSource *source, Findings *findings) {
    examine_with_headers(source, findings, explain_file);
}

void note_swallowed_lines(const StagedSource *source, Findings *findings) {
    examine_with_headers(source, findings, note_in_file);
}
