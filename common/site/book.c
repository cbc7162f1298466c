#include "site/book.h"

#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/file.h"

enum { LARGEST_FILE = 64 << 20 };

const char *book_string(Book *book, const char *format, ...) {
    Text text = {0};
    TEXT_PRINTF_REST(&text, format);
    return arena_take(&book->arena, text_take(&text));
}

void book_fault(Book *book, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    book->faults++;
}

/** The paths that match a pattern, sorted. Free `items`. */
static SitePaths book_glob(Book *book, const char *pattern) {
    SitePaths paths = {0};
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) != 0) return paths;
    for (size_t i = 0; i < found.gl_pathc; i++)
        PUSH(paths, book_string(book, "%s", found.gl_pathv[i]));
    globfree(&found);
    return paths;
}

static void cannot_read(Book *book, const char *path) {
    book_fault(book, "%s: error: cannot read it: %s", path, strerror(errno));
}

const char *book_read(Book *book, const char *path) {
    Text text = {0};
    if (!file_read_text(path, LARGEST_FILE, &text)) cannot_read(book, path);
    return arena_take(&book->arena, text_take(&text));
}

void book_write(Book *book, const char *path, const Text *contents) {
    const char *whole = book_string(book, "%s/%s", book->options->out, path);
    char *folder = path_folder(whole);
    if (!folder_make(folder) || !file_write(whole, text_string(contents), contents->length))
        book_fault(book, "%s: error: cannot write it: %s", whole, strerror(errno));
    free(folder);
}

void book_copy(Book *book, const char *from, const char *to) {
    Text contents = {0};
    if (!file_read(from, LARGEST_FILE, &contents)) cannot_read(book, from);
    book_write(book, to, &contents);
    text_free(&contents);
}

const char *book_starter_path(Book *book, const char *lab) {
    const SitePaths sources = book_glob(book, book_string(book, "labs/%s/*.cu", lab));
    const char *path = sources.count ? sources.items[0] : book_string(book, "labs/%s/lab.cu", lab);
    free(sources.items);
    return path;
}

const Page *book_page(const Book *book, const char *path) {
    for (uint32_t i = 0; i < book->pages.count; i++)
        if (equals(book->pages.items[i]->path, path)) return book->pages.items[i];
    return NULL;
}

static bool name_is_taken(const Book *book, const char *name) {
    for (uint32_t i = 0; i < book->pages.count; i++)
        if (equals(book->pages.items[i]->name, name)) return true;
    return has_word("annotated classes examples files functions globals index pages", name);
}

/** "labs/03-cas/opencl/README.md" is named "lab-03-cas-opencl". */
static const char *name_for(Book *book, const char *path) {
    if (equals(path, "README.md")) return "about";
    const char *end = path + strlen(path);
    if (ends_with(path, "/README.md")) end -= strlen("/README.md");
    if (ends_with(path, ".md")) end = MIN(end, strrchr(path, '.'));
    const char *prefix = starts_with(path, "labs/")        ? "lab-"
                         : starts_with(path, "solutions/") ? "solution-"
                                                           : "";
    const char *slash = memchr(path, '/', (size_t)(end - path));
    const char *start = slash ? slash + 1 : path;
    char *plain = arena_string(&book->arena, start, (size_t)(end - start));
    for (char *at = plain; *at; at++) *at = isalnum((uint8_t)*at) ? (char)tolower(*at) : '-';
    const char *name =
        book_string(book, "%s%s", *prefix || isalpha(*plain) ? prefix : "page-", plain);
    while (name_is_taken(book, name)) name = book_string(book, "%s-page", name);
    return name;
}

/** Doxygen's own name for the page of a header. */
static const char *header_name_for(Book *book, const char *path) {
    const char *name = "";
    for (const char *at = path_name(path); *at; at++)
        name = *at == '.'   ? book_string(book, "%s_8", name)
               : *at == '_' ? book_string(book, "%s__", name)
                            : book_string(book, "%s%c", name, *at);
    return name;
}

static Page *add_page(Book *book, PageKind kind, const char *path, const char *part) {
    Page *page = arena_allocate(&book->arena, 1, sizeof *page);
    *page = (Page){kind, path, .title = path, .part = part, .text = book_read(book, path)};
    page->name = kind == PAGE_LANDING  ? "index"
                 : kind == PAGE_HEADER ? header_name_for(book, path)
                                       : name_for(book, path);
    PUSH(book->pages, page);
    return page;
}

const Page *book_listing(Book *book, const char *path) {
    const Page *page = book_page(book, path);
    return page ? page : add_page(book, PAGE_LISTING, book_string(book, "%s", path), NULL);
}

static PageKind kind_of(const char *path, bool heads_a_lab) {
    if (equals(path, "docs/README.md")) return PAGE_LANDING;
    if (starts_with(path, "solutions/")) return PAGE_SOLUTION;
    if (starts_with(path, "labs/")) return heads_a_lab ? PAGE_LAB : PAGE_SIDE_NOTE;
    return PAGE_GUIDE;
}

static void add_notes(Book *book, const char *path, const char *part, const char *title) {
    if (book_page(book, path) || (starts_with(path, "labs/") && ends_with(path, "/hints.md")))
        return;
    const char *folder = strchr(path, '/');
    const char *file = folder ? strchr(folder + 1, '/') : NULL;
    const bool heads_a_lab = file && isdigit(folder[1]) && equals(file, "/README.md");
    Page *page = add_page(book, kind_of(path, heads_a_lab), path, part);
    if (heads_a_lab)
        page->lab = arena_string(&book->arena, folder + 1, (size_t)(file - folder - 1));
    if (page->kind == PAGE_LAB) {
        Text whole = {0};
        book->options->complete_notes(page->lab, page->text, &whole);
        page->text = arena_take(&book->arena, text_take(&whole));
    }
    if (starts_with(page->text, "# ")) {
        const size_t length = strcspn(page->text, "\n");
        page->title = arena_string(&book->arena, page->text + 2, length - 2);
        page->text += length;
    }
    if (*title) page->title = title;
}

/** A row of the contents is a pattern, and perhaps a title. It need not match anything. */
static void add_row(Book *book, const char *row, const char *part) {
    const size_t length = strcspn(row, " ");
    const char *title = row + length + strspn(row + length, " ");
    const SitePaths paths = book_glob(book, arena_string(&book->arena, row, length));
    for (uint32_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (!path_list_has(&book->published, path)) continue;
        if (!ends_with(path, ".h"))
            add_notes(book, path, part, title);
        else if (!book_page(book, path))
            add_page(book, PAGE_HEADER, path, part)->title = *title ? title : path;
    }
    free(paths.items);
}

void book_open(Book *book) {
    Text problem = {0};
    if (!list_published_files(".", book->options->with_solutions, &book->published, &problem))
        book_fault(book, "lab: %s", text_string(&problem));
    text_free(&problem);
    const char *part = NULL;
    for (const char *rest = book_read(book, "docs/site/contents.txt"); *rest;) {
        const size_t length = strcspn(rest, "\n");
        const char *row = arena_string(&book->arena, rest, length);
        if (*row == '[')
            part = arena_string(&book->arena, row + 1, strcspn(row + 1, "]"));
        else if (*row && *row != '#')
            add_row(book, row, part);
        rest += length + (rest[length] == '\n');
    }
}

void book_close(Book *book) {
    free(book->pages.items);
    path_list_free(&book->published);
    text_free(&book->search);
    arena_free(&book->arena);
}
