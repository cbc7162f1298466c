#include "site/site.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parallel.h"
#include "base/process.h"
#include "site/html.h"
#include "site/navigation.h"
#include "site/page.h"

/** Marks a folder as one that a build made, and that the next may therefore empty. */
static const char mark[] = ".workbook-site";

static bool holds_anything(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) return errno != ENOENT;
    uint32_t entries = 0;
    while (readdir(folder)) entries++;
    closedir(folder);
    return entries > 2;
}

static const char *in_output(Book *book, const char *path) {
    return book_string(book, "%s/%s", book->options->out, path);
}

static bool clear_output(Book *book) {
    static const char *const folders[] = {"html", "pages", "starters"};
    if (holds_anything(book->options->out) && !is_file(in_output(book, mark))) {
        book_fault(book, "lab: %s is neither an empty folder nor an earlier site; name another",
                   book->options->out);
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(folders); i++) folder_remove(in_output(book, folders[i]));
    book_write(book, mark, &(Text){0});
    return book->faults == 0;
}

/** One run of `lab check --html`, in a tree that holds only untouched starters. */
typedef struct {
    Page *notes;
    const char *program;
    const char *tree;
    const char *page;
    ProcessResult result;
    Text output;
} StarterRace;

static void draw_race(void *races, uint32_t index) {
    StarterRace *race = (StarterRace *)races + index;
    char *root = format_string("LAB_ROOT=%s", race->tree);
    const char *const words[] = {race->program, "check",    race->notes->lab,
                                 "--html",      race->page, NULL};
    race->result = process_run(&(Command){.arguments = words,
                                          .folder = race->tree,
                                          .environment = (const char *const[]){root, NULL}},
                               &race->output);
    free(root);
}

/** report/game.c starts a game with its aim, which is null if no order wins. The user's text cannot
 * look like this, since its `<` is escaped. */
static bool can_be_won(const char *page) {
    return strstr(page, "<script type=\"application/json\" id=\"game-data\">{\"aim\":\"");
}

static void draw_races(Book *book) {
    // A check reads a program lab's cases, and the headers that a starter includes.
    for (uint32_t i = 0; i < book->published.paths.count; i++) {
        const char *path = book->published.paths.items[i];
        if (is_program_lab_path(path) || path_matches(path, "labs/**.h labs/**.cuh labs/**.hpp"))
            book_copy(book, path, book_string(book, "starters/%s", path));
    }
    VECTOR(StarterRace) races = {0};
    for (uint32_t i = 0; i < book->pages.count; i++) {
        const char *lab = book->pages.items[i]->lab;
        if (book->pages.items[i]->kind != PAGE_LAB) continue;
        book_copy(book, book_string(book, "labs/%s/.starter", lab),
                  book_string(book, "starters/%s", book_starter_path(book, lab)));
        PUSH(races, (StarterRace){
                        book->pages.items[i], book->options->program, in_output(book, "starters"),
                        .page = in_output(book, book_string(book, "html/race-%.2s.html", lab))});
    }
    fprintf(stderr, "lab: checking %u starters, to draw their races\n", races.count);
    run_in_parallel(races.count, MIN(core_count(), 8U), draw_race, races.items);
    for (uint32_t i = 0; i < races.count; i++) {
        StarterRace *race = &races.items[i];
        if (race->result.end != PROCESS_EXITED || race->result.code != STATUS_FAIL)
            book_fault(book, "labs/%s/.starter: error: it should fail its check, but:\n%s",
                       race->notes->lab, text_string(&race->output));
        else
            race->notes->has_game = can_be_won(book_read(book, race->page));
        text_free(&race->output);
    }
    free(races.items);
}

static void write_layout(Book *book) {
    static const char slot[] = "<!-- sidebar -->";
    const char *template = book_read(book, "docs/site/header.html");
    const char *at = strstr(template, slot);
    Text header = {0};
    text_append_bytes(&header, template, at ? (size_t)(at - template) : 0);
    navigation_sidebar(book, &header);
    text_append(&header, at ? at + strlen(slot) : template);
    book_write(book, "header.html", &header);
    text_free(&header);

    book_copy(book, "docs/site/footer.html", "footer.html");
    book_copy(book, "docs/site/site.css", "html/site.css");
    book_copy(book, "docs/site/site.js", "html/site.js");
    book_copy(book, "docs/site/icon.svg", "html/icon.svg");
    book_copy(book, book_string(book, "%s/doxygen-awesome.css", book->options->theme),
              "html/doxygen-awesome.css");
}

/** Doxygen runs in the output folder and sees only relative paths, whatever the checkout's holds.
 */
static bool run_doxygen(Book *book) {
    Text text = {0};
    text_printf(&text, "%s\n%s", book_read(book, "Doxyfile"),
                book_read(book, "docs/site/Doxyfile"));
    book_write(book, "Doxyfile", &text);
    text_clear(&text);
    const ProcessResult result = process_run(
        &(Command){(const char *const[]){"doxygen", NULL}, .folder = book->options->out}, &text);
    if (result.end == PROCESS_NOT_STARTED)
        book_fault(book, "lab: cannot run doxygen: %s", strerror(result.code));
    else if (!process_succeeded(result) || text.length > 0)
        book_fault(book, "%slab: Doxygen complains of the above", text_string(&text));
    text_free(&text);
    return result.end == PROCESS_EXITED;
}

static void reveal_pages(Book *book) {
    for (uint32_t i = 0; i < book->pages.count; i++) {
        const char *path = book_string(book, "html/%s.html", book->pages.items[i]->name);
        Text page = {0};
        html_reveal(&page, book_read(book, in_output(book, path)));
        book_write(book, path, &page);
        text_free(&page);
    }
}

static Status build(Book *book) {
    if (!clear_output(book)) return STATUS_SETUP;
    book_open(book);
    write_layout(book);
    if (book->faults) return STATUS_FAIL;
    // First, since only a starter that can be broken gets a game on its page.
    draw_races(book);
    // Links add pages as this goes.
    for (uint32_t i = 0; i < book->pages.count; i++) {
        const Page *page = book->pages.items[i];
        if (page->kind == PAGE_HEADER)
            book_copy(book, page->path, book_string(book, "pages/%s", page->path));
        else
            page_write(book, page);
    }
    if (!run_doxygen(book)) return STATUS_SETUP;
    reveal_pages(book);
    search_finish(book, book_read(book, in_output(book, "tags.xml")));
    return book->faults ? STATUS_FAIL : STATUS_PASS;
}

Status site_build(const SiteOptions *options) {
    if (chdir(options->root) != 0 || !is_folder("docs/site")) {
        fprintf(stderr, "lab: the site is built from a checkout, and %s is none\n", options->root);
        return STATUS_SETUP;
    }
    Book book = {.options = options};
    const Status status = build(&book);
    book_close(&book);
    return status;
}
