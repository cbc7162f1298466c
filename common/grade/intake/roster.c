#include "grade/intake/roster.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "grade/intake/file_kind.h"
#include "grade/intake/gradescope_export.h"
#include "grade/support/escape.h"

/** A file, folder or archive, with all that is inside it: a run of the sorted entries. */
typedef struct {
    const char *name;
    const DownloadEntry *first;
    uint32_t count;
    size_t path_length; ///< Of its own path, which every one of its entries starts with.
} DownloadNode;

typedef VECTOR(DownloadNode) DownloadNodes;

const char *layout_name(Layout layout) {
    static const char *const names[] = {"folders", "canvas", "moodle", "gradescope"};
    return names[layout];
}

static const char *path_below(const DownloadNode *node, const DownloadEntry *entry) {
    const char *rest = entry->path + node->path_length;
    return rest + (*rest == '/');
}

static DownloadNodes children_of(const DownloadNode *parent) {
    DownloadNodes children = {0};
    for (const DownloadEntry *entry = parent->first; entry < parent->first + parent->count;
         entry++) {
        const char *name = path_below(parent, entry);
        const size_t length = strcspn(name, "/");
        if (length == 0) continue;
        if (!children.count || strlen(LAST(children).name) != length ||
            !starts_with(name, LAST(children).name))
            PUSH(children, (DownloadNode){keep("%.*s", (int)length, name), entry, 0,
                                          (size_t)(name - entry->path) + length});
        LAST(children).count++;
    }
    return children;
}

static bool is_plain_folder(const DownloadNode *node) {
    return node->first->kind == ENTRY_FOLDER || *path_below(node, node->first);
}

static bool is_container(const DownloadNode *node) {
    return is_plain_folder(node) || node->first->kind == ENTRY_ARCHIVE;
}

/** Whether it is, or could hold, a student's work, and not a gradebook or a page of notes. */
static bool may_be_work(const DownloadNode *node) {
    return is_container(node) || node->first->kind == ENTRY_REFUSED ||
           (node->first->kind == ENTRY_SOURCE && strcasestr(node->name, ".cu"));
}

static Layout layout_of(const DownloadNode *node) {
    const Layout layout = submission_name_parse(node->name).layout;
    // Canvas sends files only; a folder called ada_2026_1_final is not from there.
    return layout == LAYOUT_CANVAS && is_plain_folder(node) ? LAYOUT_FOLDERS : layout;
}

/** By majority, so that no one student's choice of a name decides for the class. */
static Layout prevailing_layout(const DownloadNodes *nodes) {
    uint32_t votes[LAYOUT_COUNT] = {0};
    for (uint32_t i = 0; i < nodes->count; i++) {
        const Layout layout = layout_of(&nodes->items[i]);
        votes[layout] += layout != LAYOUT_FOLDERS || may_be_work(&nodes->items[i]);
    }
    Layout best = LAYOUT_FOLDERS;
    for (Layout layout = LAYOUT_CANVAS; layout < LAYOUT_COUNT; layout++)
        if (votes[layout] && votes[layout] >= votes[best]) best = layout;
    return best;
}

/** Whether these are the insides of one student's folder, and not a class. */
static bool is_one_submission(const DownloadNodes *nodes) {
    uint32_t containers = 0;
    for (uint32_t i = 0; i < nodes->count; i++) {
        const DownloadNode *node = &nodes->items[i];
        if (equals(node->name, "labs") || is_lab_folder_name(node->name)) return true;
        containers += is_container(node);
    }
    return containers == 0;
}

static const DownloadNode *only_container(const DownloadNodes *nodes) {
    const DownloadNode *found = NULL;
    for (uint32_t i = 0; i < nodes->count; i++) {
        if (!may_be_work(&nodes->items[i])) continue;
        if (found || !is_container(&nodes->items[i])) return NULL;
        found = &nodes->items[i];
    }
    return found;
}

/** The level at which the students are: zipping and unzipping wrap it in folders. */
static DownloadNodes class_level(Roster *roster, const DownloadNode *top, bool zipped) {
    const DownloadNodes nodes = children_of(top);
    const DownloadNode *wrapper = only_container(&nodes);
    if (!wrapper || prevailing_layout(&nodes) != LAYOUT_FOLDERS) return nodes;
    const uint32_t note_count = roster->notes.count;
    const DownloadNodes inner = class_level(roster, wrapper, zipped || !is_plain_folder(wrapper));
    const bool is_class =
        prevailing_layout(&inner) != LAYOUT_FOLDERS ||
        ((zipped || !is_plain_folder(wrapper)) && !is_one_submission(&inner) && inner.count > 1);
    if (!is_class) roster->notes.count = note_count;
    for (uint32_t i = 0; is_class && i < nodes.count; i++)
        if (&nodes.items[i] != wrapper)
            PUSH(roster->notes, keep("%s belongs to no student", nodes.items[i].first->path));
    free(is_class ? nodes.items : inner.items);
    return is_class ? inner : nodes;
}

/** Finds or adds a student. The pointer lasts until the next call. */
static Student *roster_student(Roster *roster, const char *name, const char *id) {
    // What belongs together is usually adjacent, so search from the end.
    for (uint32_t i = roster->students.count; i-- > 0;) {
        Student *student = &roster->students.items[i];
        if (equals(student->id, id) && (*id || equals(student->name, name))) return student;
    }
    PUSH(roster->students, (Student){.name = name, .id = id, .email = ""});
    return &LAST(roster->students);
}

static const char *kept_part(NamePart part) {
    return keep("%.*s", (int)part.length, part.length ? part.start : "");
}

