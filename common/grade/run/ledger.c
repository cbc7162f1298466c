#include "grade/run/ledger.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { LEDGER_VERSION = 1, KEY_LENGTH = 20 };

GradingLedger ledger_open(const char *out) {
    const char *path = keep("%s/state/ledger/facts.json", out);
    if (!is_file(path)) return (GradingLedger){path, json_object()};
    json_t *record = json_load_file(path, 0, NULL);
    const json_int_t version = json_integer_value(json_object_get(record, "version"));
    if (version > LEDGER_VERSION) stop("%s was written by a newer workbook; update this one", path);
    const GradingLedger ledger = {path, json_incref(json_object_get(record, "facts"))};
    if (!json_is_object(ledger.facts))
        stop("%s is damaged. Remove it; marks that are in the gradebook will then count as entered "
             "by hand",
             path);
    json_decref(record);
    return ledger;
}

void ledger_save(const GradingLedger *ledger) {
    json_t *record = json_pack("{si sO}", "version", LEDGER_VERSION, "facts", ledger->facts);
    Draft draft = draft_open(ledger->path);
    if (json_dumpf(record, draft.file, JSON_INDENT(1)) != 0) stop("cannot write %s", ledger->path);
    draft_finish(&draft);
    json_decref(record);
}

const char *ledger_get(const GradingLedger *ledger, Digest key) {
    key.hex[KEY_LENGTH] = '\0';
    return json_string_value(json_object_get(ledger->facts, key.hex));
}

void ledger_set(GradingLedger *ledger, Digest key, const char *value) {
    key.hex[KEY_LENGTH] = '\0';
    json_object_set_new(ledger->facts, key.hex, json_string(value));
}

static Digest entry_key(Digest cell, const char *value) {
    const Digest pair[] = {cell, digest_string(value)};
    return digest_bytes(pair, sizeof pair);
}

bool ledger_has_entry(const GradingLedger *ledger, Digest cell, const char *value) {
    return ledger_get(ledger, entry_key(cell, value)) != NULL;
}

void ledger_add_entry(GradingLedger *ledger, Digest cell, const char *value) {
    ledger_set(ledger, entry_key(cell, value), "entered");
}
