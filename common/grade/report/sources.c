#include "grade/report/sources.h"

#include <stdlib.h>

#include "grade/support/escape.h"

static void copy_entry(const Grading *grading, const DownloadEntry *entry, const char *folder,
                       const char *name) {
    char *stored = download_stored_path(&grading->download, entry);
    Text path = {0};
    text_printf(&path, "%s/", folder);
    append_file_name(&path, name);
    copy_or_stop(stored, path.data);
    text_free(&path);
    free(stored);
}

static bool follows_a_teammate(const Roster *roster, const Student *student) {
    for (const Student *other = roster->students.items; other < student; other++)
        if (other->submission == student->submission) return true;
    return false;
}

/** `starters` shows that the folder is ours, so it stays even if this is cut short. */
static void empty_folder(const char *top) {
    Strings names = {0};
    folder_names(top, &names);
    if (names.count && !strings_have(&names, "starters"))
        stop("%s was not written by `lab grade`; move it away, and run this again", top);
    for (uint32_t i = 0; i < names.count; i++)
        if (!equals(names.items[i], "starters")) folder_remove(keep("%s/%s", top, names.items[i]));
    names_free(&names);
}

void sources_write(const Grading *grading) {
    const CourseLabs *labs = &grading->course.labs;
    const char *top = keep("%s/sources", grading->out);
    empty_folder(top);
    for (uint32_t i = 0; i < labs->count; i++) {
        const WorkbookLab *lab = labs->items[i].lab;
        copy_or_stop(lab->starter, keep("%s/starters/%s/%s", top, lab->name, lab->file));
    }
    for (uint32_t i = 0; i < grading->roster.students.count; i++) {
        const Student *student = &grading->roster.students.items[i];
        if (follows_a_teammate(&grading->roster, student)) continue;
        for (uint32_t lab = 0; lab < labs->count; lab++) {
            const LabAnswer *answer = grading_answer(grading, student, lab);
            if (answer->kind != ANSWER_CHOSEN) continue;
            char *folder =
                format_string("%s/%s/%s", top, labs->items[lab].lab->name, student->file_name);
            for (uint32_t j = 0; j < answer->headers.count; j++)
                copy_entry(grading, answer->headers.items[j].entry, folder,
                           answer->headers.items[j].name);
            copy_entry(grading, answer->upload->entry, folder, labs->items[lab].lab->file);
            free(folder);
        }
    }
}
