/** @file
 * What the student has passed, and which hints they have seen: `.lab/progress` in the checkout.
 */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "check/catalog.h"
#include "judge/result.h"

typedef enum {
    LAST_CHECK_NONE,
    LAST_CHECK_PASS,
    LAST_CHECK_FAIL,
    LAST_CHECK_UNSUPPORTED
} LastCheck;

/** One lab's latest full check, and its hints. */
typedef struct {
    char lab[128]; ///< The folder's name.
    LastCheck outcome;
    uint64_t fingerprint; ///< Of the file that was checked.
    uint64_t points;      ///< Earned.
    uint64_t hints_seen;
    bool has_ever_passed;
    uint32_t kinds; ///< The errors found: bit `1 << kind` each.
} LabRecord;

/** The lab that was checked last comes last. Free `items` when done. */
typedef VECTOR(LabRecord) Progress;

/** Empty, after a warning, if the file cannot be understood. */
Progress progress_load(void);
/** An empty record if the lab has none. */
LabRecord progress_of(const Progress *progress, const CatalogEntry *entry);
/** What a full check has shown; the hints are left at zero. */
LabRecord record_of_result(const Result *result, uint64_t fingerprint);

/** @name Changes
 * Each reads the file afresh under a lock, so that two terminals lose nothing of each other's. If
 * it cannot be saved they warn, and the command carries on. */
/**@{*/
void progress_save_check(const LabRecord *checked);
void progress_save_hints(const CatalogEntry *entry, uint64_t hints_seen);
/** Forgets the check and the hints, but not that the lab was once passed. */
void progress_start_again(const CatalogEntry *entry);
/** Makes the latest check of the lab in this folder stale. False if it has none that is current. */
bool progress_expire(const char *lab);
/**@}*/

#endif
