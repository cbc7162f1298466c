#include "cli/labs.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "cli/workbook.h"
#include "release/homework.h"

// They last as long as the program.
static VECTOR(CatalogEntry) at_hand;
static PathList names;

static bool is_built_in(const char *name) {
    for (const CatalogEntry *entry = lab_catalog; entry->folder; entry++)
        if (equals(entry->folder, name)) return true;
    return false;
}

static void add_program_lab(const char *name, const char *path) {
    ProgramLab *program = arena_allocate(&names.strings, 1, sizeof *program);
    Text problem = {0};
    if (!program_lab_read(program, path, &problem)) usage_error("%s", text_string(&problem));
    const char *copy = getenv(HANDED_OVER_VARIABLE);
    PUSH(at_hand, (CatalogEntry){name, &program->lab, .program = program,
                                 .handed_over = copy && *copy ? copy : NULL});
}

static void add_found_labs(const char *root) {
    Text problem = {0};
    if (!list_labs(root, &names, &problem)) usage_error("%s", text_string(&problem));
    for (uint32_t i = 0; i < names.paths.count; i++) {
        const CatalogEntry found = {.folder = names.paths.items[i]};
        char *path = lab_path(&found, "labs", "lab.txt");
        char *inside = format_string("labs/%s", found.folder);
        if (is_file(path))
            add_program_lab(found.folder, path);
        else if (top_of(root, inside) != root && !is_built_in(found.folder))
            usage_error("the checker of %s is not built into this program. Run %s/lab",
                        found.folder, root);
        free(inside);
        free(path);
    }
}

static bool is_listed(const char *name) {
    for (uint32_t i = 0; i < at_hand.count; i++)
        if (equals(at_hand.items[i].folder, name)) return true;
    return false;
}

static char *folder_of(const CatalogEntry *entry) {
    char *inside = format_string("labs/%s", entry->folder);
    char *path = workbook_path(inside);
    free(inside);
    return path;
}

static int compare_labs(const void *a, const void *b) {
    return strcmp(((const CatalogEntry *)a)->folder, ((const CatalogEntry *)b)->folder);
}

const CatalogEntry *all_labs(void) {
    if (at_hand.count) return at_hand.items;
    const char *root = workbook_find();
    if (root) add_found_labs(root);
    for (const CatalogEntry *entry = lab_catalog; entry->folder; entry++) {
        char *path = root ? folder_of(entry) : NULL;
        // The program may have been built with a homework folder that is not named now.
        if (!is_listed(entry->folder) && (!entry->is_homework || (path && is_folder(path))))
            PUSH(at_hand, *entry);
        free(path);
    }
    for (uint32_t i = 0; root && i < at_hand.count; i++)
        at_hand.items[i].path = arena_take(&names.strings, folder_of(&at_hand.items[i]));
    if (at_hand.count) qsort(at_hand.items, at_hand.count, sizeof *at_hand.items, compare_labs);
    PUSH(at_hand, (CatalogEntry){0});
    return at_hand.items;
}
