#include "grade/intake/submissions.h"

#include <stdlib.h>
#include <string.h>

#include "grade/intake/blackboard_receipt.h"
#include "grade/intake/file_kind.h"
#include "grade/intake/gradescope_export.h"

static const char *kept_part(NamePart part) {
    return keep("%.*s", (int)part.length, part.length ? part.start : "");
}

/** `own_name` is what the student called the node, and empty if the system made it. `model` has
 * what the node's name tells of all its files. */
static void give(Student *student, const DownloadNode *node, const char *own_name, Upload model) {
    for (const DownloadEntry *entry = node->first; entry < node->first + node->count; entry++) {
        if (entry->kind == ENTRY_FOLDER || entry->kind == ENTRY_ARCHIVE) continue;
        const char *path = path_below(node, entry);
        if (*own_name) path = *path ? keep("%s/%s", own_name, path) : own_name;
        Upload upload = model;
        upload.entry = entry;
        upload.path = *path ? path : node->name;
        upload.carrier = own_name;
        if (!upload.unread && entry->kind != ENTRY_SOURCE)
            upload.unread = entry->detail && entry->kind != ENTRY_METADATA
                                ? entry->detail
                                : "it is not a source file";
        PUSH(student->uploads, upload);
    }
}

static void note_stray(Roster *roster, const DownloadNode *node) {
    const DownloadEntry *entry = node->first;
    PUSH(roster->notes, keep("%.*s belongs to no student%s%s", (int)node->path_length, entry->path,
                             entry->kind == ENTRY_REFUSED ? ", and " : "",
                             entry->kind == ENTRY_REFUSED ? entry->detail : ""));
}

static Student *give_by_name(Roster *roster, const DownloadNode *node, SubmissionName name,
                             Upload model) {
    const char *id = kept_part(name.id);
    Student *student =
        roster_student(roster, name.student.length ? kept_part(name.student) : id, id);
    give(student, node, kept_part(name.file), model);
    return student;
}

/** For a system whose names hold the time of the attempt. */
static Upload upload_at(SubmissionName name) {
    return (Upload){.sequence = name.sequence,
                    .attempt = name.sequence,
                    .time = {.clock = (int64_t)name.sequence}};
}

static void read_canvas(Roster *roster, const DownloadNodes *nodes, const CanvasUsers *users) {
    CanvasName *names = canvas_names_read(nodes, users);
    for (uint32_t i = 0; i < nodes->count; i++) {
        const SubmissionName name = names[i].name;
        if (name.layout != LAYOUT_CANVAS) {
            note_stray(roster, &nodes->items[i]);
            continue;
        }
        Student *student = give_by_name(roster, &nodes->items[i], name,
                                        (Upload){.sequence = name.sequence, .late = name.late});
        if (names[i].is_doubtful)
            student->unplaced =
                keep("either of the first two numbers in %s could be the user's; take the first "
                     "out of the name if it ends a group's name",
                     nodes->items[i].name);
    }
    free(names);
}

static void read_moodle(Roster *roster, const DownloadNodes *nodes) {
    for (const DownloadNode *node = nodes->items; node < nodes->items + nodes->count; node++) {
        SubmissionName name;
        if (submission_name_read(node->name, LAYOUT_MOODLE, &name))
            give_by_name(roster, node, name, (Upload){0});
        else
            note_stray(roster, node);
    }
}

static void read_folders(Roster *roster, const DownloadNodes *nodes) {
    for (const DownloadNode *node = nodes->items; node < nodes->items + nodes->count; node++) {
        if (!is_container(node) && node->first->kind != ENTRY_REFUSED) {
            note_stray(roster, node);
            continue;
        }
        const size_t length = is_plain_folder(node) ? strlen(node->name)
                                                    : length_without_archive_extension(node->name);
        give(roster_student(roster, keep("%.*s", (int)length, node->name), ""), node, "",
             (Upload){0});
    }
}

