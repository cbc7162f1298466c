/** @file
 * `./lab grade`: from a download to marks, in four steps. Read who sent what, plan the jobs, run
 * those that have no outcome yet, and write the reports.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/parallel.h"
#include "grade/gradebook/worksheet.h"
#include "grade/intake/adjustments.h"
#include "grade/intake/choose.h"
#include "grade/intake/lab_fit.h"
#include "grade/intake/roster_file.h"
#include "grade/intake/submissions.h"
#include "grade/report/lateness.h"
#include "grade/report/reports.h"
#include "grade/run/pool.h"
#include "grade/run/state.h"
#include "grade/verbs.h"

enum { MOST_WORKERS = 1024, MOST_SHARDS = 10000, LONGEST_BUDGET = 1000000 };

static const char usage[] =
    "usage: ./lab grade SUBMISSIONS --out DIR [OPTION...]\n\n"
    "SUBMISSIONS is a download from Canvas, Moodle, Gradescope, Blackboard or Brightspace, zipped\n"
    "or unpacked, or a folder with one subfolder, archive or clone for each student. Run it again\n"
    "with the same DIR to resume or to regrade. docs/grading.md has the details.\n";

typedef struct {
    const char *submissions;
    const char *course;
    const char *assignment;
    const char *labs;
    const char *roster;
    const char *gradebook;
    const char *column;
    const char *student;
    Layout layout;
    PoolSettings pool;
    bool is_shard;
    bool merge;
    bool allows_missing;
    bool replaces_marks;
} GradeRequest;

static uint32_t read_count(const char *flag, const char *text, uint32_t most) {
    uint64_t count = 0;
    if (!parse_unsigned(text, &count) || count < 1 || count > most)
        stop("%s needs a number from 1 to %u, not '%s'", flag, most, text);
    return (uint32_t)count;
}

static Shard read_shard(const char *text) {
    const char *slash = strchr(text, '/');
    if (!slash) stop("--shard takes I/N, such as 2/8, not '%s'", text);
    const uint32_t count = read_count("the N of --shard I/N", slash + 1, MOST_SHARDS);
    const char *index = keep("%.*s", (int)(slash - text), text);
    return (Shard){read_count("the I of --shard I/N", index, count), count};
}

static Layout read_layout(const char *name) {
    for (Layout layout = LAYOUT_FOLDERS; layout < LAYOUT_COUNT; layout++)
        if (equals(name, layout_name(layout))) return layout;
    stop("--format is canvas, moodle, gradescope, blackboard, brightspace or folders, not '%s'",
         name);
}

static ConfinementKind read_confinement(const char *name) {
    for (ConfinementKind kind = CONFINEMENT_BUBBLEWRAP; kind < CONFINEMENT_COUNT; kind++)
        if (equals(name, confinement_name(kind))) return kind;
    stop("--confine is bubblewrap, user, landlock, user-only or none, not '%s'", name);
}

static GradeRequest read_request(Grading *grading, int count, char **arguments) {
    GradeRequest request = {.layout = LAYOUT_COUNT,
                            .pool = {{1, 1}, core_count(), 0, CONFINEMENT_COUNT}};
    for (int option = 0; option != -1; option = next_option(count, arguments, usage)) {
        switch (option) {
        case 'o': grading->out = optarg; break;
        case 'c': request.course = optarg; break;
        case 'l': request.labs = optarg; break;
        case 'a': request.assignment = optarg; break;
        case 'M': request.allows_missing = true; break;
        case 'R': request.roster = optarg; break;
        case 'P': request.replaces_marks = true; break;
        case 'g': request.gradebook = optarg; break;
        case 'C': request.column = optarg; break;
        case 'f': request.layout = read_layout(optarg); break;
        case 's': request.student = optarg; break;
        case 'j': request.pool.workers = read_count("--jobs", optarg, MOST_WORKERS); break;
        case 'S': request.pool.shard = read_shard(optarg), request.is_shard = true; break;
        case 'm': request.merge = true; break;
        case 't':
            request.pool.time_budget = read_count("--time-budget", optarg, LONGEST_BUDGET);
            break;
        case 'k': request.pool.confinement = read_confinement(optarg); break;
        case 'r': PUSH(grading->confinement.readable, resolved(optarg)); break;
        default: break;
        }
    }
    if (optind != count - 1 || !grading->out)
        stop("usage: ./lab grade SUBMISSIONS --out DIR; see ./lab grade --help");
    if (request.is_shard && request.merge) stop("give --shard or --merge, not both");
    if (request.column && !request.gradebook) stop("--column needs --gradebook");
    if (request.replaces_marks && !request.gradebook) stop("--replace-marks needs --gradebook");
    request.submissions = arguments[optind];
    return request;
}

/** `gradebook` is empty if none was given. */
static void read_class(Grading *grading, const GradeRequest *request, Gradebook *gradebook,
                       const char *temporary) {
    Roster *roster = &grading->roster;
    grading->download = (Download){&grading->workbook, keep("%s/store", temporary),
                                   .skipped = resolved(grading->out)};
    if (equals(grading->download.skipped, resolved(request->submissions)))
        stop("--out must not be the folder of the submissions itself");
    if (mkdir(grading->download.store, 0700) != 0)
        stop("cannot make %s: %s", grading->download.store, strerror(errno));
    download_read(&grading->download, request->submissions);
    const CanvasUsers users = gradebook_canvas_users(gradebook);
    if (request->student)
        submissions_read_one(roster, &grading->download, request->student);
    else
        submissions_read(roster, &grading->download, request->layout, &users);
    free(users.items);
    if (roster->students.count == 0)
        stop("found no students in %s. Each needs a subfolder; for one student's files, add "
             "--student NAME",
             request->submissions);
    if (grading->course.roster && !request->student)
        roster_file_apply(roster, grading->course.roster);
    if (request->gradebook) gradebook_match(gradebook, roster);
    if (gradebook->system == LAYOUT_MOODLE)
        worksheet_read_statuses(gradebook, roster, &grading->course.assignment);
    roster_label(roster);
}

