/** @file
 * An answer to a lab as a subject for the judge, and the marks that follow from the judgement.
 */
#ifndef CHECK_LAB_H
#define CHECK_LAB_H

#include "check/catalog.h"
#include "judge/judge.h"

/** Fills in `result` but for its replay command, and returns as judge() does. */
bool check_file(const CatalogEntry *entry, const char *path, const Settings *settings,
                Result *result, Text *problem);

/** Likewise, for builds that are made already. The lab must have no host code. */
void check_builds(const CatalogEntry *entry, const Build *builds, uint32_t count, const char *path,
                  const Settings *settings, Result *result);

/** Runs a lab's kernels in place of its checker. */
typedef struct {
    void (*run)(void *context, const Trial *trial, Evidence *evidence);
    void *context;
    bool takes_any_kernels; ///< The file need not have those of the lab.
} LabStandIn;

/** Like check_file(), for the one source of `recipe` and with its flags. `stand_in` may be NULL. */
bool run_lab_file(const CatalogEntry *entry, const Recipe *recipe, const Settings *settings,
                  const LabStandIn *stand_in, Result *result, Text *problem);

#endif
