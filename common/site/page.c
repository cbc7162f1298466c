#include "site/page.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/markdown.h"
#include "release/homework.h"
#include "site/html.h"
#include "site/navigation.h"
#include "site/prose.h"

typedef struct {
    Book *book;
    const Page *page;
    Text out;
    SitePaths anchors;   ///< Those of the headings so far.
    const char *heading; ///< Of the section being written; "" before the first.
    Text words;          ///< Its text, for the search index.
    uint32_t folds;      ///< How many of the page's own are open.
    bool has_race;
    bool has_hints;
} Writer;

/** The anchor that a git host gives a heading, so that links work in both places. */
static const char *new_anchor(Writer *writer, const char *heading) {
    const char *words = prose_words(writer->book, heading);
    char *plain = arena_allocate(&writer->book->arena, strlen(words) + 1, 1);
    for (char *to = plain; *words; words++) {
        const uint8_t byte = (uint8_t)*words;
        if (isalnum(byte) || byte > 127 || strchr("_- ", byte))
            *to++ = (char)(byte == ' ' ? '-' : tolower(byte));
    }
    const char *anchor = plain;
    for (uint32_t i = 0, repeats = 0; i < writer->anchors.count; i++)
        if (equals(writer->anchors.items[i], anchor))
            anchor = book_string(writer->book, "%s-%u", plain, ++repeats);
    PUSH(writer->anchors, anchor);
    return anchor;
}

static void index_section(Writer *writer) {
    const Page *page = writer->page;
    const char *anchor = writer->anchors.count ? LAST(writer->anchors) : "";
    // A search must not give an answer away.
    if (page->kind != PAGE_SOLUTION && page->kind != PAGE_LISTING)
        search_add(writer->book,
                   book_string(writer->book, "%s.html%s%s", page->name, *anchor ? "#" : "", anchor),
                   prose_words(writer->book, page->title),
                   prose_words(writer->book, writer->heading), text_string(&writer->words));
    text_clear(&writer->words);
}

static void write_heading(Writer *writer, uint32_t level, const char *heading, ProseOrigin origin) {
    index_section(writer);
    writer->heading = heading;
    level = MIN(MAX(level, 2U), 6U);
    text_printf(&writer->out, "<h%u id=\"%s\">", level, new_anchor(writer, heading));
    prose_append(writer->book, &writer->out, heading, origin);
    text_printf(&writer->out, "</h%u>\n\n", level);
}

/** `marker` says where the block was quoted from; it may be NULL. */
static void write_fenced(Writer *writer, const MarkdownBlock *block, const MarkdownBlock *marker) {
    Book *book = writer->book;
    Text *out = &writer->out;
    const bool is_output = marker && equals(marker->label, "output");
    const bool is_quote = is_output || (marker && equals(marker->label, "from"));
    if (is_quote && is_hidden_path(marker->text)) return;
    const char *caption =
        is_quote ? book_string(book, "<figcaption>%s</figcaption>", html_text(book, marker->text))
                 : "";
    const int indent = (int)block->level;
    if (!has_word("c cpp cuda cu", block->label) || !*block->label) {
        text_printf(out, "%*s", indent, "");
        html_block(out, "<figure class=\"%s\">%s<pre>%s</pre></figure>",
                   is_output ? "terminal" : "listing", caption,
                   is_output ? html_terminal(book, block->text) : html_text(book, block->text));
        return;
    }
    text_printf(out, "%*s@htmlonly[block]<figure class=\"listing\">%s@endhtmlonly\n", indent, "",
                caption);
    text_printf(out, "%*s@code{.cpp}\n%s@endcode\n%*s", indent, "", block->text, indent, "");
    html_block(out, "</figure>");
}

static void write_source(Writer *writer, const char *path, const char *text) {
    const char *dot = strrchr(path, '.');
    const MarkdownBlock block = {MARKDOWN_FENCED, .text = text,
                                 .label =
                                     dot && has_word(".c .h .cu .cuh .cl", dot) ? "cpp" : "text"};
    write_fenced(writer, &block, &(MarkdownBlock){MARKDOWN_MARKER, .text = path, .label = "from"});
}