/** Passes over those whose answers are chosen already. */
static void choose_all_answers(Grading *grading) {
    for (uint32_t i = 0; i < grading->roster.students.count; i++)
        if (!grading->roster.students.items[i].answers)
            choose_answers(&grading->roster.students.items[i], &grading->download);
}

static void settle_labs(Grading *grading, const GradeRequest *request) {
    Course *course = &grading->course;
    choose_all_answers(grading);
    if (course->labs.count == 0 && request->student)
        labs_take_all_sent(course, &grading->workbook, &grading->roster);
    else if (course->labs.count == 0)
        labs_infer(course, &grading->workbook, &grading->roster, request->gradebook != NULL);
    else if (!request->student && !request->allows_missing)
        labs_check_fit(course, &grading->workbook, &grading->roster);
    labs_note_others(course, &grading->workbook, &grading->roster);
}

/** An override may be for a student who handed in nothing, and who then joins the class. */
static void settle_adjustments(Grading *grading, const GradeRequest *request,
                               Gradebook *gradebook) {
    if (!request->student) {
        adjustments_add_absent(&grading->roster, &grading->course);
        if (request->gradebook) gradebook_match(gradebook, &grading->roster);
        roster_label(&grading->roster);
        choose_all_answers(grading);
    }
    adjustments_assign(&grading->roster, &grading->course);
    lateness_check_rule(grading, gradebook->system == LAYOUT_MOODLE);
}

static void read_course(Grading *grading, const GradeRequest *request) {
    Course *course = &grading->course;
    workbook_open(&grading->workbook);
    workbook_describe_labs(&grading->workbook);
    course_read(course, &grading->workbook, request->course);
    if (!request->student) course_require_private_seed(course);
    course_choose(course, &grading->workbook, request->assignment, request->labs);
    assignment_read_written(&course->assignment);
    if (request->roster) course->roster = request->roster;
}

static void add_secret(Confinement *confinement, const char *path) {
    if (path && access(path, F_OK) == 0) PUSH(confinement->secrets, resolved(path));
}

