#include "release/fresh.h"

#include <stdlib.h>

#include "base/markdown.h"
#include "release/file_list.h"
#include "release/homework.h"

/** Takes out each block that follows `<!-- from: PATH -->`, if that file is left out. */
static void drop_quoted_answers(Text *page, bool with_solutions) {
    Arena strings = {0};
    const MarkdownBlocks blocks = markdown_blocks(&strings, text_string(page));
    Text kept = {0};
    const char *rest = text_string(page);
    for (uint32_t i = 1; i < blocks.count; i++) {
        const MarkdownBlock *marker = &blocks.items[i - 1];
        if (marker->kind != MARKDOWN_MARKER || !equals(marker->label, "from") ||
            marker->start < rest || !is_secret_path(marker->text, with_solutions))
            continue;
        text_append_bytes(&kept, rest, (size_t)(marker->start - rest));
        text_append(&kept, "*(This copy of the workbook leaves the answer out.)*\n");
        rest = blocks.items[i].end;
    }
    text_append(&kept, rest);
    text_free(page);
    *page = kept;
    free(blocks.items);
    arena_free(&strings);
}

void release_add_manifest(Release *release) {
    Manifest manifest = {0};
    ReleaseFile file = {.path = copy_string(MANIFEST_NAME)};
    release_describe(release, &manifest);
    manifest_print(&manifest, &file.contents);
    PUSH(*release, file);
    manifest_free(&manifest);
}

bool release_gather(Release *release, const char *root, bool with_solutions, Text *problem) {
    PathList listed = {0};
    bool is_read = list_published_files(root, with_solutions, &listed, problem);
    for (uint32_t i = 0; is_read && i < listed.paths.count; i++) {
        const char *path = listed.paths.items[i];
        is_read = release_add_file(release, top_of(root, path), path, path, problem);
        if (is_read && ends_with(path, ".md"))
            drop_quoted_answers(&LAST(*release).contents, with_solutions);
    }
    path_list_free(&listed);
    return is_read;
}
