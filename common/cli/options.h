/** @file
 * What a command line asks for. The flags that fill it in are the table in flags.c.
 */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "check/catalog.h"
#include "cli/complaint.h"
#include "cli/delivery.h"
#include "judge/settings.h"
#include "program/program.h"

enum { FULL_MEBIBYTES = 1024 };

/** A flag that was not given leaves its field zero, unless flags.c has a default for it. */
typedef struct {
    const CatalogEntry *lab;       ///< For a verb that takes one lab.
    VECTOR(const char *) operands; ///< For any other verb, the words that are no flags.
    char *const *after_dashes;     ///< `--` and what follows it. It ends in NULL.
    Text replay; ///< The flags that a replay needs, each after a space, quoted for a shell.

    const char *file;
    bool wants_solution;
    const char *input;
    bool stores_figures;
    Settings settings;
    ReportPaths reports;

    ProgramRequest program; ///< But for its sources, prelude and arguments.
    Text macros;            ///< A header that holds the -D and -U flags, which no shell may see.
    bool awaits_run_path;   ///< The linker's last word was `-rpath`.
    Arena strings;

    const char *step;
    bool reveals;
    const char *architecture;
    bool wants_kernels;
    bool wants_bats;
    bool wants_notes;
    bool wants_program;
    const char *out;
    const char *from;
    uint64_t mebibytes;
    bool compiles_only;
    bool solutions;
    bool no_solutions;
    bool only_finishes;
} Options;

struct Verb;

/** Reads the words that follow the verb, which end in NULL. Any fault is a usage error. */
const Options *options_read(const struct Verb *verb, char *const *words);

#endif
