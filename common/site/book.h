/** @file
 * The book: every page of the site, in reading order.
 */
#ifndef SITE_BOOK_H
#define SITE_BOOK_H

#include "base/memory.h"
#include "base/text.h"
#include "release/file_list.h"
#include "site/site.h"

typedef enum {
    PAGE_LANDING,
    PAGE_GUIDE,
    PAGE_LAB,
    PAGE_SIDE_NOTE,
    PAGE_SOLUTION,
    PAGE_HEADER,  ///< Doxygen writes it, from a C header.
    PAGE_LISTING, ///< A source file that some page links to.
} PageKind;

typedef struct {
    PageKind kind;
    const char *path; ///< In the checkout: "labs/00-lost-update/README.md".
    const char *name; ///< In the site, without ".html": "lab-00-lost-update".
    const char *title;
    const char *part; ///< Its heading in the sidebar; NULL if it is not there.
    const char *lab;  ///< "00-lost-update" for a lab and its solution; else NULL.
    const char *text;
    bool has_game; ///< It is a lab whose starter can be broken in the game.
} Page;

typedef VECTOR(const char *) SitePaths;

typedef struct {
    const SiteOptions *options;
    PathList published; ///< No other file of the checkout gets into the site.
    VECTOR(Page *) pages;
    Text search;     ///< The search index, as it grows.
    uint32_t faults; ///< How many have been reported.
    Arena arena;
} Book;

/** Reads the pages that the patterns of docs/site/contents.txt match, and handout.txt lists. */
void book_open(Book *book);
void book_close(Book *book);
/** NULL if the file has no page. */
const Page *book_page(const Book *book, const char *path);
/** The page that lists a source file; it is added on first use. */
const Page *book_listing(Book *book, const char *path);

/** A formatted string that lives as long as the book. */
const char *book_string(Book *book, const char *format, ...) PRINTF_LIKE(2, 3);
void book_fault(Book *book, const char *format, ...) PRINTF_LIKE(2, 3);
/** A text file, with LF line ends. One that cannot be read is a fault, and empty. */
const char *book_read(Book *book, const char *path);
/** Writes a file under the output folder. */
void book_write(Book *book, const char *path, const Text *contents);
/** Copies a file to a path under the output folder. */
void book_copy(Book *book, const char *from, const char *to);
/** The path of a lab's `.cu` file. */
const char *book_starter_path(Book *book, const char *lab);

#endif
