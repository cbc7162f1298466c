#include "grade/report/sources.h"

#include <stdlib.h>

#include "grade/support/escape.h"

/** Shows that the folder is ours. */
static const char starters[] = "starters";

static void remove_all_but(const char *folder, const Strings *wanted) {
    Strings names = {0};
    folder_names(folder, &names);
    for (uint32_t i = 0; i < names.count; i++)
        if (!strings_have(wanted, names.items[i]))
            folder_remove(keep("%s/%s", folder, names.items[i]));
    names_free(&names);
}

/** Most runs change few files, and writing is the slow part. Adds the name, to free(), to `names`.
 */
static void renew_file(const Grading *grading, const DownloadEntry *entry, const char *folder,
                       const char *name, Strings *names) {
    Text safe_name = {0};
    append_file_name(&safe_name, name);
    PUSH(*names, text_take(&safe_name));
    char *path = format_string("%s/%s", folder, LAST(*names));
    Text present = {0};
    if (!file_read(path, MIB, &present) ||
        !equals(digest_bytes(present.data, present.length).hex, entry->detail)) {
        char *stored = download_stored_path(&grading->download, entry);
        copy_or_stop(stored, path);
        free(stored);
    }
    text_free(&present);
    free(path);
}

static void renew_answer(const Grading *grading, const LabAnswer *answer, const char *folder,
                         const char *file) {
    Strings names = {0};
    for (uint32_t i = 0; i < answer->headers.count; i++)
        renew_file(grading, answer->headers.items[i].entry, folder, answer->headers.items[i].name,
                   &names);
    renew_file(grading, answer->upload->entry, folder, file, &names);
    remove_all_but(folder, &names);
    names_free(&names);
}

static bool follows_a_teammate(const Roster *roster, const Student *student) {
    for (const Student *other = roster->students.items; other < student; other++)
        if (other->submission == student->submission) return true;
    return false;
}

static void renew_lab(const Grading *grading, uint32_t index, const char *top) {
    const WorkbookLab *lab = grading->course.labs.items[index].lab;
    copy_or_stop(lab->starter, keep("%s/%s/%s/%s", top, starters, lab->name, lab->file));
    Strings students = {0};
    for (uint32_t i = 0; i < grading->roster.students.count; i++) {
        const Student *student = &grading->roster.students.items[i];
        const LabAnswer *answer = grading_answer(grading, student, index);
        if (answer->kind != ANSWER_CHOSEN || follows_a_teammate(&grading->roster, student))
            continue;
        char *folder = format_string("%s/%s/%s", top, lab->name, student->file_name);
        renew_answer(grading, answer, folder, lab->file);
        PUSH(students, student->file_name);
        free(folder);
    }
    remove_all_but(keep("%s/%s", top, lab->name), &students);
    free(students.items);
}

void sources_write(const Grading *grading) {
    const char *top = keep("%s/sources", grading->out);
    Strings present = {0};
    folder_names(top, &present);
    if (present.count && !strings_have(&present, starters))
        stop("%s was not written by `lab grade`; move it away, and run this again", top);
    names_free(&present);
    for (uint32_t i = 0; i < grading->course.labs.count; i++) renew_lab(grading, i, top);
}
