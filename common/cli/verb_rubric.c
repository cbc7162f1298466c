/** @file
 * `./lab rubric`: prints what a lab is marked on, for scripts.
 */
#include <stdio.h>
#include <string.h>

#include "cli/verbs.h"

Status verb_rubric(const Options *options) {
    const Lab *lab = options->lab->lab;
    const bool wants_kernels = options->wants_kernels;

    for (const char *const *kernel = lab->kernels; wants_kernels && kernel && *kernel; kernel++)
        printf("%.*s\n", (int)strcspn(*kernel, "("), *kernel);
    for (const RubricItem *item = lab->rubric; !wants_kernels && item->name; item++)
        printf("%s\t%u\t%s\n", item->name, item->points, item->summary);
    return STATUS_PASS;
}
