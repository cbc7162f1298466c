#include "grade/intake/choose.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "grade/course/code.h"
#include "grade/intake/file_kind.h"

enum { MOST_HEADERS = 32, MOST_VERSIONS = 100 };

/** How surely a file's name says which lab it answers. */
typedef enum { NAMED_OTHERWISE, NAMED_ALIKE, NAMED_AND_PLACED } Naming;

/** One upload, and what it seems to be. */
typedef struct {
    const Upload *upload;
    Code code;
    FileName name;
    const WorkbookLab *lab; ///< NULL if it answers none, or could answer several.
    uint64_t possible_labs; ///< Bit `1 << index` for each lab that it could answer.
    Naming naming;
    bool untouched;
    bool accounted_for;
} Candidate;

typedef struct {
    Student *student;
    const Download *download;
    Candidate *first;
    Candidate *end;
    const char *checkout; ///< What comes before `labs/` if the student sent a whole copy; or NULL.
    bool edits_in_place;
} AnswerChoice;

/** An upload's path from the top of the student's copy of the workbook; empty if it is outside. */
static const char *path_in_checkout(const AnswerChoice *choice, const Upload *upload) {
    if (!choice->checkout || !starts_with(upload->path, choice->checkout)) return "";
    return upload->path + strlen(choice->checkout);
}

static bool came_with_the_workbook(const AnswerChoice *choice, const Upload *upload) {
    const char *path = path_in_checkout(choice, upload);
    return *path &&
           has_word("CHANGELOG.md CMakeLists.txt CMakePresets.json Doxyfile LICENSE README.md "
                    "handout.txt lab",
                    path);
}

/** A clone's solutions and tests define the labs' kernels too, and are not the student's work. */
static bool is_beside_the_labs(const AnswerChoice *choice, const Upload *upload) {
    const char *path = path_in_checkout(choice, upload);
    return starts_with(path, "solutions/") || starts_with(path, "tests/") ||
           starts_with(path, "common/") || starts_with(path, "docs/");
}

/** Compares names as people retype them: "Lost-Update" is "lost_update". */
static bool spelled_alike(NamePart a, NamePart b) {
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.length && strchr("-_ ", a.start[i])) i++;
        while (j < b.length && strchr("-_ ", b.start[j])) j++;
        if (i == a.length || j == b.length) return i == a.length && j == b.length;
        if (tolower((unsigned char)a.start[i]) != tolower((unsigned char)b.start[j])) return false;
    }
}

static bool is_in_lab_folder(const Candidate *candidate, const WorkbookLab *lab) {
    char *folder = path_folder(candidate->upload->path);
    const bool inside = strcasecmp(path_name(folder), lab->name) == 0;
    free(folder);
    return inside;
}

static Naming naming_for(const Candidate *candidate, const WorkbookLab *lab) {
    if (strncasecmp(candidate->name.extension.start, ".cu", sizeof ".cu") != 0 ||
        !spelled_alike(candidate->name.stem, file_name_parse(lab->file).stem))
        return NAMED_OTHERWISE;
    // The very file that `./lab check` reads in a student's checkout.
    const bool placed = is_in_lab_folder(candidate, lab) &&
                        strcasecmp(path_name(candidate->upload->path), lab->file) == 0;
    return placed ? NAMED_AND_PLACED : NAMED_ALIKE;
}

/** Two labs may call a kernel the same, with different parameters. */
static bool shares_a_signature(const Code *code, const WorkbookLab *lab) {
    const Strings *shapes = &lab->starter_code.shapes;
    for (uint32_t i = 0; i < shapes->count; i++)
        if (!starts_with(shapes->items[i], "main/") &&
            strings_have(&code->shapes, shapes->items[i]))
            return true;
    return false;
}

/** How well a file fits a lab; 0 for not at all. What it defines outweighs what it is called. */
static uint32_t fit(const Candidate *candidate, const WorkbookLab *lab) {
    uint32_t defined = 0;
    uint32_t kernels = 0;
    for (uint32_t i = 0; i < lab->entry_points.count; i++) {
        const bool has = strings_have(&candidate->code.entry_points, lab->entry_points.items[i]);
        defined += has;
        kernels += has && !equals(lab->entry_points.items[i], "main");
    }
    const Naming naming = naming_for(candidate, lab);
    const bool complete = kernels && defined == lab->entry_points.count;
    const uint32_t signature = shares_a_signature(&candidate->code, lab) ? 2000 : 0;
    // A program's kernels are the student's to name, and may have the names of another lab's.
    if (lab->is_program && naming != NAMED_OTHERWISE) return 6000 + naming;
    if (naming != NAMED_OTHERWISE && kernels) return signature + 4000 + naming;
    if (complete) return signature + 3000 + 2 * defined + is_in_lab_folder(candidate, lab);
    if (naming != NAMED_OTHERWISE) return 2000 + naming;
    return kernels ? 2 * kernels + is_in_lab_folder(candidate, lab) : 0;
}

