#include "grade/intake/submission_name.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "grade/support/timestamp.h"

enum { UUID_LENGTH = 36, LONGEST_NUMBER = 19, LONGEST_COPY_NUMBER = 3 };

static const char moodle_marker[] = "_assignsubmission_";

static NamePart part_between(const char *start, const char *end) {
    return (NamePart){start, (size_t)(end - start)};
}

static NamePart part_from(const char *start) {
    return (NamePart){start, strlen(start)};
}

static NamePart digits_at(const char *start) {
    const size_t length = strspn(start, "0123456789");
    return (NamePart){start, length <= LONGEST_NUMBER ? length : 0};
}

static NamePart digits_before(const char *name, const char *end) {
    const char *start = end;
    while (start > name && isdigit((unsigned char)start[-1])) start--;
    return part_between(start, end);
}

static uint64_t number_in(NamePart digits) {
    uint64_t number = 0;
    for (size_t i = 0; i < digits.length; i++)
        number = number * 10 + (uint64_t)(digits.start[i] - '0');
    return number;
}

/** What follows `prefix` in `string`, in either letter case; NULL if it does not start so. */
static const char *after(const char *string, const char *prefix) {
    return strncasecmp(string, prefix, strlen(prefix)) == 0 ? string + strlen(prefix) : NULL;
}

static bool read_gradescope(const char *name, SubmissionName *result) {
    const char *number = after(name, "submission_");
    if (!number) return false;
    const NamePart id = digits_at(number);
    *result = (SubmissionName){LAYOUT_GRADESCOPE, part_from(name), id, .sequence = number_in(id)};
    return id.length && number[id.length] == '\0';
}

static bool read_moodle(const char *name, SubmissionName *result) {
    const char *found = strcasestr(name, moodle_marker);
    if (!found) return false;
    const NamePart id = digits_before(name, found);
    const bool has_id = id.length && id.start > name && id.start[-1] == '_';
    const char *plugin = found + strlen(moodle_marker);
    const char *file = plugin + strcspn(plugin, "_");
    // Students who are in no group of a group assignment come as a team with a name alone.
    *result = (SubmissionName){LAYOUT_MOODLE, part_between(name, has_id ? id.start - 1 : found),
                               has_id ? id : part_between(found, found),
                               .file = part_from(file + (*file == '_'))};
    return found > name;
}

/** Reads `_ATTACHMENT_FILE`, or the page that stands for a text entry or a link. */
static bool read_canvas_file(const char *rest, SubmissionName *result) {
    if (*rest++ != '_') return false;
    if (strcmp(rest, "text.html") == 0 || strcmp(rest, "link.html") == 0) {
        result->file = part_from(rest);
        return true;
    }
    const NamePart attachment = digits_at(rest);
    rest += attachment.length;
    if (!attachment.length || rest[0] != '_' || rest[1] == '\0') return false;
    result->sequence = number_in(attachment);
    result->file = part_from(rest + 1);
    return true;
}

static bool read_anonymous_canvas(const char *name, SubmissionName *result) {
    const bool late = strncmp(name, "LATE_", strlen("LATE_")) == 0;
    const char *student = late ? name + strlen("LATE_") : name;
    const char *id = after(student, "anon_");
    if (!id || strncmp(id, "LATE_", strlen("LATE_")) == 0) return false;
    const char *end = id + strcspn(id, "_");
    *result = (SubmissionName){LAYOUT_CANVAS, part_between(student, id - 1), part_between(id, end),
                               .late = late};
    return end > id && read_canvas_file(end, result);
}

/** Canvas removes `_DIGITS_` from a student's name, so the first such run is the user's id. */
static bool read_canvas(const char *name, SubmissionName *result) {
    static const char late_mark[] = "_LATE";
    const size_t mark_length = strlen(late_mark);
    for (const char *bar = strchr(name, '_'); bar; bar = strchr(bar + 1, '_')) {
        const NamePart id = digits_at(bar + 1);
        if (!id.length) continue;
        const bool late = (size_t)(bar - name) >= mark_length &&
                          strncasecmp(bar - mark_length, late_mark, mark_length) == 0;
        *result = (SubmissionName){
            LAYOUT_CANVAS, part_between(name, late ? bar - mark_length : bar), id, .late = late};
        if (read_canvas_file(id.start + id.length, result)) return true;
    }
    return false;
}

/** Of two readings, the true one ends its system's part first: the rest is the student's choice. */
static bool is_rather_canvas(const char *name, const SubmissionName *canvas) {
    const char *marker = strcasestr(name, moodle_marker);
    if (!marker || canvas->file.start <= marker) return true;
    // Both end at once in `a_1_2_assignsubmission_file`. Canvas leaves no space in a name.
    return canvas->file.start == marker + 1 && !memchr(name, ' ', canvas->student.length);
}

SubmissionName submission_name_parse(const char *name) {
    SubmissionName result;
    if (read_gradescope(name, &result) || read_anonymous_canvas(name, &result) ||
        (read_canvas(name, &result) && is_rather_canvas(name, &result)) ||
        read_moodle(name, &result))
        return result;
    return (SubmissionName){.layout = LAYOUT_FOLDERS, .student = part_from(name)};
}

bool canvas_second_reading(const SubmissionName *first, SubmissionName *second) {
    const char *id_end = first->id.start + first->id.length;
    if (first->late || !first->sequence || digits_at(first->id.start).length != first->id.length)
        return false;
    *second = (SubmissionName){LAYOUT_CANVAS, part_between(first->student.start, id_end),
                               digits_at(id_end + 1), .late = false};
    return read_canvas_file(second->id.start + second->id.length, second);
}

