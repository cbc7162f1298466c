#include "grade/support/yaml_file.h"

#include <errno.h>
#include <string.h>

#include "grade/support/support.h"

const yaml_node_t *yaml_file_open(YamlFile *file, const char *path, const char *name) {
    file->name = name;
    if (is_folder(path)) stop("cannot read %s: it is a folder", name);
    FILE *stream = fopen(path, "rb");
    if (!stream) stop("cannot read %s: %s", name, strerror(errno));
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) stop("out of memory");
    yaml_parser_set_input_file(&parser, stream);
    yaml_document_t second;
    if (!yaml_parser_load(&parser, &file->document) || !yaml_parser_load(&parser, &second)) {
        if (parser.error == YAML_READER_ERROR)
            stop("%s: %s at byte %zu; save it as UTF-8", name, parser.problem,
                 parser.problem_offset);
        stop("%s:%zu: not valid YAML: %s (indent with spaces, and quote text that has a colon)",
             name, parser.problem_mark.line + 1, parser.problem);
    }
    const yaml_node_t *extra = yaml_document_get_root_node(&second);
    if (node_count(extra)) yaml_file_stop(file, extra, "a second document; remove the --- above");
    yaml_document_delete(&second);
    yaml_parser_delete(&parser);
    fclose(stream);
    return yaml_document_get_root_node(&file->document);
}

void yaml_file_close(YamlFile *file) {
    yaml_document_delete(&file->document);
}

_Noreturn void yaml_file_stop(const YamlFile *file, const yaml_node_t *node, const char *format,
                              ...) {
    Text message = {0};
    TEXT_PRINTF_REST(&message, format);
    stop("%s:%zu: %s", file->name, node->start_mark.line + 1, keep_owned(text_take(&message)));
}

uint32_t node_count(const yaml_node_t *node) {
    if (node && node->type == YAML_MAPPING_NODE)
        return (uint32_t)(node->data.mapping.pairs.top - node->data.mapping.pairs.start);
    if (node && node->type == YAML_SEQUENCE_NODE)
        return (uint32_t)(node->data.sequence.items.top - node->data.sequence.items.start);
    return 0;
}

const yaml_node_t *node_key(YamlFile *file, const yaml_node_t *mapping, uint32_t index) {
    if (mapping->type != YAML_MAPPING_NODE) return NULL;
    return yaml_document_get_node(&file->document, mapping->data.mapping.pairs.start[index].key);
}

const yaml_node_t *node_value(YamlFile *file, const yaml_node_t *node, uint32_t index) {
    return yaml_document_get_node(&file->document, node->type == YAML_MAPPING_NODE
                                                       ? node->data.mapping.pairs.start[index].value
                                                       : node->data.sequence.items.start[index]);
}

const char *node_text(const yaml_node_t *node) {
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}
