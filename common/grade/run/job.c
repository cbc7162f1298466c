#include "grade/run/job.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "check/catalog.h"
#include "grade/run/outcome.h"

enum { MARKS_VERSION = 1, LONGEST_REPORT = 32 * KIB };

/** What the rubric left behind. */
typedef struct {
    Strings tap;
    Strings marks;
} RubricEvidence;

static void place(const Grading *grading, const DownloadEntry *entry, const char *folder,
                  const char *name) {
    Text contents = {0};
    read_or_stop(keep_owned(download_stored_path(&grading->download, entry)), MIB, &contents);
    const char *path = keep("%s/%s", folder, name);
    // A header's name is the student's. If it cannot be a file, the compiler will say that it is
    // not.
    if (folder_make(keep_owned(path_folder(path))) &&
        !file_write(path, contents.data, contents.length) && errno != EISDIR)
        stop("cannot write %s: %s", path, strerror(errno));
    text_free(&contents);
}

static void lay_out(const Grading *grading, const GradingJob *job, const char *folder) {
    const WorkbookLab *lab = grading->course.labs.items[job->lab].lab;
    const char *lab_folder = keep("%s/labs/%s", folder, lab->name);
    const mode_t mask = umask(022); // The job may run as another user.
    make_folder_or_stop(lab_folder);
    for (uint32_t i = 0; i < job->answer->headers.count; i++)
        place(grading, job->answer->headers.items[i].entry, lab_folder,
              job->answer->headers.items[i].name);
    place(grading, job->answer->upload->entry, lab_folder, lab->file);
    umask(mask);
}

/** Gives the job a copy of the lab's hidden cases. `lab` reads it and removes it before it touches
 * the answer, so that the student's code never finds them on the disk. */
static void hand_over_hidden_cases(const Grading *grading, const WorkbookLab *lab,
                                   ConfinedRun *run) {
    const char *from = keep("%s/%s", grading->kit.vault, lab->name);
    if (!is_folder(from)) return;
    if (chmod(run->folder, 0700) != 0) stop("cannot close %s: %s", run->folder, strerror(errno));
    const char *to = keep("%s/hidden", run->folder);
    const Strings paths = files_below(from);
    const mode_t mask = umask(0); // The job may run as another user.
    write_or_stop(keep("%s/" HANDED_OVER_MARK, to), "", 0);
    for (uint32_t i = 0; i < paths.count; i++)
        copy_or_stop(keep("%s/%s", from, paths.items[i]), keep("%s/%s", to, paths.items[i]));
    umask(mask);
    free(paths.items);
    PUSH(run->settings, keep(HANDED_OVER_VARIABLE "=%s", to));
}

/** The start of a file that the job wrote. A link could lead out of the confinement. */
static const char *read_left_file(const char *path, size_t limit) {
    struct stat status;
    Text contents = {0};
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode)) return "";
    const bool whole = file_read(path, limit, &contents);
    for (size_t i = 0; i < contents.length; i++)
        if (contents.data[i] == '\0') contents.data[i] = ' ';
    const char *text = keep("%.*s%s", (int)limit, text_string(&contents), whole ? "" : "\n[cut]\n");
    text_free(&contents);
    return text;
}

/** The rest of the first line that starts with `prefix`; NULL if none does. */
static const char *line_after(const Strings *lines, const char *prefix) {
    for (uint32_t i = 0; i < lines->count; i++)
        if (starts_with(lines->items[i], prefix)) return lines->items[i] + strlen(prefix);
    return NULL;
}

/** What bats said of an item's test: "ok 2 00 parallel: ...". A skipped test has judged nothing. */
static ItemStanding state_in_tap(const Strings *tap, const WorkbookLab *lab, const RubricRow *row) {
    const char *title = keep(" %s %s:", lab->number, row->name);
    for (uint32_t i = 0; i < tap->count; i++) {
        const bool failed = starts_with(tap->items[i], "not ok ");
        if (!failed && !starts_with(tap->items[i], "ok ")) continue;
        const char *number = strstr(tap->items[i], "ok ") + strlen("ok ");
        if (starts_with(number + strspn(number, "0123456789"), title) && !strstr(number, " # skip"))
            return failed ? ITEM_FAILED : ITEM_PASSED;
    }
    return ITEM_UNJUDGED;
}