static void write_game(Writer *writer, const Page *notes) {
    if (!notes->has_game) return;
    html_block(
        &writer->out,
        "<figure class=\"race game\"><figcaption>Be the scheduler: break the starter of lab %.2s "
        "<a href=\"race-%.2s.html#game\">Open on its own</a></figcaption><iframe "
        "sandbox=\"allow-scripts\" src=\"race-%.2s.html#embed&amp;game\" title=\"A game in which "
        "you "
        "choose the order of the threads\"></iframe></figure>",
        notes->lab, notes->lab, notes->lab);
}

/** On the lab's own page, its game follows. */
static void write_race(Writer *writer, const Page *notes) {
    const char *lab = notes->lab;
    writer->has_race = true;
    html_block(&writer->out,
               "<figure class=\"race\"><figcaption>The starter of lab %.2s, step by step "
               "<a href=\"race-%.2s.html\">Open on its own</a></figcaption><iframe "
               "sandbox=\"allow-scripts\" src=\"race-%.2s.html#embed\" title=\"What the grader "
               "finds in the starter\"></iframe>"
               "</figure>",
               lab, lab, lab);
    if (notes == writer->page) write_game(writer, notes);
}

static void open_fold(Writer *writer, const char *class, const char *summary) {
    html_block(&writer->out, "<details class=\"%s\"><summary>%s</summary>", class,
               html_title(writer->book, summary));
}

static void close_fold(Writer *writer) {
    html_block(&writer->out, "</details>");
}

static void write_marker(Writer *writer, const MarkdownBlock *marker, ProseOrigin origin) {
    Book *book = writer->book;
    if (equals(marker->label, "labs")) html_block(&writer->out, "%s", navigation_lab_cards(book));
    const bool is_game = equals(marker->label, "game");
    if (!is_game && !equals(marker->label, "race")) return;
    for (uint32_t i = 0; i < book->pages.count; i++) {
        const Page *lab = book->pages.items[i];
        if (lab->kind != PAGE_LAB || !starts_with(lab->lab, book_string(book, "%s-", marker->text)))
            continue;
        (is_game ? write_game : write_race)(writer, lab);
        return;
    }
    book_fault(book, "%s:%u: error: there is no lab %s", origin.path, origin.line, marker->text);
}

static void end_fold(Writer *writer, ProseOrigin origin) {
    if (writer->folds == 0) {
        book_fault(writer->book, "%s:%u: error: this </details> ends no <details> with a <summary>",
                   origin.path, origin.line);
        return;
    }
    writer->folds--;
    close_fold(writer);
}

/** Writes any block but a heading. */
static void write_block(Writer *writer, const MarkdownBlocks *blocks, uint32_t index,
                        const char *path) {
    const MarkdownBlock *block = &blocks->items[index];
    const ProseOrigin origin = {path, block->line};
    if (block->kind == MARKDOWN_MARKER) {
        write_marker(writer, block, origin);
    } else if (block->kind == MARKDOWN_FOLD) {
        writer->folds++;
        open_fold(writer, "answer", block->text);
    } else if (block->kind == MARKDOWN_FOLD_END) {
        end_fold(writer, origin);
    } else if (block->kind == MARKDOWN_FENCED) {
        write_fenced(writer, block, index && block[-1].kind == MARKDOWN_MARKER ? &block[-1] : NULL);
    } else {
        prose_append(writer->book, &writer->out, block->text, origin);
        text_append(&writer->out, "\n\n");
    }
}

/** The whole starter, and each section of hints.md, folded. */
static void write_hints(Writer *writer) {
    Book *book = writer->book;
    const char *lab = writer->page->lab;
    const char *path = book_string(book, "labs/%s/hints.md", lab);
    writer->has_hints = true;
    open_fold(writer, "starter", "The whole starter");
    write_source(writer, book_starter_path(book, lab),
                 book_read(book, book_string(book, "labs/%s/.starter", lab)));
    close_fold(writer);

    write_heading(writer, 2, "Hints", (ProseOrigin){path, 1});
    text_append(&writer->out, "Open one at a time, and try again before you open the next.\n\n");
    const MarkdownBlocks blocks = markdown_blocks(&book->arena, book_read(book, path));
    bool is_open = false;
    for (uint32_t i = 0; i < blocks.count; i++) {
        const MarkdownBlock *block = &blocks.items[i];
        if (block->kind != MARKDOWN_HEADING) {
            write_block(writer, &blocks, i, path);
        } else if (block->level > 1) {
            if (is_open) close_fold(writer);
            open_fold(writer, starts_with(block->text, "Hint") ? "hint" : "hint aside",
                      block->text);
            is_open = true;
        }
    }
    if (is_open) close_fold(writer);
    free(blocks.items);
}