static bool has_secrets(const Workbook *workbook) {
    for (uint32_t i = 0; i < workbook->labs.count; i++)
        if (is_folder(keep("%s/hidden", workbook->labs.items[i].folder))) return true;
    return is_folder(keep("%s/solutions", workbook->root));
}

static void prepare_jobs(Grading *grading, const GradeRequest *request, const char *temporary) {
    static const char *const with_answers[] = {"solutions", "tests", "labs", "docs",
                                               "build",     ".git",  ".lab"};
    Confinement *confinement = &grading->confinement;
    confinement->kit = &grading->kit;
    confinement->jobs_folder = keep("%s/jobs", temporary);
    confinement->memory_limit = grading->course.memory_limit;
    const char *root = grading->workbook.root;
    for (size_t i = 0; has_secrets(&grading->workbook) && i < COUNT_OF(with_answers); i++)
        add_secret(confinement, keep("%s/%s", root, with_answers[i]));
    // The homework folder itself may hold the workbook, and so the tools.
    for (size_t i = 0; homework_folder() && i < COUNT_OF(with_answers); i++)
        add_secret(confinement, keep("%s/%s", homework_folder(), with_answers[i]));
    add_secret(confinement, request->submissions);
    add_secret(confinement, request->gradebook);
    add_secret(confinement, grading->course.path);
    add_secret(confinement, grading->course.roster);
    add_secret(confinement, grading->course.assignment.written_file);
    add_secret(confinement, grading->out);
    add_secret(confinement, grading->download.store);

    // Jobs may run as other users, who must reach the kit and their own folder, but list nothing.
    const mode_t mask = umask(022);
    if (chmod(temporary, 0711) != 0 || mkdir(confinement->jobs_folder, 0711) != 0)
        stop("cannot make %s: %s", confinement->jobs_folder, strerror(errno));
    kit_assemble(&grading->kit, &grading->workbook, &grading->course, temporary);
    add_secret(confinement, grading->kit.vault);
    umask(mask);
    grading_plan(grading);
}

static void announce(const Grading *grading, const GradeRequest *request) {
    const Course *course = &grading->course;
    const uint32_t students = grading->roster.students.count;
    if (!request->student)
        printf("Class: %u student%s (%s)\n", students, plural(students),
               layout_name(grading->roster.layout));
    printf("Labs:");
    for (uint32_t i = 0; i < course->labs.count; i++)
        printf(" %s", course->labs.items[i].lab->number);
    if (course->assignment.best) printf(", best %u", course->assignment.best);
    printf(", %s points%s\n", points_text(course_total(course)).text,
           *course->seed ? "" : "; no private seed is set");
}

void verb_grade(int count, char **arguments) {
    // They last as long as the program, and are never freed.
    static Grading grading;
    static Gradebook gradebook;
    const GradeRequest request = read_request(&grading, count, arguments);
    resolved(request.submissions); // Stops at a wrong path before anything is written.
    read_course(&grading, &request);
    if (request.gradebook) {
        gradebook_open(&gradebook, request.gradebook, request.column, &grading.course);
        const char *filled = keep("%s/gradebook.csv", grading.out);
        if (is_file(filled) && equals(resolved(filled), resolved(request.gradebook)))
            stop("%s would be overwritten; keep the downloaded gradebook outside --out", filled);
    }
    const char *temporary = state_open(grading.out, request.pool.shard);
    read_class(&grading, &request, &gradebook, temporary);
    settle_labs(&grading, &request);
    settle_adjustments(&grading, &request, &gradebook);
    prepare_jobs(&grading, &request, temporary);
    announce(&grading, &request);

    if (request.merge)
        state_require_all_shards(&grading);
    else
        pool_run(&grading, &request.pool);
    if (request.is_shard) {
        state_mark_shard_done(&grading, request.pool.shard);
        printf("Shard %u/%u is done. When all are, run this with --merge in place of --shard.\n",
               request.pool.shard.index, request.pool.shard.count);
    } else {
        reports_write(&grading, &(ReportSettings){request.gradebook ? &gradebook : NULL,
                                                  request.replaces_marks, request.student != NULL});
    }
}
