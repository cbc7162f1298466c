#include "grade/intake/blackboard_receipt.h"

#include <stdlib.h>
#include <string.h>

bool is_blackboard_receipt(const DownloadNode *node, const SubmissionName *name) {
    return !name->file.length && !is_container(node);
}

/** To free(). */
static char *read_receipt(const Download *download, const DownloadNode *receipt) {
    Text text = {0};
    if (receipt->first->kind == ENTRY_SOURCE) {
        char *stored = download_stored_path(download, receipt->first);
        read_or_stop(stored, MIB, &text);
        free(stored);
    }
    return text_take(&text);
}

bool receipt_lists_only_files(const Download *download, const DownloadNode *receipt) {
    char *text = read_receipt(download, receipt);
    const bool only_files = strstr(text, "There is no student submission text data") &&
                            strstr(text, "There are no student comments") &&
                            strstr(text, "Original filename:");
    free(text);
    return only_files;
}

/** The length of the user name that the receipt gives and that ends `owner`; or 0. */
static size_t user_name_length(const Download *download, const DownloadNode *receipt,
                               NamePart owner) {
    char *text = read_receipt(download, receipt);
    text[strcspn(text, "\r\n")] = '\0';
    const char *bracket = strrchr(text, '(');
    size_t length = bracket ? strcspn(bracket + 1, ")") : 0;
    if (!length || length >= owner.length || owner.start[owner.length - length - 1] != '_' ||
        memcmp(owner.start + owner.length - length, bracket + 1, length) != 0)
        length = 0;
    free(text);
    return length;
}

const char *blackboard_title(const Download *download, const DownloadNodes *nodes) {
    NamePart shared = {0};
    for (const DownloadNode *node = nodes->items; node < nodes->items + nodes->count; node++) {
        SubmissionName name;
        if (!submission_name_read(node->name, LAYOUT_BLACKBOARD, &name)) continue;
        const size_t length =
            is_blackboard_receipt(node, &name) ? user_name_length(download, node, name.student) : 0;
        if (length) return keep("%.*s", (int)(name.student.length - length), node->name);
        if (!shared.start) shared = name.student;
        size_t same = 0;
        while (same < MIN(shared.length, name.student.length) &&
               shared.start[same] == node->name[same])
            same++;
        shared.length = same;
    }
    if (!shared.start) return "";
    // A group's receipt has no user name. Then the title is what all the names share.
    const char *bar = memrchr(shared.start, '_', shared.length);
    if (!bar)
        stop("this Blackboard download mixes assignments: its names start with several titles");
    return keep("%.*s", (int)(bar + 1 - shared.start), shared.start);
}
