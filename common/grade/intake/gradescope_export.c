#include "grade/intake/gradescope_export.h"

#include <stdlib.h>

#include "grade/support/yaml_file.h"

/** The keys are Ruby symbols, written with a colon in front. */
static const yaml_node_t *field(YamlFile *file, const yaml_node_t *mapping, const char *name) {
    for (uint32_t i = 0; i < node_count(mapping); i++) {
        const char *key = node_text(node_key(file, mapping, i));
        if (key && equals(key + (*key == ':'), name)) return node_value(file, mapping, i);
    }
    return NULL;
}

static const char *field_text(YamlFile *file, const yaml_node_t *mapping, const char *name) {
    const char *text = node_text(field(file, mapping, name));
    return text && !has_word("~ null", text) ? keep("%s", trimmed(text)) : "";
}

/** Students type their own ids, so two can share one. Their email addresses tell them apart. */
static void separate_shared_ids(Submitters *submitters) {
    for (uint32_t i = 0; i < submitters->count; i++) {
        Submitter *later = &submitters->items[i];
        for (const Submitter *earlier = submitters->items; earlier < later; earlier++)
            if (*later->id && equals(later->id, earlier->id) &&
                !equals(later->email, earlier->email))
                later->id = later->email;
    }
}

void submitters_read(Submitters *submitters, const Download *download,
                     const DownloadEntry *metadata) {
    YamlFile file;
    const char *stored = keep_owned(download_stored_path(download, metadata));
    const yaml_node_t *root = yaml_file_open(&file, stored, metadata->path);
    for (uint32_t i = 0; i < node_count(root); i++) {
        const char *folder = node_text(node_key(&file, root, i));
        const yaml_node_t *people = field(&file, node_value(&file, root, i), "submitters");
        Timestamp time;
        if (!timestamp_parse(field_text(&file, node_value(&file, root, i), "created_at"), &time))
            time = (Timestamp){0};
        for (uint32_t j = 0; folder && j < node_count(people); j++) {
            const yaml_node_t *person = node_value(&file, people, j);
            Submitter submitter = {keep("%s", folder), field_text(&file, person, "name"),
                                   field_text(&file, person, "sid"),
                                   field_text(&file, person, "email"), time};
            if (!*submitter.id) submitter.id = submitter.email;
            if (!*submitter.name) submitter.name = submitter.id;
            if (*submitter.name) PUSH(*submitters, submitter);
        }
    }
    yaml_file_close(&file);
    separate_shared_ids(submitters);
}
