/** @file
 * A line is atomic if it names an atomic operation, or a variable that some declaration in its file
 * makes atomic; likewise for `volatile`. It is plain only if nothing could be hiding either: no
 * macro, alias or `auto` in a file that has those words, and no header of the user's own.
 */
#include "program/manner.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "compile/source.h"

enum { LARGEST_SOURCE = 1 << 24 };

static bool is_in_name(char letter) {
    return isalnum((uint8_t)letter) || letter == '_';
}

/** `words` are separated by spaces. */
static bool mentions_any(const char *text, const char *words) {
    for (size_t length = 0; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (memmem(text, strlen(text), words, length)) return true;
    }
    return false;
}

static bool has_name(const char *text, const char *name, size_t length) {
    for (const char *at = text; *at; at++)
        if ((at == text || !is_in_name(at[-1])) && strncmp(at, name, length) == 0 &&
            !is_in_name(at[length]))
            return true;
    return false;
}

/** The comma, or the end of the declaration, that follows a declared name. */
static const char *past_declarator(const char *at) {
    for (uint32_t depth = 0; *at && (depth || !strchr(",;)", *at)); at++)
        depth += (uint32_t)(strchr("([{", *at) != NULL) - (uint32_t)(depth && strchr(")]}", *at));
    return at;
}

/** Whether the line has a name that the declaration at `type` declares. A cast declares none. */
static bool declares_name_in(const char *type, const char *line) {
    uint32_t depth = 0;
    bool is_first = true;
    for (const char *at = type; *at && !strchr(";{()", *at);) {
        size_t length = 0;
        while (is_in_name(at[length])) length++;
        const char *next = at + length + strspn(at + length, " \n");
        depth += (uint32_t)(*at == '<') - (uint32_t)(*at == '>' && depth);
        if (!length || depth) {
            at += length ? length : 1;
        } else if (!strchr(",;=()[{", *next)) {
            if (!is_first) return false; // Another parameter, with a type of its own.
            at = next;
        } else if (has_name(line, at, length)) {
            return true;
        } else {
            at = past_declarator(next);
            is_first = false;
        }
    }
    return false;
}

/** The host's own variable often has the same name, and another type. */
static bool is_kernel_parameter(const char *source, const char *at) {
    const char *start = at;
    while (start > source && !strchr(";{}", start[-1])) start--;
    return memmem(start, (size_t)(at - start), "__global__", strlen("__global__")) != NULL;
}

static bool is_declared_with(const char *source, const char *word, const char *line) {
    for (const char *at = strstr(source, word); at; at = strstr(at + 1, word))
        if (!is_kernel_parameter(source, at) && declares_name_in(at, line)) return true;
    return false;
}

static bool may_hide_manner(const char *source) {
    if (strstr(source, "#include \"")) return true;
    const bool has_words = mentions_any(source, "volatile atomic< atomic_ __sync_ _Atomic");
    if (has_words && mentions_any(source, "typedef using auto decltype template")) return true;
    for (const char *at = strstr(source, "#define"); at; at = strstr(at + 1, "#define")) {
        size_t length = strcspn(at, "\n");
        while (at[length] && at[length - 1] == '\\') length += 1 + strcspn(at + length + 1, "\n");
        char *macro = copy_substring(at, length);
        const bool hides = mentions_any(macro, "volatile atomic __sync_ load store");
        free(macro);
        if (hides) return true;
    }
    return false;
}

/** A variable may well be called `atomic_sum`. */
static bool calls_atomic(const char *line) {
    for (const char *at = strstr(line, "atomic_"); at; at = strstr(at + 1, "atomic_")) {
        const char *end = at;
        while (is_in_name(*end)) end++;
        if (*end == '<' || end[strspn(end, " ")] == '(') return true;
    }
    return false;
}

static HostManner manner_in(const char *source, const char *line) {
    if (calls_atomic(line) ||
        mentions_any(line, "atomic< __sync_ .load( .store( >load( >store( .exchange( "
                           ">exchange( compare_exchange_ .fetch_ >fetch_ memory_order") ||
        is_declared_with(source, "atomic<", line) ||
        is_declared_with(source, "atomic_ref<", line) ||
        is_declared_with(source, "std::atomic_", line)) {
        const bool is_relaxed = mentions_any(line, "RELAXED relaxed") &&
                                !mentions_any(line, "ACQ RELEASE SEQ_CST acq release seq_cst") &&
                                !mentions_any(source, "thread_fence __sync_synchronize _mm_mfence");
        return is_relaxed ? MANNER_RELAXED : MANNER_ORDERED;
    }
    if (strstr(line, "volatile") || is_declared_with(source, "volatile", line))
        return MANNER_VOLATILE;
    return may_hide_manner(source) ? MANNER_UNKNOWN : MANNER_PLAIN;
}

/** `old = *word;`, and then at once a compare-and-swap that expects `old`. As on the device, a
 * stale value only makes that fail. */
static bool is_guess_for_swap(const char *source, const char *line) {
    const char *equals_sign = strchr(line, '='), *place = strstr(source, line);
    if (!equals_sign || !place || strchr(equals_sign + 1, '=') || strchr(line, '(')) return false;
    const char *end = equals_sign;
    while (end > line && end[-1] == ' ') end--;
    const char *name = end;
    while (name > line && is_in_name(name[-1])) name--;
    const char *rest = place + strlen(line);
    char *next = copy_substring(rest, strcspn(rest, ";"));
    const bool is_guess = name < end && mentions_any(next, "compare_and_swap compare_exchange") &&
                          has_name(next, name, (size_t)(end - name));
    free(next);
    return is_guess;
}

/** Good enough for this purpose: a string that holds the mark of a comment loses its end. */
static void blank_comments(char *text) {
    for (char *at = strchr(text, '/'); at; at = strchr(at + 1, '/')) {
        if (at[1] != '/' && at[1] != '*') continue;
        const char *end = strstr(at + 2, at[1] == '/' ? "\n" : "*/");
        memset(at, ' ', end ? (size_t)(end - at) + (*end == '*' ? 2 : 0) : strlen(at));
    }
}

static const char *from_line(const char *text, uint32_t number) {
    while (number-- > 1 && strchr(text, '\n')) text = strchr(text, '\n') + 1;
    return text;
}

HostManner manner_of(const CallSite *site) {
    Text source = {0};
    HostManner manner = MANNER_UNKNOWN;
    if (site->text && source_read(site->line.file, LARGEST_SOURCE, &source) && source.length) {
        char *line = copy_string(site->text);
        const ptrdiff_t start = from_line(source.data, site->line.line) - source.data;
        blank_comments(line);
        blank_comments(source.data);
        manner = manner_in(source.data, line);
        if (manner <= MANNER_PLAIN && is_guess_for_swap(source.data + start, line))
            manner = MANNER_RELAXED;
        free(line);
    }
    text_free(&source);
    return manner;
}
