/** @file
 * What earlier runs into the same output folder saw and did: which work each student had handed in,
 * which work each override was written for, and which marks we put in the gradebook. It holds only
 * digests, and losing it leads to more reviews and never to another mark.
 */
#ifndef GRADE_RUN_LEDGER_H
#define GRADE_RUN_LEDGER_H

#include "grade/support/digest.h"
#include "grade/support/support.h"

typedef struct {
    const char *path;
    struct json_t *facts;
} GradingLedger;

GradingLedger ledger_open(const char *out);
void ledger_save(const GradingLedger *ledger);
/** NULL if nothing is known. It lasts until the next ledger_set() of that key. */
const char *ledger_get(const GradingLedger *ledger, Digest key);
void ledger_set(GradingLedger *ledger, Digest key, const char *value);
/** Whether we ever put this in the gradebook's cell. */
bool ledger_has_entry(const GradingLedger *ledger, Digest cell, const char *value);
void ledger_add_entry(GradingLedger *ledger, Digest cell, const char *value);

#endif
