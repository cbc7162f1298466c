#include "release/fetch.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"

enum { MOST_QUOTED_OUTPUT = 1000, DEEPEST_WRAPPING = 3 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/** It has no time limit, so it keeps the terminal, where git may ask for a password. */
static bool run_tool(const Command *command, Text *output, Text *problem) {
    const ProcessResult result = process_run(command, output);
    while (ends_with(text_string(output), "\n")) output->data[--output->length] = '\0';
    if (result.end == PROCESS_NOT_STARTED)
        text_printf(problem, "cannot run %s: %s", command->arguments[0], strerror(result.code));
    else if (!process_succeeded(result))
        text_printf(problem, "%s failed:\n%.*s", command->arguments[0], MOST_QUOTED_OUTPUT,
                    text_string(output));
    return process_succeeded(result);
}

static bool run_in(const char *folder, const char *const *words, Text *problem) {
    Text output = {0};
    const bool has_worked = run_tool(&(Command){words, .folder = folder}, &output, problem);
    text_free(&output);
    return has_worked;
}

static bool succeeds_in(const char *folder, const char *const *words) {
    Text ignored = {0};
    const bool has_worked = run_in(folder, words, &ignored);
    text_free(&ignored);
    return has_worked;
}

static bool has_inside(const char *root, const char *inside) {
    char *path = format_string("%s/%s", root, inside);
    const bool is_there = access(path, F_OK) == 0;
    free(path);
    return is_there;
}

bool is_git_clone(const char *root) {
    return has_inside(root, ".git");
}

/** The only subfolder that is not hidden or a Mac's own, to free(); NULL if there is not one. */
static char *only_subfolder(const char *path) {
    DIR *folder = opendir(path);
    char *found = NULL;
    uint32_t count = 0;
    for (const struct dirent *entry = folder ? readdir(folder) : NULL; entry;
         entry = readdir(folder)) {
        char *below = format_string("%s/%s", path, entry->d_name);
        const bool counts =
            entry->d_name[0] != '.' && !equals(entry->d_name, "__MACOSX") && is_folder(below);
        if (counts && count++ == 0)
            found = below;
        else
            free(below);
    }
    if (folder) closedir(folder);
    if (count == 1) return found;
    free(found);
    return NULL;
}

/** git vouches for a clone's files, and its manifest may be older than they are. */
static bool read_folder(Release *release, const char *folder, bool is_from_git, Text *problem) {
    char *root = copy_string(folder);
    for (uint32_t depth = 0; root && !is_workbook(root); depth++) {
        char *below = depth < DEEPEST_WRAPPING ? only_subfolder(root) : NULL;
        free(root);
        root = below;
    }
    if (!root) {
        text_append(problem, "it holds no workbook, which has the folders labs and common");
        return false;
    }
    const bool is_listed = has_inside(root, MANIFEST_NAME) && !is_git_clone(root);
    const bool is_read = release_read(release, root,
                                      is_from_git ? SELECT_ALL
                                      : is_listed ? SELECT_LISTED
                                                  : SELECT_STUDENTS,
                                      problem);
    free(root);
    return is_read;
}

static bool is_zip(const char *path) {
    char magic[sizeof "PK"] = "";
    FILE *file = fopen(path, "rb");
    const bool is_read = file && fgets(magic, sizeof magic, file);
    if (file) fclose(file);
    return is_read && equals(magic, "PK");
}

static bool unpack(const char *source, const char *folder, Text *problem) {
    // A link gives it a plain name: unzip reads its argument as a pattern, and tar as a host's.
    char *archive = realpath(source, NULL);
    char *link = format_string("%s/.archive", folder);
    const bool is_linked = archive && access(archive, R_OK) == 0 && symlink(archive, link) == 0;
    if (!is_linked) text_append(problem, strerror(errno));
    const char *const *words =
        is_zip(link) ? WORDS("unzip", "-q", "-o", ".archive") : WORDS("tar", "-xf", ".archive");
    char *tool = process_find(words[0]);
    if (is_linked && !tool)
        text_printf(problem, "there is no %s here. Unpack it, and give the folder", words[0]);
    const bool is_unpacked = is_linked && tool && run_in(folder, words, problem);
    free(tool);
    free(link);
    free(archive);
    return is_unpacked;
}

static bool is_git_address(const char *source) {
    if (is_folder(source)) return has_inside(source, "HEAD") && has_inside(source, "objects");
    return !is_file(source) && path_matches(source, "**://** **@**:**");
}

static char *make_scratch(Text *problem) {
    char *scratch = folder_make_temporary();
    if (!scratch) text_printf(problem, "cannot make a temporary folder: %s", strerror(errno));
    return scratch;
}

bool release_fetch(Release *release, const char *source, Text *problem) {
    const bool is_from_git = is_git_address(source);
    if (is_folder(source) && !is_from_git) return read_folder(release, source, false, problem);
    char *scratch = make_scratch(problem);
    if (!scratch) return false;
    const bool is_there =
        is_from_git ? run_in(NULL, WORDS("git", "clone", "--quiet", "--", source, scratch), problem)
                    : unpack(source, scratch, problem);
    const bool is_read = is_there && read_folder(release, scratch, is_from_git, problem);
    folder_remove(scratch);
    free(scratch);
    return is_read;
}

/** Through an index of its own, so that the clone's is not touched. It is read verbatim, since the
 * branch may hold answers that the student pushed from elsewhere. */
static bool read_commit(Release *release, const char *root, const char *commit, Text *problem) {
    char *scratch = make_scratch(problem);
    if (!scratch) return false;
    char *index = format_string("GIT_INDEX_FILE=%s/index", scratch);
    char *files = format_string("%s/files", scratch);
    char *prefix = format_string("--prefix=%s/", files);
    const Command reading = {WORDS("git", "read-tree", commit), root, .environment = WORDS(index)};
    const Command writing = {WORDS("git", "checkout-index", "--all", prefix), root,
                             .environment = WORDS(index)};
    Text output = {0};
    const bool is_read = run_tool(&reading, &output, problem) &&
                         run_tool(&writing, &output, problem) &&
                         release_read(release, files, SELECT_VERBATIM, problem);
    folder_remove(scratch);
    text_free(&output);
    free(prefix);
    free(files);
    free(index);
    free(scratch);
    return is_read;
}

bool release_fetch_upstream(Release *release, const char *root, Manifest *known, Text *problem) {
    if (!run_in(root, WORDS("git", "rev-parse", "@{upstream}"), problem) ||
        !run_in(root, WORDS("git", "fetch", "--quiet"), problem))
        return false;
    if (succeeds_in(root, WORDS("git", "merge-base", "--is-ancestor", "@{upstream}", "HEAD")))
        return true;
    Text shared = {0};
    Release before = {0};
    const Command finding = {WORDS("git", "merge-base", "HEAD", "@{upstream}"), .folder = root};
    // A history that was started afresh shares no commit.
    const bool is_read = (!process_succeeded(process_run(&finding, &shared)) ||
                          read_commit(&before, root, strtok(shared.data, "\n"), problem)) &&
                         read_commit(release, root, "@{upstream}", problem);
    release_describe(&before, known);
    release_free(&before);
    text_free(&shared);
    return is_read;
}

bool git_catch_up(const char *root) {
    return succeeds_in(root, WORDS("git", "merge-base", "--is-ancestor", "HEAD", "@{upstream}")) &&
           succeeds_in(root, WORDS("git", "diff", "--cached", "--quiet")) &&
           succeeds_in(root, WORDS("git", "reset", "--quiet", "--mixed", "@{upstream}"));
}
