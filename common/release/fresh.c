#include "release/fresh.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/markdown.h"

#define LAB "labs/[0-9][0-9]-*/"
#define SOLUTION "solutions/[0-9][0-9]-*/"

/** As for path_matches(). A page of docs/ is listed by a link in README.md. */
static const char *const listed[] = {
    "lab CMakeLists.txt Doxyfile LICENSE README.md CHANGELOG.md",
    ".clang-format .clangd .gitattributes .gitignore .github/workflows/grade.yml",
    ".devcontainer/Dockerfile .devcontainer/devcontainer.json",
    "common/**.[ch] common/**.cu common/**.in common/**.cmake common/**CMakeLists.txt",
    "common/**.sh common/**.bash common/**/run_autograder common/**/.clang-tidy",
    "common/**.js common/**.css common/**.html",
    "docs/README.md docs/workbook.ipynb docs/examples/*.cu docs/figures/*.svg",
    "docs/benchmarks/*.csv docs/benchmarks/*.svg",
    "docs/site/Doxyfile docs/site/contents.txt docs/site/plain.sed docs/site/icon.svg",
    "docs/site/header.html docs/site/footer.html docs/site/site.css docs/site/site.js",
    "labs/*.h",
    LAB "README.md " LAB "hints.md " LAB ".starter " LAB "check.c " LAB "check_*.c " LAB "*.h",
    LAB "bench/bench.c " LAB "bench/*.cu",
    LAB "opencl/README.md " LAB "opencl/.gitignore " LAB "opencl/host.c " LAB "opencl/*.cl",
    LAB "architecture/README.md " LAB "architecture/.gitignore " LAB "architecture/*.cu",
    LAB "architecture/CMakeLists.txt " LAB "architecture/CMakePresets.json",
    "tests/CMakeLists.txt tests/run-bats tests/labs/[0-9][0-9].bats tests/labs/rubric.bash",
    "tests/unit/*.c tests/unit/unit.h",
};

static const char listed_solutions[] =
    SOLUTION "README.md " SOLUTION "*.cu " SOLUTION "*.cl " SOLUTION "bench/*.cu";

static bool is_listed(const char *path, const char *index, bool with_solutions) {
    for (size_t i = 0; i < COUNT_OF(listed); i++)
        if (path_matches(path, listed[i])) return true;
    if (!path_matches(path, "docs/*.md"))
        return with_solutions && path_matches(path, listed_solutions);
    char *link = format_string("](%s", path);
    const bool is_linked = strstr(index, link) != NULL;
    free(link);
    return is_linked;
}

/** Takes out each block that follows `<!-- from: PATH -->`, if that file is left out. */
static void drop_quoted_answers(Text *page, bool with_solutions) {
    Arena strings = {0};
    const MarkdownBlocks blocks = markdown_blocks(&strings, text_string(page));
    Text kept = {0};
    const char *rest = text_string(page);
    for (uint32_t i = 1; i < blocks.count; i++) {
        const MarkdownBlock *marker = &blocks.items[i - 1];
        if (marker->kind != MARKDOWN_MARKER || !equals(marker->label, "from") ||
            marker->start < rest ||
            !path_matches(marker->text,
                          with_solutions ? "tests/answers/**" : "tests/answers/** solutions/**"))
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

static void add_manifest(Release *release) {
    Manifest manifest = {0};
    ReleaseFile file = {.path = copy_string(MANIFEST_NAME)};
    release_describe(release, &manifest);
    manifest_print(&manifest, &file.contents);
    PUSH(*release, file);
    manifest_free(&manifest);
}

bool release_gather(Release *release, const char *root, const PathList *answers,
                    bool with_solutions, Text *problem) {
    PathList all = {0};
    Text index = {0};
    tree_list(root, "", &all);
    tree_read(root, "README.md", &index);
    bool is_read = true;
    for (uint32_t i = 0; is_read && i < all.paths.count; i++) {
        const char *path = all.paths.items[i];
        if (!is_listed(path, text_string(&index), with_solutions)) continue;
        is_read = release_add_file(release, root, path, path, problem);
        if (is_read && ends_with(path, ".md"))
            drop_quoted_answers(&LAST(*release).contents, with_solutions);
    }
    for (uint32_t i = 0; is_read && i < answers->paths.count; i++) {
        char *starter = starter_beside(answers->paths.items[i]);
        is_read = release_add_file(release, root, starter, answers->paths.items[i], problem);
        free(starter);
    }
    if (is_read) add_manifest(release);
    text_free(&index);
    path_list_free(&all);
    return is_read;
}