static void write_notes(Writer *writer) {
    const Page *page = writer->page;
    const MarkdownBlocks blocks = markdown_blocks(&writer->book->arena, page->text);
    for (uint32_t i = 0; i < blocks.count; i++) {
        const MarkdownBlock *block = &blocks.items[i];
        if (block->kind == MARKDOWN_HEADING) {
            write_heading(writer, block->level, block->text,
                          (ProseOrigin){page->path, block->line});
            continue;
        }
        write_block(writer, &blocks, i, page->path);
        if (block->kind == MARKDOWN_MARKER && equals(block->label, "hints") &&
            page->kind == PAGE_LAB && !writer->has_hints)
            write_hints(writer);
        // A search must not give away what is folded.
        if (block->kind == MARKDOWN_PROSE && writer->folds == 0)
            text_append(&writer->words, prose_words(writer->book, block->text));
    }
    // What no marker has placed comes last.
    if (page->kind == PAGE_LAB && !writer->has_race) write_race(writer, page);
    if (page->kind == PAGE_LAB && !writer->has_hints) write_hints(writer);
    if (writer->folds) book_fault(writer->book, "%s: error: a <details> is not closed", page->path);
    index_section(writer);
    free(blocks.items);
}

static void write_link_to_solution(Writer *writer) {
    Book *book = writer->book;
    const Page *solution =
        book_page(book, book_string(book, "solutions/%s/README.md", writer->page->lab));
    if (solution)
        html_block(&writer->out,
                   "<p class=\"to-solution\">Passed, or given it a fair try? Compare with "
                   "<a href=\"%s.html\">the solution</a>.</p>",
                   solution->name);
}

static void open_spoiler(Writer *writer) {
    Book *book = writer->book;
    const char *lab = writer->page->lab;
    const Page *notes = lab ? book_page(book, book_string(book, "labs/%s/README.md", lab)) : NULL;
    html_block(&writer->out,
               "<p class=\"spoiler-notice\"><b>Spoiler.</b> This page gives answers away. A race "
               "that you found yourself is one that you will know again.%s</p>",
               notes ? book_string(book, " <a href=\"%s.html#hints\">Try the hints first.</a>",
                                   notes->name)
                     : "");
    open_fold(writer, "spoiler", "Show it anyway");
}

static void write_whole_solution(Writer *writer) {
    Book *book = writer->book;
    const char *lab = writer->page->lab;
    const char *path =
        book_string(book, "solutions/%s/%s", lab, path_name(book_starter_path(book, lab)));
    write_heading(writer, 2, "The whole file", (ProseOrigin){path, 1});
    write_source(writer, path, book_read(book, path));
}

void page_write(Book *book, const Page *page) {
    Writer writer = {book, page, .heading = ""};
    const bool spoils =
        starts_with(page->path, "solutions/") || starts_with(page->path, "tests/answers/");
    // The title is ours to write, as Doxygen's titles can hold little but letters.
    text_append(&writer.out, "# ");
    for (const char *at = prose_words(book, page->title); *at; at++)
        if (!strchr("\"\\@<>&#%$", *at)) text_append_char(&writer.out, *at);
    text_printf(&writer.out, " {#%s}\n\n", page->kind == PAGE_LANDING ? "mainpage" : page->name);
    html_block(&writer.out, "<h1 class=\"page-title%s\">%s</h1>",
               page->kind == PAGE_LANDING ? " landing" : "", html_title(book, page->title));

    if (spoils) open_spoiler(&writer);
    if (page->kind == PAGE_LISTING)
        write_source(&writer, page->path, page->text);
    else
        write_notes(&writer);
    if (page->kind == PAGE_SOLUTION && page->lab) write_whole_solution(&writer);
    if (spoils) close_fold(&writer);
    if (page->kind == PAGE_LAB) write_link_to_solution(&writer);
    html_block(&writer.out, "%s", navigation_neighbours(book, page));

    book_write(book, book_string(book, "pages/%s.md", page->name), &writer.out);
    text_free(&writer.out);
    text_free(&writer.words);
    free(writer.anchors.items);
}
