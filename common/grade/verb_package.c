/** @file
 * `./lab package gradescope`: the autograder zip. It holds only the part of the student copy that
 * grading needs, so there is no solution on Gradescope's machines for a submission to find.
 */
#include <stdlib.h>

#include "base/json.h"
#include "grade/course/course.h"
#include "grade/publish/student_copy.h"
#include "grade/verbs.h"

static const char usage[] =
    "usage: ./lab package gradescope [--out FILE.zip] [--course FILE] [--labs 00,01]\n"
    "                                [--assignment NAME]\n\n"
    "Writes the zip to upload as a Gradescope autograder, by default to autograder.zip. It holds\n"
    "the hidden cases and the private seed; if the course file has none, one is made up.\n";

/** A JSON string is a YAML string too. */
static void append_setting(Text *yaml, const char *key, const char *value) {
    text_printf(yaml, "%s: ", key);
    json_put_string(&(JsonWriter){.text = yaml}, NULL, value);
    text_append_char(yaml, '\n');
}

/** Written anew, so that it names every lab and none of the students who have overrides. */
static BundledFile course_file(const Course *course) {
    BundledFile file = {.name = "course.yml"};
    Text *yaml = &file.contents;
    text_printf(yaml, "version: %d\n", COURSE_VERSION);
    append_setting(yaml, "title", course->title);
    append_setting(yaml, "seed", *course->seed ? course->seed : random_seed());
    text_printf(yaml, "time-limit: %u\nmemory-limit: %u\nlabs:\n", course->time_limit,
                course->memory_limit);
    for (uint32_t i = 0; i < course->labs.count; i++)
        text_printf(yaml, "  %s: %s\n", course->labs.items[i].lab->name,
                    points_text(course->labs.items[i].points).text);
    if (course->assignment.best) text_printf(yaml, "best: %u\n", course->assignment.best);
    return file;
}

static BundledFile script(const Workbook *workbook, const char *name) {
    BundledFile file = {name, .executable = true};
    read_or_stop(keep("%s/common/grade/deploy/%s", workbook->root, name), MIB, &file.contents);
    return file;
}

static void add_hidden_cases(Bundle *bundle, const Workbook *workbook, const WorkbookLab *lab) {
    const char *folder = keep("labs/%s/hidden", lab->name);
    const Strings paths = files_below(workbook_file(workbook, folder));
    for (uint32_t i = 0; i < paths.count; i++) {
        BundledFile file = {.name = keep("%s/%s", folder, paths.items[i])};
        read_or_stop(workbook_file(workbook, file.name), (size_t)256 * MIB, &file.contents);
        PUSH(*bundle, file);
    }
    if (paths.count) printf("Put in %s: keep this zip from students\n", folder);
    free(paths.items);
}

void verb_package(int count, char **arguments) {
    static Workbook workbook;
    static Course course;
    const char *out = "autograder.zip";
    const char *course_path = NULL;
    const char *labs = NULL;
    const char *assignment = NULL;
    for (int option = 0; option != -1; option = next_option(count, arguments, usage)) {
        if (option == 'o') out = optarg;
        if (option == 'c') course_path = optarg;
        if (option == 'l') labs = optarg;
        if (option == 'a') assignment = optarg;
    }
    if (optind != count - 1 || !equals(arguments[optind], "gradescope"))
        stop("the one thing to package is `gradescope`; see ./lab package --help");
    if (!ends_with(out, ".zip")) out = keep("%s/autograder.zip", out);

    workbook_open(&workbook);
    workbook_describe_labs(&workbook);
    course_read(&course, &workbook, course_path);
    course_require_private_seed(&course);
    course_choose(&course, &workbook, assignment, labs);
    const bool chosen = course.labs.count > 0;
    for (uint32_t i = 0; !chosen && i < workbook.labs.count; i++)
        labs_add(&course.labs, lab_at_face_value(&workbook.labs.items[i]));

    // With every lab, so that one student's other answers are known for what they are.
    Bundle bundle = student_copy_make(&workbook, COPY_FOR_AUTOGRADER, &(Strings){0});
    for (uint32_t i = 0; i < course.labs.count; i++)
        add_hidden_cases(&bundle, &workbook, course.labs.items[i].lab);
    bundle_move(&bundle, "workbook");
    PUSH(bundle, script(&workbook, "setup.sh"));
    PUSH(bundle, script(&workbook, "run_autograder"));
    PUSH(bundle, course_file(&course));
    bundle_write(&bundle, out);
    bundle_free(&bundle);
    if (course.assignment.written || has_late_rule(&course.assignment))
        puts("Left out the written marks and the late rule: `./lab grade` applies them to the "
             "export");
    printf("Wrote %s: %u lab%s. On Gradescope, set the autograder's points to %s.\n", out,
           course.labs.count, plural(course.labs.count),
           points_text(course_lab_points(&course)).text);
}