/** A mark stands only if the test and the marks file agree on it. */
static void judge_item(RubricOutcome *outcome, const RubricEvidence *evidence,
                       const WorkbookLab *lab, uint32_t index) {
    const RubricRow *row = &lab->rubric.items[index];
    const char *rest = line_after(&evidence->marks, keep("item\t%s\t", row->name));
    const Strings fields = strings_split(rest ? rest : "", "\t");
    const char *result = fields.count ? fields.items[0] : "";
    const char *message = fields.count > 2 ? fields.items[2] : "";
    free(fields.items);
    const char *verdict = line_after(&evidence->marks, "verdict\t");
    const ItemStanding tested = state_in_tap(&evidence->tap, lab, row);
    ItemOutcome *item = &outcome->items[index];
    if (equals(result, "review") || (verdict && equals(verdict, "unsupported"))) {
        item->message =
            outcome_string(outcome, *message ? message : "the simulator cannot judge it");
        // An unsupported instruction stays so, but time and memory depend on the machine's load.
        outcome->provisional |= line_after(&evidence->marks, "unsupported\tresource\t") != NULL;
    } else if (tested != ITEM_UNJUDGED && equals(result, tested == ITEM_PASSED ? "pass" : "fail")) {
        *item = (ItemOutcome){tested, outcome_string(outcome, message)};
    } else {
        item->message = "a fault in the grader or its set-up; the report says more";
        outcome->provisional = true;
    }
}

static void collect_findings(RubricOutcome *outcome, const Strings *marks) {
    for (uint32_t i = 0; i < marks->count; i++) {
        const Strings fields = strings_split(marks->items[i], "\t");
        if (fields.count > 2 && equals(fields.items[0], "finding") &&
            equals(fields.items[2], "error"))
            strings_add(&outcome->findings, outcome_string(outcome, fields.items[1]));
        free(fields.items);
    }
}

static void save(const Grading *grading, const GradingJob *job, RubricOutcome *outcome) {
    outcome->confinement = confinement_description(grading->confinement.kind);
    outcome_save(outcome, grading->course.labs.items[job->lab].lab,
                 keep_owned(job_outcome_path(grading, job)));
    outcome_free(outcome);
}

void job_give_up(const Grading *grading, const GradingJob *job, const char *reason) {
    const WorkbookLab *lab = grading->course.labs.items[job->lab].lab;
    RubricOutcome outcome = outcome_begin(lab);
    outcome.provisional = true;
    for (uint32_t i = 0; i < lab->rubric.count; i++) outcome.items[i].message = reason;
    save(grading, job, &outcome);
}

static void judge(const Grading *grading, const GradingJob *job, const char *results,
                  const char *tap) {
    const WorkbookLab *lab = grading->course.labs.items[job->lab].lab;
    const char *marks = read_left_file(keep("%s/%s.tsv", results, lab->number), MIB);
    const bool readable = starts_with(marks, keep("version\t%d\n", MARKS_VERSION));
    const char *report = read_left_file(
        keep("%s/%s%s.txt", results, lab->number, readable ? "-feedback" : ""), LONGEST_REPORT);
    const RubricEvidence evidence = {strings_split(tap, "\n"),
                                     strings_split(readable ? marks : "", "\n")};
    RubricOutcome outcome = outcome_begin(lab);
    for (uint32_t i = 0; i < lab->rubric.count; i++) judge_item(&outcome, &evidence, lab, i);
    collect_findings(&outcome, &evidence.marks);
    const bool checked = readable || *report;
    outcome.report = outcome_string(&outcome, checked ? report : keep("%.4000s", tap));
    free(evidence.tap.items);
    free(evidence.marks.items);
    save(grading, job, &outcome);
}

void job_run(const Grading *grading, const GradingJob *job, uint32_t slot, uint32_t seconds) {
    const WorkbookLab *lab = grading->course.labs.items[job->lab].lab;
    ConfinedRun run = {keep("%s/%.16s", grading->confinement.jobs_folder, job->key.hex), slot,
                       seconds, .command = {0}};
    const char *results = keep("%s/results", run.folder);
    lay_out(grading, job, run.folder);
    hand_over_hidden_cases(grading, lab, &run);
    PUSH(run.settings, "SUBMISSION=.");
    PUSH(run.settings, keep("LAB_RESULTS=%s", results));
    PUSH(run.settings, keep("LAB_SEED=%u", job_seed(grading, job)));
    PUSH(run.command, grading->kit.bats);
    PUSH(run.command, "--tap");
    PUSH(run.command, keep("%s/tests/labs/%s.bats", grading->kit.folder, lab->number));

    Text tap = {0};
    if (confinement_run(&grading->confinement, &run, &tap).end == PROCESS_TIMED_OUT)
        job_give_up(grading, job, keep("it was stopped at the time limit of %u seconds", seconds));
    else
        judge(grading, job, results, text_string(&tap));
    text_free(&tap);
    free(run.settings.items);
    free(run.command.items);
    folder_remove(run.folder);
}
