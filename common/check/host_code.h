/** @file
 * The checker API for a lab whose lesson is host code. Such a lab sets `has_host_code`.
 *
 * The student's program is confined: it may compute, read files and print, and nothing else.
 */
#ifndef CHECK_HOST_CODE_H
#define CHECK_HOST_CODE_H

#include "check/check.h"
#include "judge/judge.h"
#include "program/trace.h"

typedef struct {
    const char *const *arguments; ///< Ends in NULL.
    Observer observer;            ///< Sees each runtime call; zero for none.
    uint32_t ignored_kinds;       ///< Bit `1 << kind` for each FindingKind that is no fault here.
    const char *input;            ///< Its standard input; NULL for none.
    bool drops_errors;            ///< Only standard output is given back.
} ProgramRun;

/** Runs the program, and gives what it printed, which lives until the next case. NULL if there is
 * nothing to judge: the case's item has then failed, or the run was refused. On a GPU it is not
 * confined, and nothing is observed. */
const char *check_program(Check *check, const ProgramRun *run);
/** One of the lab's kernels, to tell which a traced launch is of. */
const PtxFunction *check_kernel(const Check *check, const char *name);
/** True in one run for each build, the place for checks that no schedule can change. */
bool check_is_main(const Check *check);
/** On a GPU, the code as built for it; the simulator has seen it end. Otherwise NULL. */
const CardBuild *check_card(const Check *check);
/** The text that the report shows as the run's output. */
Text *check_shown_output(Check *check);
/** Where to say that the machine, not the student's code, is at fault. */
Text *check_problem(Check *check);
/** Adds a step by the host to the story of the case's next wrong answer. `remark` may be NULL. */
void check_host_step(Check *check, uint32_t line, const char *action, const char *remark);

#endif