static void recognise(Candidate *candidate, const Download *download) {
    char *stored = download_stored_path(download, candidate->upload->entry);
    candidate->code = code_read_file(stored);
    free(stored);
    const Workbook *workbook = download->workbook;
    uint32_t best = 0;
    for (uint32_t i = 0; i < workbook->labs.count; i++) {
        const WorkbookLab *lab = &workbook->labs.items[i];
        const uint32_t score = fit(candidate, lab);
        if (score == 0 || score < best) continue;
        candidate->lab = score > best ? lab : NULL;
        candidate->possible_labs = (score > best ? 0 : candidate->possible_labs) | 1ULL << i % 64;
        best = score;
    }
    if (!candidate->lab) return;
    candidate->naming = naming_for(candidate, candidate->lab);
    candidate->untouched =
        strings_have(&candidate->lab->starter_fingerprints, candidate->code.fingerprint.hex);
}

static bool in_same_folder(const Upload *a, const Upload *b) {
    const size_t length = (size_t)(path_name(a->path) - a->path);
    return length == (size_t)(path_name(b->path) - b->path) &&
           strncmp(a->path, b->path, length) == 0;
}

/** Why `a` counts and `b` does not, as a remark on `b`; NULL if it is not so. */
static const char *precedence(const Candidate *a, const Candidate *b) {
    const bool alike = spelled_alike(a->name.stem, b->name.stem);
    const bool versions = alike && in_same_folder(a->upload, b->upload);
    // Files that were handed in together have an order, but it tells nothing unless they are
    // namesakes.
    const bool in_order = a->upload->attempt != b->upload->attempt ||
                          (alike && a->upload->sequence != b->upload->sequence);
    const bool a_is_header = is_header_name(a->upload->path);
    if (a_is_header != is_header_name(b->upload->path)) return a_is_header ? NULL : "is a header";
    if (a->untouched != b->untouched && !(versions && in_order))
        return b->untouched ? "is the unedited starter" : NULL;
    if (in_order) return a->upload->sequence > b->upload->sequence ? "is earlier" : NULL;
    if (a->naming != b->naming) return a->naming > b->naming ? "is not the lab's own file" : NULL;
    if (versions && a->name.copy != b->name.copy)
        return a->name.copy > b->name.copy ? "is earlier" : NULL;
    if (equals(a->code.fingerprint.hex, b->code.fingerprint.hex) && a < b)
        return "is the same code";
    return NULL;
}

static const char *why_passed_over(const AnswerChoice *choice, const Candidate *candidate) {
    for (const Candidate *other = choice->first; other < choice->end; other++)
        if (other != candidate && other->lab == candidate->lab && precedence(other, candidate))
            return precedence(other, candidate);
    return NULL;
}

/** The upload that `#include "name"` means: by that name, beside the answer if possible. */
static Candidate *find_header(const AnswerChoice *choice, const Upload *answer, const char *name) {
    const FileName wanted = file_name_parse(path_name(name));
    Candidate *best = NULL;
    for (Candidate *other = choice->first; other < choice->end; other++) {
        const Upload *upload = other->upload;
        if (upload->unread || upload == answer || is_beside_the_labs(choice, upload) ||
            !spelled_alike(other->name.stem, wanted.stem) ||
            strcasecmp(other->name.extension.start, wanted.extension.start) != 0)
            continue;
        if (!best || upload->sequence > best->upload->sequence ||
            (upload->sequence == best->upload->sequence && in_same_folder(upload, answer)))
            best = other;
    }
    return best;
}

static void gather_headers(const AnswerChoice *choice, LabAnswer *answer, const Code *code) {
    for (uint32_t i = 0; i < code->includes.count && answer->headers.count < MOST_HEADERS; i++) {
        const char *name = code->includes.items[i];
        // The name becomes a path in the job's folder, so it must stay inside.
        bool skip = name[0] == '/' || strstr(name, "..") || strlen(name) > 200;
        for (uint32_t j = 0; j < answer->headers.count; j++)
            skip = skip || equals(answer->headers.items[j].name, name);
        Candidate *header = skip ? NULL : find_header(choice, answer->upload, name);
        if (!header) continue;
        header->accounted_for = true;
        PUSH(answer->headers, (AnswerHeader){keep("%s", name), header->upload->entry});
        gather_headers(choice, answer, &header->code);
    }
}

