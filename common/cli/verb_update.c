/** @file
 * `./lab update`: takes new labs and mended checkers from a newer handout, and keeps every edit.
 */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "cli/progress.h"
#include "cli/verbs.h"
#include "cli/workbook.h"
#include "release/fetch.h"
#include "release/update.h"
#include "report/screen.h"

/** "06-histogram" of "labs/06-histogram/check.c", to free(). */
static char *lab_folder_of(const char *path) {
    const char *name = starts_with(path, "labs/") ? path + strlen("labs/") : "";
    return copy_substring(name, strcspn(name, "/"));
}

static void tell_of_starter(const Screen *screen, const char *path, const char *copy) {
    Text command = {0};
    static const char *const endings[] = {".old", ".new"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        char *starter = format_string("%s%s", copy, endings[i]);
        text_append_char(&command, ' ');
        text_append_shell_word(&command, starter);
        free(starter);
    }
    say(screen, YELLOW, "Kept your %s, but its starter has changed. To see how:\n", path);
    say(screen, PLAIN, "  diff%s\n", text_string(&command));
    text_free(&command);
}

static void tell(UpdateNews news, const char *path, const char *copy_inside) {
    const Screen screen = screen_for(stdout);
    char *lab = lab_folder_of(path);
    char *copy = workbook_path(copy_inside ? copy_inside : "");
    switch (news) {
    case NEWS_LAB_ADDED: say(&screen, GREEN, "New lab: %s\n", lab); break;
    case NEWS_CHECKER_CHANGED:
        if (progress_expire(lab))
            say(&screen, PLAIN, "The checker of %s has changed, so check it again.\n", lab);
        break;
    case NEWS_EDIT_KEPT: say(&screen, PLAIN, "Kept your %s\n", path); break;
    case NEWS_STARTER_CHANGED: tell_of_starter(&screen, path, copy); break;
    case NEWS_WORK_KEPT:
        say(&screen, YELLOW, "Kept your %s. The handout's is %s.new\n", path, copy);
        break;
    case NEWS_EDIT_BACKED_UP:
        say(&screen, YELLOW, "You had edited %s. Your version is now %s\n", path, copy);
        break;
    }
    fflush(stdout);
    free(copy);
    free(lab);
}

static void sum_up(Update *update) {
    const Screen screen = screen_for(stdout);
    if (update->added || update->replaced || update->removed)
        say(&screen, PLAIN, "Updated %s. Files added: %u, replaced: %u, removed: %u.\n",
            update->root, update->added, update->replaced, update->removed);
    else
        say(&screen, PLAIN, "%s is up to date.\n", update->root);
    if (update->replaced || update->removed) {
        char *backups = workbook_path(update->backups);
        say(&screen, PLAIN, "Each file that was replaced or removed is kept in %s\n", backups);
        free(backups);
    }
    free(update->backups);
}

static _Noreturn void give_up(const char *root, const Text *problem) {
    usage_error(
        "%s.\n%s", text_string(problem),
        update_is_unfinished(root)
            ? "No edit is lost. Mend that, and `./lab update --finish` completes the update."
            : "Nothing was changed.");
}

/** To free(). The new handout's own launcher may be run from inside a workbook that is older than
 * this verb; then it is that workbook which is meant. */
static char *choose_root(const char *source) {
    char *root = realpath(workbook_root(), NULL);
    if (!root || !is_workbook(root)) usage_error("%s is not a workbook", workbook_root());
    char *origin = source ? realpath(source, NULL) : NULL;
    if (origin && equals(origin, root)) {
        free(root);
        root = workbook_around(".");
        if (!root || equals(origin, root))
            usage_error("%s cannot update itself. Run this in the workbook that has your work, and "
                        "name the new handout.",
                        source);
    }
    free(origin);
    return root;
}

static void finish(const char *root) {
    Update update = {root, tell, .backups = NULL};
    Text problem = {0};
    warning("finishing an update that was cut short");
    if (!update_finish(&update, &problem)) give_up(root, &problem);
    sum_up(&update);
}

static Release fetch(const char *root, const char *source, Manifest *known) {
    Release release = {0};
    Text problem = {0};
    if (source ? !release_fetch(&release, source, &problem)
               : !release_fetch_upstream(&release, root, known, &problem))
        usage_error("cannot update from %s: %s.\nNothing was changed.",
                    source ? source : "the branch that this clone follows", text_string(&problem));
    // A whole checkout is no handout: its answers go only to a workbook that has such already.
    char *solutions = format_string("%s/solutions", root);
    if (source && !release_find(&release, MANIFEST_NAME) && !is_folder(solutions))
        release_drop(&release, "solutions/** tests/answers/**");
    if (source) release_drop(&release, "labs/*/hidden/**");
    free(solutions);
    return release;
}

static void update_from(const char *root, const char *source) {
    Manifest known = {0};
    Text problem = {0};
    update_recall(root, &known, &problem);
    if (problem.length)
        warning("%s, so it cannot tell which files you edited", text_string(&problem));
    text_free(&problem);
    Release release = fetch(root, source, &known);
    Update update = {root, tell, .backups = NULL};
    if (release.count && !update_begin(&update, &release, &known, &problem))
        give_up(root, &problem);
    const bool has_changed = update.added || update.replaced || update.removed;
    sum_up(&update);
    if (!known.rows.count && (update.replaced || update.removed))
        puts("If you had edited anything but .cu files, look for it there.");
    const bool is_level = !source && release.count && !update.clashes && git_catch_up(root);
    if (is_git_clone(root) && has_changed && !is_level)
        puts("Nothing is committed: `git status` shows what has changed.");
    release_free(&release);
    manifest_free(&known);
}

Status verb_update(const Options *options) {
    const char *source = options->operands.count ? options->operands.items[0] : NULL;
    if (source && options->only_finishes) usage_error("give a handout or --finish, not both");
    static char *root;
    root = choose_root(source);
    workbook_use(root);
    Text problem = {0};
    if (!update_lock(root, &problem)) give_up(root, &problem);
    const bool was_unfinished = update_is_unfinished(root);
    if (was_unfinished) finish(root);
    if (options->only_finishes || (was_unfinished && !source)) return STATUS_PASS;
    if (!source && !is_git_clone(root))
        usage_error("update needs the new handout, as in `./lab update ~/Downloads/handout.zip`");
    update_from(root, source);
    return STATUS_PASS;
}
