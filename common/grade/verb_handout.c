/** @file
 * `./lab handout`: a copy of the workbook for students.
 */
#include <stdlib.h>

#include "grade/publish/student_copy.h"
#include "grade/verbs.h"
#include "release/manifest.h"

static const char usage[] =
    "usage: ./lab handout [[--out] DIR | FILE.zip] [--labs 00,01]\n\n"
    "Writes a copy for students, by default to handout/. It has the unedited starters and the\n"
    "files that handout.txt lists, and says what it left out.\n";

/** By this, `./lab update` tells the files that a student has not edited. */
static BundledFile manifest_of(const Bundle *bundle) {
    Manifest manifest = {0};
    for (const BundledFile *file = bundle->items; file < bundle->items + bundle->count; file++)
        manifest_add(&manifest, file->name, manifest_hash(&file->contents));
    BundledFile file = {.name = MANIFEST_NAME};
    manifest_print(&manifest, &file.contents);
    manifest_free(&manifest);
    return file;
}

void verb_handout(int count, char **arguments) {
    static Workbook workbook;
    const char *out = NULL;
    const char *labs = NULL;
    for (int option = 0; option != -1; option = next_option(count, arguments, usage)) {
        if (option == 'o') out = optarg;
        if (option == 'l') labs = optarg;
    }
    if (!out) out = optind < count ? arguments[optind++] : "handout";
    if (optind < count || !*out) stop("give one destination; see ./lab handout --help");

    workbook_open(&workbook);
    const Strings released = labs ? workbook_lab_list(&workbook, labs) : (Strings){0};
    Bundle bundle = student_copy_make(&workbook, COPY_FOR_STUDENTS, &released);
    bundle_sort(&bundle);
    const BundledFile manifest = manifest_of(&bundle);
    PUSH(bundle, manifest);
    if (ends_with(out, ".zip")) bundle_move(&bundle, "cuda-atomics-workbook");
    bundle_write(&bundle, out);
    const uint32_t lab_count = labs ? released.count : workbook.labs.count;
    printf("Wrote %s: %u lab%s, %u files\n", out, lab_count, plural(lab_count), bundle.count);
    bundle_free(&bundle);
    free(released.items);
}