static void accept(const AnswerChoice *choice, const WorkbookLab *lab, const Candidate *winner,
                   LabAnswer *answer) {
    answer->kind = winner->untouched ? ANSWER_UNTOUCHED : ANSWER_CHOSEN;
    answer->upload = winner->upload;
    if (!winner->untouched) gather_headers(choice, answer, &winner->code);
    if (winner->naming == NAMED_OTHERWISE)
        PUSH(choice->student->notes,
             keep("%s was recognised as lab %s by its kernels", winner->upload->path, lab->number));
}

static void choose_for_lab(const AnswerChoice *choice, const WorkbookLab *lab, LabAnswer *answer) {
    const Candidate *winner = NULL;
    Strings contenders = {0};
    Strings all = {0};
    for (Candidate *candidate = choice->first; candidate < choice->end; candidate++) {
        if (!candidate->lab || candidate->lab != lab) continue;
        candidate->accounted_for = true;
        answer->attempted = answer->attempted || !candidate->untouched;
        const char *path = candidate->upload->path;
        // Each is compared with every other, so thousands would hold up the class.
        const char *reason = all.count < MOST_VERSIONS ? why_passed_over(choice, candidate) : NULL;
        PUSH(all, path);
        if (!reason) {
            winner = candidate;
            PUSH(contenders, path);
        } else if (all.count <= MOST_LISTED) {
            PUSH(choice->student->notes,
                 keep("%s was passed over for lab %s: it %s", path, lab->number, reason));
        }
    }
    answer->has_file = all.count > 0;
    if (contenders.count == 1 && all.count <= MOST_VERSIONS) {
        accept(choice, lab, winner, answer);
    } else if (all.count) {
        answer->kind = ANSWER_IN_DOUBT;
        answer->doubt = keep("it is ambiguous which file is the answer: %s",
                             strings_listing(contenders.count ? &contenders : &all));
    }
    free(contenders.items);
    free(all.items);
}

/** Whatever its extensions: `lost_update.cu.pdf` is named for lab 00. */
static bool is_named_for(const Candidate *candidate, const WorkbookLab *lab) {
    const char *name = path_name(candidate->upload->path);
    char *stem = copy_substring(name, strcspn(name, "."));
    const bool alike = spelled_alike(file_name_parse(stem).stem, file_name_parse(lab->file).stem);
    free(stem);
    return alike;
}

/** Whether a file that was not recognised could be the answer to a lab that has none. */
static bool could_answer(const AnswerChoice *choice, const Candidate *candidate,
                         const WorkbookLab *lab) {
    const Workbook *workbook = choice->download->workbook;
    if (is_named_for(candidate, lab) || is_in_lab_folder(candidate, lab)) return true;
    for (uint32_t i = 0; i < workbook->labs.count; i++)
        if (is_named_for(candidate, &workbook->labs.items[i])) return false;
    if (candidate->upload->entry->kind == ENTRY_REFUSED ||
        !*path_in_checkout(choice, candidate->upload))
        return true;
    // Whoever edits labs in place leaves pages and programs about, and no answers in them.
    return !choice->edits_in_place;
}

/** A clone's own solutions/ holds ours, but a student may have put theirs there. */
static bool is_own_work_beside_the_labs(const AnswerChoice *choice, const Candidate *candidate,
                                        const WorkbookLab *lab) {
    if (candidate->upload->unread || !naming_for(candidate, lab)) return false;
    char *stored = download_stored_path(choice->download, candidate->upload->entry);
    Code code = code_read_file(stored);
    const bool is_own = !equals(code.fingerprint.hex, lab->solution_fingerprint.hex) &&
                        !strings_have(&lab->starter_fingerprints, code.fingerprint.hex);
    code_free(&code);
    free(stored);
    return is_own && *lab->solution_fingerprint.hex;
}

static bool attempt_has_answer(const AnswerChoice *choice, const Upload *upload) {
    for (const Candidate *other = choice->first; other < choice->end; other++)
        if (other->lab && other->upload->attempt == upload->attempt) return true;
    return false;
}

