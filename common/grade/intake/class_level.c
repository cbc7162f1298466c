#include "grade/intake/class_level.h"

#include <stdlib.h>
#include <string.h>

DownloadNode whole_download_node(const Download *download) {
    return (DownloadNode){"", download->entries.items, download->entries.count, 0};
}

const char *path_below(const DownloadNode *node, const DownloadEntry *entry) {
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

bool is_plain_folder(const DownloadNode *node) {
    return node->first->kind == ENTRY_FOLDER || *path_below(node, node->first);
}

bool is_container(const DownloadNode *node) {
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

Layout prevailing_layout(const DownloadNodes *nodes) {
    uint32_t votes[LAYOUT_COUNT] = {0};
    for (uint32_t i = 0; i < nodes->count; i++) {
        const Layout layout = layout_of(&nodes->items[i]);
        votes[layout] += layout != LAYOUT_FOLDERS || may_be_work(&nodes->items[i]);
        SubmissionName name;
        for (Layout other = LAYOUT_BLACKBOARD; other <= LAYOUT_BRIGHTSPACE; other++)
            votes[other] += submission_name_read(nodes->items[i].name, other, &name);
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

DownloadNodes class_level(const DownloadNode *top, bool zipped, Strings *notes) {
    const DownloadNodes nodes = children_of(top);
    const DownloadNode *wrapper = only_container(&nodes);
    if (!wrapper || prevailing_layout(&nodes) != LAYOUT_FOLDERS) return nodes;
    const uint32_t note_count = notes->count;
    const DownloadNodes inner = class_level(wrapper, zipped || !is_plain_folder(wrapper), notes);
    const bool is_class =
        prevailing_layout(&inner) != LAYOUT_FOLDERS ||
        ((zipped || !is_plain_folder(wrapper)) && !is_one_submission(&inner) && inner.count > 1);
    if (!is_class) notes->count = note_count;
    for (uint32_t i = 0; is_class && i < nodes.count; i++)
        if (&nodes.items[i] != wrapper)
            PUSH(*notes, keep("%s belongs to no student", nodes.items[i].first->path));
    free(is_class ? nodes.items : inner.items);
    return is_class ? inner : nodes;
}
