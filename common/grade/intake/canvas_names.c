/** @file
 * `red_1_101_9001_a.cu` is the file `a.cu` of the group `red_1`, handed in by user 101; or the file
 * `9001_a.cu` of user 1, who is called `red`. The first of these that tells decides:
 *
 * 1. The gradebook: user 1 is called that, or only one of the two users is in the class.
 * 2. The other names: no id belongs to two names, and no attachment to two files.
 * 3. The numbers: a group's is small, and one download's attachments are close together.
 */
#include "grade/intake/canvas_names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "grade/support/person.h"

enum { LONGEST_GROUP_NUMBER = 3, LEAST_ATTACHMENT = 100 };

typedef struct {
    SubmissionName first;
    SubmissionName second;
    bool has_second;
} NameReadings;

static bool same_part(NamePart a, NamePart b) {
    return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

static const CanvasUser *user_with_id(const CanvasUsers *users, NamePart id) {
    for (uint32_t i = 0; i < users->count; i++)
        if (same_part(id, (NamePart){users->items[i].id, strlen(users->items[i].id)}))
            return &users->items[i];
    return NULL;
}

static bool is_called(const CanvasUser *user, NamePart part) {
    char *name = copy_substring(part.start, part.length);
    const bool same = same_letters(user->name, name);
    free(name);
    return same;
}

/** `a_81_990_00_lost.cu` cannot be a group's: no attachment has the number 00. */
static bool could_be_a_group(const NameReadings *name) {
    const bool is_page = name->second.file.start == name->first.file.start;
    return is_page || (*name->first.file.start != '0' && name->second.sequence >= LEAST_ATTACHMENT);
}

static double distance(uint64_t attachment, uint64_t usual) {
    return fabs(log((double)attachment / (double)usual));
}

static bool class_suggests_a_group(const NameReadings *name, const NameReadings *all,
                                   uint32_t count) {
    uint64_t usual = 0;
    bool clashes = false;
    for (const NameReadings *other = all; other < all + count; other++) {
        if (other == name || other->first.layout != LAYOUT_CANVAS) continue;
        const bool same_id = same_part(other->first.id, name->first.id);
        const bool same_name = same_part(other->first.student, name->first.student);
        if (same_id && same_name && !other->has_second) return false;
        clashes = clashes || (same_id && !same_name) ||
                  (same_id && other->first.sequence == name->first.sequence);
        if (!other->has_second && other->first.sequence) usual = other->first.sequence;
    }
    if (clashes) return true;
    if (usual && name->second.sequence)
        return distance(name->second.sequence, usual) < distance(name->first.sequence, usual);
    return name->first.id.length <= LONGEST_GROUP_NUMBER;
}

static CanvasName decide(const NameReadings *name, const NameReadings *all, uint32_t count,
                         const CanvasUsers *users) {
    if (!name->has_second) return (CanvasName){name->first, false};
    const CanvasUser *first = user_with_id(users, name->first.id);
    const CanvasUser *second = user_with_id(users, name->second.id);
    if (first && is_called(first, name->first.student)) return (CanvasName){name->first, false};
    if (second && !first) return (CanvasName){name->second, false};
    if (!could_be_a_group(name)) return (CanvasName){name->first, false};
    if (class_suggests_a_group(name, all, count)) return (CanvasName){name->second, first != NULL};
    return (CanvasName){name->first, second != NULL};
}

CanvasName *canvas_names_read(const DownloadNodes *nodes, const CanvasUsers *users) {
    NameReadings *all = allocate(nodes->count, sizeof *all);
    for (uint32_t i = 0; i < nodes->count; i++)
        if (submission_name_read(nodes->items[i].name, LAYOUT_CANVAS, &all[i].first))
            all[i].has_second = canvas_second_reading(&all[i].first, &all[i].second);
    CanvasName *names = allocate(nodes->count, sizeof *names);
    for (uint32_t i = 0; i < nodes->count; i++)
        names[i] = decide(&all[i], all, nodes->count, users);
    free(all);
    return names;
}
