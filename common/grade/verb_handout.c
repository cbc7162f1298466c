/** @file
 * `./lab handout`: a copy of the workbook for students.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "grade/publish/student_copy.h"
#include "grade/verbs.h"

enum { MANIFEST_VERSION = 1 };

static const char usage[] = "usage: ./lab handout [[--out] DIR | FILE.zip] [--labs 00,01]\n\n"
                            "Writes a copy for students, by default to handout/. It has the "
                            "unedited starters and the files\n"
                            "that handout.txt lists, and says what it left out.\n\n"
                            "  --labs 00-05,08    only these labs\n";

static const struct option options[] = {{"out", required_argument, NULL, 'o'},
                                        {"labs", required_argument, NULL, 'l'},
                                        {"help", no_argument, NULL, 'h'},
                                        {0}};

static uint64_t fnv_1a(const Text *contents) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < contents->length; i++)
        hash = (hash ^ (uint8_t)contents->data[i]) * 0x100000001B3U;
    return hash;
}

/** By this, `./lab update` tells the files that a student has not edited. */
static BundledFile manifest_of(const Bundle *bundle) {
    BundledFile manifest = {.name = ".handout"};
    text_printf(&manifest.contents, "version\t%d\n", MANIFEST_VERSION);
    for (const BundledFile *file = bundle->items; file < bundle->items + bundle->count; file++)
        text_printf(&manifest.contents, "%016" PRIx64 "\t%s\n", fnv_1a(&file->contents),
                    file->name);
    return manifest;
}

void verb_handout(int count, char **arguments) {
    static Workbook workbook;
    const char *out = NULL;
    const char *labs = NULL;
    for (int option = 0; option != -1; option = next_option(count, arguments, options, usage)) {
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