/** "2027-02-01-23-59-30"; 0 if that is not next. */
static int64_t take_blackboard_time(const char **text) {
    int32_t parts[6] = {take_digits(text, 4, 4)};
    for (size_t i = 1; i < 6; i++) parts[i] = take_word(text, "-") ? take_digits(text, 2, 2) : -1;
    return clock_of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
}

/** The word before the time is "attempt" in the course's language, so any word will do. */
static bool read_blackboard(const char *name, SubmissionName *result) {
    for (const char *bar = strchr(name, '_'); bar; bar = strchr(bar + 1, '_')) {
        const char *rest = bar + 1;
        const int64_t clock = take_blackboard_time(&rest);
        const char *word = clock ? memrchr(name, '_', (size_t)(bar - name)) : NULL;
        if (!word || !memchr(name, '_', (size_t)(word - name))) continue;
        const bool is_receipt = strcmp(rest, ".txt") == 0;
        if (!is_receipt && *rest && *rest != '_') continue;
        *result = (SubmissionName){LAYOUT_BLACKBOARD, part_between(name, word),
                                   .file = part_from(is_receipt ? "" : rest + (*rest == '_')),
                                   .sequence = (uint64_t)clock};
        return true;
    }
    return false;
}

static void skip_separators(const char **text) {
    // Before "PM" there may be a narrow or a plain no-break space.
    while (take_word(text, " ") || take_word(text, ",") || take_word(text, "\u202F") ||
           take_word(text, "\u00A0"))
        continue;
}

/** An English month's name, whole or shortened; 0 if none is next. */
static int32_t take_month(const char **text) {
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    size_t length = 0;
    while (isalpha((unsigned char)(*text)[length])) length++;
    for (int32_t i = 0; i < 12 && length >= 3; i++) {
        if (strncasecmp(*text, months[i], length) != 0) continue;
        *text += length + ((*text)[length] == '.');
        skip_separators(text);
        return i + 1;
    }
    return 0;
}

/** "Feb 1, 2027 905 PM" or "1 February, 2027 2105"; 0 if that is not next. */
static int64_t take_brightspace_time(const char **text) {
    int32_t month = take_month(text);
    const int32_t day = take_digits(text, 1, 2);
    skip_separators(text);
    if (!month) month = take_month(text);
    const int32_t year = take_digits(text, 4, 4);
    skip_separators(text);
    int32_t time = take_digits(text, 1, 4);
    if (take_word(text, ":") || take_word(text, "_")) {
        const int32_t minute = take_digits(text, 2, 2);
        time = minute < 0 ? -1 : time * 100 + minute;
    }
    int32_t hour = time / 100;
    const char *half = *text;
    skip_separators(&half);
    const bool afternoon = take_word(&half, "PM");
    if (afternoon || take_word(&half, "AM")) {
        hour = hour % 12 + (afternoon ? 12 : 0);
        *text = half;
    }
    return clock_of(year, month, day, hour, time % 100, 0);
}

static bool read_brightspace(const char *name, SubmissionName *result) {
    const NamePart user = digits_at(name);
    if (!user.length || name[user.length] != '-') return false;
    const NamePart folder = digits_at(name + user.length + 1);
    const char *student = after(folder.start + folder.length, " - ");
    if (!folder.length || !student || !strstr(student, "- ")) return false;
    *result = (SubmissionName){LAYOUT_BRIGHTSPACE, part_from(student), .id = user};
    for (const char *dash = strstr(student, "- "); dash; dash = strstr(dash + 1, "- ")) {
        const char *rest = dash + strlen("- ");
        const int64_t clock = take_brightspace_time(&rest);
        if (!clock || (*rest && *rest != '.' && !take_word(&rest, " - "))) continue;
        result->student = part_between(student, dash - (dash > student && dash[-1] == ' '));
        result->file = part_from(rest);
        result->sequence = (uint64_t)clock;
        break;
    }
    return true;
}

bool submission_name_read(const char *name, Layout layout, SubmissionName *result) {
    if (layout == LAYOUT_BLACKBOARD) return read_blackboard(name, result);
    if (layout == LAYOUT_BRIGHTSPACE) return read_brightspace(name, result);
    *result = submission_name_parse(name);
    return result->layout == layout;
}

static bool ends_in_uuid(NamePart stem) {
    static const char pattern[] = "-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    if (stem.length <= UUID_LENGTH + 1) return false;
    const char *tail = stem.start + stem.length - (UUID_LENGTH + 1);
    for (size_t i = 0; pattern[i]; i++)
        if (pattern[i] == '-' ? tail[i] != '-' : !isxdigit((unsigned char)tail[i])) return false;
    return true;
}

/** Removes one mark of a copy from the stem's end; false if it has none. */
static bool strip_copy_mark(FileName *name) {
    if (ends_in_uuid(name->stem)) {
        name->stem.length -= UUID_LENGTH + 1;
        return true;
    }
    const char *start = name->stem.start;
    const char *end = start + name->stem.length;
    const bool bracketed = end > start && end[-1] == ')';
    const NamePart digits = digits_before(start, end - bracketed);
    if (!digits.length || digits.length > LONGEST_COPY_NUMBER || digits.start - start < 2 ||
        digits.start[-1] != (bracketed ? '(' : '-'))
        return false;
    end = digits.start - 1;
    if (end - start > 1 && end[-1] == ' ') end--;
    name->stem = part_between(start, end);
    if (!name->copy) name->copy = number_in(digits);
    return true;
}

FileName file_name_parse(const char *name) {
    const char *dot = strrchr(name, '.');
    if (!dot || dot == name) dot = name + strlen(name);
    FileName result = {part_between(name, dot), part_from(dot), 0};
    while (strip_copy_mark(&result)) continue;
    return result;
}
