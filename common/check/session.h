/** @file
 * One trial of a lab's checker, or its run on a card: the inside of a `Check`. Private.
 */
#ifndef CHECK_SESSION_H
#define CHECK_SESSION_H

#include "check/case_files.h"
#include "check/host_code.h"
#include "judge/judge.h"

struct Buffer {
    uint64_t address;
    uint64_t size;
    uint64_t element_size;
    const char *name;
};

typedef struct {
    bool has_case;
    bool has_wrong_answer;
    bool is_stuck; ///< A launch of its own hung; its other cases would only take as long to say so.
    char *failure; ///< Why it failed; NULL while it stands.
} ItemState;

typedef struct {
    const PtxFunction *function;
    bool has_finished;
} DeclaredKernel;

struct Check {
    const CatalogEntry *entry;
    const Lab *lab;
    const LabCases *cases;
    const char *file;
    const Trial *trial;    ///< NULL on a GPU.
    const CardBuild *card; ///< NULL on the simulator.
    uint64_t input_seed;
    Limits limits;
    Evidence *evidence;

    const PtxModule *module;
    Device *device; ///< NULL for host code.
    VECTOR(DeclaredKernel) kernels;
    ItemState *items;
    uint32_t item_count;
    uint32_t program_count;
    uint32_t long_case_count;
    bool has_unfinished_launch;
    bool is_concealing; ///< Hidden cases are running.

    // The current round of check_under().
    Hardship hardship;
    uint32_t pause_step;
    bool was_paused;

    // The current case.
    uint32_t case_count;
    uint32_t item;
    char *description;
    size_t plain_length; ///< Of that, before any word on hardships.
    Random random;
    VECTOR(void *) scratch;
    VECTOR(Buffer *) buffers;
    bool lacks_memory;
    bool has_raced;
    Finding tale; ///< For its wrong answers.
};

/** Runs the checker and fills in the evidence, given the fields down to that. */
void session_run(Check *check);
uint32_t session_item(const Check *check, const char *name);
/** Adds to the case's description what the latest launch was put through. */
void session_describe_hardships(Check *check);
/** Fails the item, unless it has failed already. Takes over `reason`. */
void session_fail(Check *check, uint32_t item, char *reason);
/** Moves them into the evidence, and fails the items that they count against. */
void session_take_findings(Check *check, Findings *findings);
/** Makes it the output that the report shows, unless there is one. */
void session_show_output(Check *check, const char *printed);
/** What the program prints when its launches do nothing, to free(). Nothing is judged. */
char *session_print_without_kernels(const Check *check, const ProgramRun *run);
/** Ends the program: the checker itself, not the student's code, is at fault. */
_Noreturn void checker_fault(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