/** `own_name` is what the student called the node; empty if the system made it. */
static void give(Student *student, const DownloadNode *node, const char *own_name,
                 SubmissionName name) {
    for (const DownloadEntry *entry = node->first; entry < node->first + node->count; entry++) {
        if (entry->kind == ENTRY_FOLDER || entry->kind == ENTRY_ARCHIVE) continue;
        const char *path = path_below(node, entry);
        if (*own_name) path = *path ? keep("%s/%s", own_name, path) : own_name;
        PUSH(student->uploads,
             (Upload){entry, *path ? path : node->name, name.sequence, name.late});
    }
}

static void note_stray(Roster *roster, const DownloadNode *node) {
    const DownloadEntry *entry = node->first;
    PUSH(roster->notes, keep("%.*s belongs to no student%s%s", (int)node->path_length, entry->path,
                             entry->kind == ENTRY_REFUSED ? ", and " : "",
                             entry->kind == ENTRY_REFUSED ? entry->detail : ""));
}

static void read_named(Roster *roster, const DownloadNode *node) {
    const SubmissionName name = submission_name_parse(node->name);
    if (name.layout != roster->layout) {
        note_stray(roster, node);
        return;
    }
    const char *id = kept_part(name.id);
    give(roster_student(roster, name.student.length ? kept_part(name.student) : id, id), node,
         kept_part(name.file), name);
}

static void read_own_folder(Roster *roster, const DownloadNode *node) {
    if (!is_container(node) && node->first->kind != ENTRY_REFUSED) {
        note_stray(roster, node);
        return;
    }
    const size_t length =
        is_plain_folder(node) ? strlen(node->name) : length_without_archive_extension(node->name);
    give(roster_student(roster, keep("%.*s", (int)length, node->name), ""), node, "",
         (SubmissionName){0});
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
        const SubmissionName name = submission_name_parse(node->name);
        if (name.layout != LAYOUT_GRADESCOPE) {
            if (node->first->kind != ENTRY_METADATA) note_stray(roster, node);
            continue;
        }
        bool claimed = false;
        for (uint32_t i = 0; i < submitters.count; i++) {
            const Submitter *submitter = &submitters.items[i];
            if (!equals(submitter->folder, node->name)) continue;
            give(roster_student(roster, submitter->name, submitter->id), node, "", name);
            claimed = true;
        }
        if (claimed) continue;
        Student *unknown = roster_student(roster, node->name, "");
        PUSH(unknown->notes, "submission_metadata.yml does not say whose submission this is");
        give(unknown, node, "", name);
    }
    free(submitters.items);
}

static int compare_students(const void *first, const void *second) {
    const Student *a = first;
    const Student *b = second;
    const int folded = strcasecmp(a->name, b->name);
    const int exact = strcmp(a->name, b->name);
    return folded ? folded : exact ? exact : strcmp(a->id, b->id);
}

static bool file_name_is_taken(const Student *students, uint32_t count, const char *file_name) {
    // The folder may be copied to a system that ignores case.
    for (uint32_t i = 0; i < count; i++)
        if (strcasecmp(students[i].file_name, file_name) == 0) return true;
    return false;
}

static void label_students(Roster *roster) {
    Student *students = roster->students.items;
    const uint32_t count = roster->students.count;
    if (count) qsort(students, count, sizeof *students, compare_students);
    for (uint32_t i = 0; i < count; i++) {
        Student *student = &students[i];
        const bool shared = (i > 0 && equals(student->name, students[i - 1].name)) ||
                            (i + 1 < count && equals(student->name, students[i + 1].name));
        student->label = shared ? keep("%s (%s)", student->name, student->id) : student->name;
        Text stem = {0};
        append_file_name(&stem, *student->id ? keep("%.80s_%s", student->name, student->id)
                                             : student->name);
        student->file_name = keep("%s", stem.data);
        for (uint32_t copy = 2; file_name_is_taken(students, i, student->file_name); copy++)
            student->file_name = keep("%s-%u", stem.data, copy);
        text_free(&stem);
    }
}

static DownloadNode whole(const Download *download) {
    return (DownloadNode){"", download->entries.items, download->entries.count, 0};
}

static bool holds_a_workbook(const DownloadNodes *nodes) {
    for (uint32_t i = 0; i < nodes->count; i++)
        if (equals(nodes->items[i].name, "labs")) return true;
    return false;
}

void roster_read(Roster *roster, const Download *download, Layout layout) {
    const DownloadNode top = whole(download);
    const DownloadNodes nodes = class_level(roster, &top, download->is_archive);
    roster->layout = layout == LAYOUT_COUNT ? prevailing_layout(&nodes) : layout;
    if (layout == LAYOUT_COUNT && roster->layout == LAYOUT_FOLDERS && holds_a_workbook(&nodes))
        stop("this has a labs folder, so it looks like one student's work. Grade it with --student "
             "NAME; or, if it is a class, add --format folders");
    if (roster->layout == LAYOUT_GRADESCOPE) read_gradescope(roster, download, &nodes);
    for (uint32_t i = 0; i < nodes.count; i++) {
        if (roster->layout == LAYOUT_FOLDERS)
            read_own_folder(roster, &nodes.items[i]);
        else if (roster->layout != LAYOUT_GRADESCOPE)
            read_named(roster, &nodes.items[i]);
    }
    free(nodes.items);
    label_students(roster);
}

void roster_of_one(Roster *roster, const Download *download, const char *name) {
    const DownloadNode top = whole(download);
    give(roster_student(roster, name, ""), &top, "", (SubmissionName){0});
    label_students(roster);
}
