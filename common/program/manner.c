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

/** Whether the line has a name that the rest of the statement declares or, in a cast, uses. */
static bool declares_name_in(const char *type, const char *line) {
    uint32_t depth = 0;
    const char *name = NULL;
    for (const char *at = type + 1; *at && !strchr(";{", *at); at++) {
        depth += (uint32_t)(*at == '<') - (uint32_t)(*at == '>' && depth);
        if (is_in_name(*at) && !is_in_name(at[-1])) name = depth ? NULL : at;
        if (!name || is_in_name(*at)) continue;
        // A name is declared if what follows could end a declarator.
        if (strchr(",;=()[{", at[strspn(at, " \n")]) && has_name(line, name, (size_t)(at - name)))
            return true;
        name = NULL;
    }
    const char *end = type + strcspn(type, ";{");
    return name && has_name(line, name, (size_t)(end - name));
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

static HostManner manner_in(const char *source, const char *line) {
    if (mentions_any(line, "atomic_ atomic< __sync_ .load( .store( >load( >store( .exchange( "
                           ">exchange( compare_exchange_ .fetch_ >fetch_ memory_order") ||
        is_declared_with(source, "atomic<", line) ||
        is_declared_with(source, "atomic_ref<", line)) {
        const bool is_relaxed = mentions_any(line, "RELAXED relaxed") &&
                                !mentions_any(line, "ACQ RELEASE SEQ_CST acq release seq_cst") &&
                                !mentions_any(source, "thread_fence __sync_synchronize _mm_mfence");
        return is_relaxed ? MANNER_RELAXED : MANNER_ORDERED;
    }
    if (strstr(line, "volatile") || is_declared_with(source, "volatile", line))
        return MANNER_VOLATILE;
    return may_hide_manner(source) ? MANNER_UNKNOWN : MANNER_PLAIN;
}

/** Good enough for this purpose: a string that holds the mark of a comment loses its end. */
static void blank_comments(char *text) {
    for (char *at = strchr(text, '/'); at; at = strchr(at + 1, '/')) {
        if (at[1] != '/' && at[1] != '*') continue;
        const char *end = strstr(at + 2, at[1] == '/' ? "\n" : "*/");
        memset(at, ' ', end ? (size_t)(end - at) + (*end == '*' ? 2 : 0) : strlen(at));
    }
}

HostManner manner_of(const CallSite *site) {
    Text source = {0};
    HostManner manner = MANNER_UNKNOWN;
    if (site->text && source_read(site->line.file, LARGEST_SOURCE, &source) && source.length) {
        char *line = copy_string(site->text);
        blank_comments(line);
        blank_comments(source.data);
        manner = manner_in(source.data, line);
        free(line);
    }
    text_free(&source);
    return manner;
}
