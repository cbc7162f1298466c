#include "program/lines.h"

#include <ctype.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"
#include "compile/source.h"

enum { BUCKET_COUNT = 1 << 10, SITE_LIMIT = 1 << 16, SOURCE_LIMIT = 1 << 24 };

typedef struct Known {
    struct Known *next;
    CallSite site;
} Known;

struct Lines {
    pthread_mutex_t lock;
    const Workspace *workspace;
    pid_t helper;
    FILE *socket; ///< NULL without addr2line.
    Known *buckets[BUCKET_COUNT];
    uint32_t site_count;
    Arena arena;
};

Lines *lines_open(const char *executable, const Workspace *workspace) {
    Lines *lines = allocate(1, sizeof *lines);
    pthread_mutex_init(&lines->lock, NULL);
    lines->workspace = workspace;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return lines;

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    // conda's toolkit brings its own binutils, under a prefix, on machines that may have no other.
    static const char *const names[] = {"addr2line", "x86_64-conda-linux-gnu-addr2line",
                                        "aarch64-conda-linux-gnu-addr2line"};
    for (size_t i = 0; i < COUNT_OF(names) && !lines->socket; i++) {
        const char *const arguments[] = {names[i], "-a", "-i", "-e", executable, NULL};
        if (!posix_spawnp(&lines->helper, names[i], &actions, NULL, (char **)arguments, environ))
            lines->socket = fdopen(ends[0], "r");
    }
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (!lines->socket) close(ends[0]);
    return lines;
}

void lines_close(Lines *lines) {
    if (!lines) return;
    if (lines->socket) {
        fclose(lines->socket);
        waitpid(lines->helper, NULL, 0);
    }
    pthread_mutex_destroy(&lines->lock);
    arena_free(&lines->arena);
    free(lines);
}

/** Fills in `site` if `answer`, "path:line", is in the user's own code. */
static void take_answer(Lines *lines, char *answer, CallSite *site) {
    char *colon = strrchr(answer, ':');
    const uint32_t number = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    if (!number) return;
    *colon = '\0';
    bool is_library = false;
    char *path = workspace_original_path(lines->workspace, answer, &is_library);
    Text source = {0};
    if (!is_library && !strstr(answer, ".cudafe1.") && source_read(path, SOURCE_LIMIT, &source)) {
        site->line = (HostLine){arena_string(&lines->arena, path, strlen(path)), number};
        char *text = source_line(text_string(&source), number);
        if (text) site->text = arena_string(&lines->arena, text, strlen(text));
        free(text);
    }
    text_free(&source);
    free(path);
}

/** An address gets its echo, then a line for each inlined call. Address 0 marks the end. */
static CallSite ask(Lines *lines, uint32_t address) {
    CallSite site = {.address = address};
    char question[32];
    const size_t length = (size_t)snprintf(question, sizeof question, "%x\n0\n", address);
    if (send(fileno(lines->socket), question, length, MSG_NOSIGNAL) != (ssize_t)length) return site;
    char *answer = NULL;
    size_t capacity = 0;
    for (uint32_t echoes = 0; getline(&answer, &capacity, lines->socket) > 0 && echoes < 2;) {
        if (starts_with(answer, "0x"))
            echoes++;
        else if (!site.line.line)
            take_answer(lines, answer, &site);
    }
    free(answer);
    return site;
}

static CallSite look_up(Lines *lines, uint32_t address) {
    Known **bucket = &lines->buckets[address % BUCKET_COUNT];
    for (const Known *known = *bucket; known; known = known->next)
        if (known->site.address == address) return known->site;
    if (lines->site_count == SITE_LIMIT) return (CallSite){0};
    lines->site_count++;
    const Known known = {*bucket, ask(lines, address)};
    *bucket = arena_copy(&lines->arena, &known, 1, sizeof known);
    return known.site;
}

CallSite lines_find(Lines *lines, const uint32_t frames[FRAME_LIMIT]) {
    CallSite site = {0};
    if (!lines || !lines->socket) return site;
    pthread_mutex_lock(&lines->lock);
    for (uint32_t i = 0; i < FRAME_LIMIT && frames[i] && !site.line.line; i++)
        site = look_up(lines, frames[i]);
    pthread_mutex_unlock(&lines->lock);
    return site;
}

char *allocated_variable(const char *text, uint32_t ordinal) {
    const char *at = text;
    for (; at && *at; at++)
        if ((starts_with(at, "cudaMalloc") || starts_with(at, "cudaHostAlloc") ||
             starts_with(at, "cudaHostRegister(")) &&
            !ordinal--)
            break;
    if (!at || !*at) return NULL;
    // cudaHostRegister takes the pointer itself, and the others take its address.
    at += strcspn(at, starts_with(at, "cudaHostRegister") ? "(" : "&,");
    if (*at == ',' || !*at) return NULL;
    at += strspn(at, "& (");
    size_t length = 0;
    while (isalnum((uint8_t)at[length]) || (at[length] && strchr("_.->[]", at[length]))) length++;
    const bool is_whole =
        length && strchr(" ,)", at[length]) && !memchr(at, '[', length) == !memchr(at, ']', length);
    return is_whole ? copy_substring(at, length) : NULL;
}
