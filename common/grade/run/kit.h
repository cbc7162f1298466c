/** @file
 * The kit: a private copy of what grading needs from the checkout, and nothing else. A job sees the
 * kit and never the checkout, with its solutions. An edit during a run changes nothing, either.
 */
#ifndef GRADE_RUN_KIT_H
#define GRADE_RUN_KIT_H

#include "grade/course/course.h"

typedef struct {
    const char *folder;
    /** Beside the kit, where no job can read: each program lab's hidden cases, under its name. */
    const char *vault;
    const char *nvcc;
    const char *bats;
    Strings tool_folders; ///< Where nvcc, its host compiler, bats and bash are installed.
    Strings environment;  ///< `NAME=value` settings that every job gets.
    /** For each of the course's labs, a digest of all that decides a mark but the answer and seed.
     */
    Digest *lab_digests;
} Kit;

/** Makes both in the folder `temporary`. */
void kit_assemble(Kit *kit, const Workbook *workbook, const Course *course, const char *temporary);

#endif