static void read_gradescope(Roster *roster, const Download *download, const DownloadNodes *nodes) {
    Submitters submitters = {0};
    for (uint32_t i = 0; i < nodes->count; i++)
        if (nodes->items[i].first->kind == ENTRY_METADATA && !is_container(&nodes->items[i]))
            submitters_read(&submitters, download, nodes->items[i].first);
    for (uint32_t i = 0; i < submitters.count; i++) {
        const Submitter *submitter = &submitters.items[i];
        roster_student(roster, submitter->name, submitter->id)->email = submitter->email;
    }
    for (const DownloadNode *node = nodes->items; node < nodes->items + nodes->count; node++) {
        SubmissionName name;
        if (!submission_name_read(node->name, LAYOUT_GRADESCOPE, &name)) {
            if (node->first->kind != ENTRY_METADATA) note_stray(roster, node);
            continue;
        }
        Upload model = {.sequence = name.sequence, .attempt = name.sequence};
        bool claimed = false;
        for (uint32_t i = 0; i < submitters.count; i++) {
            const Submitter *submitter = &submitters.items[i];
            if (!equals(submitter->folder, node->name)) continue;
            Student *student = roster_student(roster, submitter->name, submitter->id);
            model.time = submitter->time;
            give(student, node, "", model);
            student->submission = (uint32_t)(node - nodes->items) + 1;
            claimed = true;
        }
        if (claimed) continue;
        Student *unknown = roster_student(roster, node->name, "");
        PUSH(unknown->notes, "submission_metadata.yml does not say whose submission this is");
        give(unknown, node, "", model);
    }
    for (uint32_t i = 0; i < roster->students.count; i++)
        if (roster->students.items[i].uploads.count == 0)
            PUSH(roster->students.items[i].doubts,
                 "the export lists a submission, but has no file of it");
    free(submitters.items);
}

static void read_blackboard(Roster *roster, const Download *download, const DownloadNodes *nodes) {
    const char *title = blackboard_title(download, nodes);
    for (const DownloadNode *node = nodes->items; node < nodes->items + nodes->count; node++) {
        SubmissionName name;
        if (!submission_name_read(node->name, LAYOUT_BLACKBOARD, &name)) {
            note_stray(roster, node);
            continue;
        }
        if (!starts_with(node->name, title) || name.student.length <= strlen(title))
            stop("this Blackboard download mixes assignments: %s does not start with '%s'",
                 node->name, title);
        name.id = (NamePart){node->name + strlen(title), name.student.length - strlen(title)};
        name.student = name.id;
        Upload model = upload_at(name);
        if (is_blackboard_receipt(node, &name)) {
            if (receipt_lists_only_files(download, node)) continue;
            model.unread = "it is Blackboard's receipt, and may hold a text entry or a link";
        }
        give_by_name(roster, node, name, model);
    }
}

static void read_brightspace(Roster *roster, const DownloadNodes *nodes) {
    uint64_t folder = 0;
    for (const DownloadNode *node = nodes->items; node < nodes->items + nodes->count; node++) {
        SubmissionName name;
        if (!submission_name_read(node->name, LAYOUT_BRIGHTSPACE, &name)) {
            if (!equals(node->name, "index.html")) note_stray(roster, node);
            continue;
        }
        if (!name.sequence)
            stop(
                "cannot read the time in the Brightspace name '%s', so attempts cannot be put in "
                "order. Set your Brightspace account to English, with dates such as `Feb 1, 2027`, "
                "and download again",
                node->name);
        const uint64_t its_folder = strtoull(name.id.start + name.id.length + 1, NULL, 10);
        if (folder && its_folder != folder)
            stop("this Brightspace download mixes assignments: the second number of '%s' is not "
                 "that of the others",
                 node->name);
        folder = its_folder;
        give_by_name(roster, node, name, upload_at(name));
    }
}

static bool holds_a_workbook(const DownloadNodes *nodes) {
    for (uint32_t i = 0; i < nodes->count; i++)
        if (equals(nodes->items[i].name, "labs")) return true;
    return false;
}

void submissions_read(Roster *roster, const Download *download, Layout layout,
                      const CanvasUsers *users) {
    const DownloadNode top = whole_download_node(download);
    const DownloadNodes nodes = class_level(&top, download->is_archive, &roster->notes);
    roster->layout = layout == LAYOUT_COUNT ? prevailing_layout(&nodes) : layout;
    if (layout == LAYOUT_COUNT && roster->layout == LAYOUT_FOLDERS && holds_a_workbook(&nodes))
        stop("this has a labs folder, so it looks like one student's work. Grade it with --student "
             "NAME; or, if it is a class, add --format folders");
    switch (roster->layout) {
    case LAYOUT_CANVAS: read_canvas(roster, &nodes, users); break;
    case LAYOUT_MOODLE: read_moodle(roster, &nodes); break;
    case LAYOUT_GRADESCOPE: read_gradescope(roster, download, &nodes); break;
    case LAYOUT_BLACKBOARD: read_blackboard(roster, download, &nodes); break;
    case LAYOUT_BRIGHTSPACE: read_brightspace(roster, &nodes); break;
    default: read_folders(roster, &nodes);
    }
    for (uint32_t i = 0; i < roster->students.count; i++)
        if (!roster->students.items[i].submission)
            roster->students.items[i].submission = nodes.count + 1 + i;
    free(nodes.items);
}

void submissions_read_one(Roster *roster, const Download *download, const char *name) {
    const DownloadNode top = whole_download_node(download);
    Student *student = roster_student(roster, name, "");
    student->submission = 1;
    give(student, &top, "", (Upload){0});
}