/** Why an upload that was not graded might be the answer after all; NULL if it cannot be. */
static const char *doubt_from(const AnswerChoice *choice, const Candidate *candidate,
                              uint32_t lab_index, const LabAnswer *answer) {
    const WorkbookLab *lab = &choice->download->workbook->labs.items[lab_index];
    const Upload *upload = candidate->upload;
    const bool is_chosen = answer->kind == ANSWER_CHOSEN;
    if (answer->kind == ANSWER_IN_DOUBT || candidate->accounted_for ||
        came_with_the_workbook(choice, upload) ||
        (is_chosen && upload->sequence <= answer->upload->sequence))
        return NULL;
    if (is_beside_the_labs(choice, upload))
        return !is_chosen && is_own_work_beside_the_labs(choice, candidate, lab)
                   ? keep("%s is outside labs/, but may be the student's answer", upload->path)
                   : NULL;
    if (candidate->possible_labs)
        return candidate->possible_labs >> lab_index % 64 & 1
                   ? keep("it is ambiguous which lab %s answers", upload->path)
                   : NULL;
    if (!could_answer(choice, candidate, lab)) return NULL;
    if (upload->entry->kind == ENTRY_REFUSED)
        return keep("%s was refused: %s", upload->path, upload->entry->detail);
    // A later attempt that is nothing but a link or a PDF may be meant to replace the answer.
    if (is_chosen && (upload->attempt <= answer->upload->attempt ||
                      (!is_named_for(candidate, lab) && attempt_has_answer(choice, upload))))
        return NULL;
    return keep("%s may be the answer, but %s", upload->path,
                upload->unread ? upload->unread : "it has neither the lab's name nor its kernels");
}

static void note_the_rest(const AnswerChoice *choice) {
    Strings unrecognised = {0};
    Strings outside = {0};
    uint32_t refused = 0;
    for (const Candidate *candidate = choice->first; candidate < choice->end; candidate++) {
        const Upload *upload = candidate->upload;
        if (candidate->accounted_for || came_with_the_workbook(choice, upload)) continue;
        if (is_beside_the_labs(choice, upload))
            PUSH(outside, upload->path);
        else if ((upload->entry->kind == ENTRY_REFUSED || upload->entry->kind == ENTRY_LINK) &&
                 refused++ < MOST_LISTED)
            PUSH(choice->student->notes,
                 keep("%s was refused: %s", upload->path, upload->entry->detail));
        else
            PUSH(unrecognised, upload->path);
    }
    if (unrecognised.count)
        PUSH(choice->student->notes,
             keep("unrecognised, so not graded: %s", strings_listing(&unrecognised)));
    if (outside.count)
        PUSH(choice->student->notes,
             keep("outside labs/, so not graded: %s", strings_listing(&outside)));
    free(unrecognised.items);
    free(outside.items);
}

void choose_answers(Student *student, const Download *download) {
    const Workbook *workbook = download->workbook;
    Candidate *candidates = allocate(student->uploads.count, sizeof *candidates);
    AnswerChoice choice = {student, download, candidates, candidates + student->uploads.count,
                           .checkout = NULL};
    for (uint32_t i = 0; i < student->uploads.count && !choice.checkout; i++)
        choice.checkout = checkout_holding(student->uploads.items[i].path);
    for (uint32_t i = 0; i < student->uploads.count; i++) {
        const Upload *upload = &student->uploads.items[i];
        candidates[i] = (Candidate){upload, .name = file_name_parse(path_name(upload->path))};
        if (!upload->unread && !is_beside_the_labs(&choice, upload))
            recognise(&candidates[i], download);
        if (candidates[i].naming == NAMED_AND_PLACED && !candidates[i].untouched)
            choice.edits_in_place = true;
    }
    student->answers = allocate(workbook->labs.count, sizeof(LabAnswer));
    for (uint32_t i = 0; i < workbook->labs.count; i++)
        choose_for_lab(&choice, &workbook->labs.items[i], &student->answers[i]);
    for (uint32_t i = 0; i < workbook->labs.count; i++) {
        LabAnswer *answer = &student->answers[i];
        for (const Candidate *candidate = choice.first; candidate < choice.end; candidate++) {
            const char *doubt = doubt_from(&choice, candidate, i, answer);
            if (!doubt) continue;
            answer->kind = ANSWER_IN_DOUBT;
            answer->doubt = doubt;
        }
    }
    note_the_rest(&choice);
    for (Candidate *candidate = choice.first; candidate < choice.end; candidate++)
        code_free(&candidate->code);
    free(candidates);
}
