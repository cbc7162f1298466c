#include "grade/intake/download.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "grade/intake/file_kind.h"
#include "grade/intake/notebook.h"

enum {
    LARGEST_SOURCE = MIB,
    LARGEST_NOTEBOOK = 16 * MIB,
    LARGEST_METADATA = 256 * MIB,
    DEEPEST_ARCHIVE = 3, // Below the download itself.
    LONGEST_PATH = 1024,
    DEEPEST_PATH = 40,
    CHUNK_BYTES = 64 * KIB,
};

/** What an archive may unpack to, with all the archives inside it. */
typedef struct Allowance {
    uint64_t most_bytes;
    uint64_t most_entries;
    uint64_t bytes;
    uint64_t entries;
} Allowance;

static const Allowance whole_download = {.most_bytes = 2048ULL * MIB, .most_entries = 500000};
static const Allowance one_upload = {.most_bytes = 256ULL * MIB, .most_entries = 20000};

/** An archive that is being read. */
typedef struct {
    const char *path; ///< In the download; empty for the download itself.
    uint32_t depth;   ///< 0 for the download itself.
    Allowance *allowance;
} Container;

static const char *read_archive(Download *download, const char *file, Container container);

char *download_stored_path(const Download *download, const DownloadEntry *entry) {
    return format_string("%s/%s", download->store, entry->detail);
}

static void add_entry(Download *download, EntryKind kind, const char *path, const char *detail) {
    PUSH(download->entries, (DownloadEntry){kind, keep("%s", path), detail, 0});
}

static void add_listed(Download *download, const char *path, uint64_t size) {
    add_entry(download, ENTRY_OTHER, path, NULL);
    LAST(download->entries).size = size;
}

/** A path in the download, to free(). Windows writes zips with backslashes. */
static char *path_inside(const char *folder, const char *name) {
    Text path = {0};
    text_append(&path, folder);
    for (const char *rest = name; *rest;) {
        const size_t length = strcspn(rest, "/\\");
        if (length > 1 || (length == 1 && *rest != '.'))
            text_printf(&path, "%s%.*s", path.length ? "/" : "", (int)length, rest);
        rest += length + (rest[length] != '\0');
    }
    return text_take(&path);
}

/** 0 for a file that is only listed. */
static size_t size_limit(EntryKind kind) {
    switch (kind) {
    case ENTRY_SOURCE: return LARGEST_SOURCE;
    case ENTRY_NOTEBOOK: return LARGEST_NOTEBOOK;
    case ENTRY_METADATA: return LARGEST_METADATA;
    default: return 0;
    }
}

static void add_oversized(Download *download, const char *path) {
    if (strcasestr(path_name(path), ".cu"))
        add_entry(download, ENTRY_REFUSED, path, "it is over 1 MiB, the limit for a source file");
    else
        add_entry(download, ENTRY_OTHER, path, "it is too large to read");
}

static void add_stored(Download *download, EntryKind kind, const char *path, const Text *bytes) {
    const char *disguise = kind == ENTRY_SOURCE ? why_not_source(bytes) : NULL;
    if (disguise) {
        add_entry(download, ENTRY_OTHER, path, disguise);
        return;
    }
    add_entry(download, kind, path, keep("%s", digest_bytes(bytes->data, bytes->length).hex));
    char *stored = download_stored_path(download, &LAST(download->entries));
    if (!is_file(stored)) write_or_stop(stored, bytes->data, bytes->length);
    free(stored);
}

static void add_notebook(Download *download, const char *path, const Text *bytes) {
    NotebookFiles files = {0};
    const bool is_notebook = notebook_read(bytes, &files);
    if (files.count)
        add_entry(download, ENTRY_ARCHIVE, path, NULL);
    else
        add_entry(download, ENTRY_OTHER, path,
                  is_notebook ? "none of its cells starts with %%writefile"
                              : "it is a damaged notebook");
    for (NotebookFile *file = files.items; file < files.items + files.count; file++) {
        char *inner = path_inside(path, file->name);
        if (file->unread || kind_of_file(inner) != ENTRY_SOURCE ||
            file->contents.length > LARGEST_SOURCE)
            add_entry(download, ENTRY_OTHER, inner, file->unread);
        else
            add_stored(download, ENTRY_SOURCE, inner, &file->contents);
        text_free(&file->contents);
        free(inner);
    }
    free(files.items);
}

static void add_contents(Download *download, EntryKind kind, const char *path, const Text *bytes) {
    if (kind == ENTRY_NOTEBOOK)
        add_notebook(download, path, bytes);
    else
        add_stored(download, kind, path, bytes);
}

/** Adds an archive inside the download. One that is refused contributes nothing but the reason. */
static void add_archive(Download *download, const char *file, const char *path, Container outer) {
    const uint32_t count = download->entries.count;
    Allowance fresh = one_upload;
    const Container inner = {path, outer.depth + 1, outer.depth ? outer.allowance : &fresh};
    add_entry(download, ENTRY_ARCHIVE, path, NULL);
    const char *refusal = inner.depth > DEEPEST_ARCHIVE
                              ? keep("archives are nested more than %d deep", DEEPEST_ARCHIVE)
                              : read_archive(download, file, inner);
    if (!refusal) return;
    download->entries.count = count;
    add_entry(download, ENTRY_REFUSED, path, refusal);
}

static uint32_t depth_of(const char *path) {
    uint32_t depth = 0;
    for (; *path; path++) depth += *path == '/' || *path == '\\';
    return depth;
}

/** Folders deep inside a student's own tell nothing, and a clone has many. */
static void add_folder(Download *download, const char *path) {
    if (*path && depth_of(path) < 2 && !is_litter(path))
        add_entry(download, ENTRY_FOLDER, path, NULL);
}

static bool is_of_interest(const Download *download, const char *path) {
    return !is_litter(path) && !is_workbook_file(download->workbook, path);
}

static const char *spend_bytes(Allowance *allowance, uint64_t bytes) {
    if (bytes <= allowance->most_bytes - allowance->bytes) {
        allowance->bytes += bytes;
        return NULL;
    }
    return keep("it unpacks to more than the limit of %u MiB",
                (unsigned)(allowance->most_bytes / MIB));
}

static const char *damage_in(struct archive *archive) {
    const char *cause = archive_error_string(archive);
    return keep("it is damaged, encrypted or no archive (%s)", cause ? cause : "it ends early");
}

/** Copies a member into `spool`, or else into `bytes` until that is past `limit`. A header can
 * understate the size, so whatever comes beyond `declared` is counted too. */
static const char *read_member(struct archive *archive, Allowance *allowance, uint64_t declared,
                               FILE *spool, Text *bytes, size_t limit) {
    static char chunk[CHUNK_BYTES];
    for (;;) {
        const la_ssize_t got = archive_read_data(archive, chunk, sizeof chunk);
        if (got <= 0) return got < 0 ? damage_in(archive) : NULL;
        const size_t length = (size_t)got;
        const char *refusal = spend_bytes(allowance, length - MIN(length, declared));
        if (refusal) return refusal;
        declared -= MIN(length, declared);
        if (spool && fwrite(chunk, 1, length, spool) != length)
            stop("cannot write to the temporary folder: %s", strerror(errno));
        if (!spool && bytes->length <= limit) text_append_bytes(bytes, chunk, length);
    }
}

static const char *take_inner_archive(Download *download, struct archive *archive, const char *path,
                                      uint64_t size, Container container) {
    const char *file = keep("%s/archive-%u", download->store, container.depth);
    FILE *spool = fopen(file, "wb");
    if (!spool) stop("cannot write %s: %s", file, strerror(errno));
    const char *refusal = read_member(archive, container.allowance, size, spool, NULL, 0);
    if (fclose(spool) != 0) stop("cannot write %s: %s", file, strerror(errno));
    if (!refusal) add_archive(download, file, path, container);
    unlink(file);
    return refusal;
}

static const char *take_member(Download *download, struct archive *archive, const char *path,
                               uint64_t size, Container container) {
    const EntryKind kind = kind_of_file(path);
    if (kind == ENTRY_ARCHIVE) return take_inner_archive(download, archive, path, size, container);
    if (!size_limit(kind)) {
        add_listed(download, path, size);
        return NULL;
    }
    Text bytes = {0};
    const size_t limit = size_limit(kind);
    const char *refusal =
        size > limit ? NULL : read_member(archive, container.allowance, size, NULL, &bytes, limit);
    if (size > limit || bytes.length > limit)
        add_oversized(download, path);
    else
        add_contents(download, kind, path, &bytes);
    text_free(&bytes);
    return refusal;
}

static bool leaves_its_folder(const char *name) {
    if (*name == '/' || *name == '\\') return true;
    for (const char *rest = name; *rest;) {
        const size_t length = strcspn(rest, "/\\");
        if (length == 2 && starts_with(rest, "..")) return true;
        rest += length + (rest[length] != '\0');
    }
    return false;
}

static const char *visit_member(Download *download, struct archive *archive,
                                struct archive_entry *member, Container container) {
    const char *name = archive_entry_pathname(member);
    if (!name) name = archive_entry_pathname_utf8(member);
    if (!name) return "it has a name that cannot be read";
    if (strlen(name) > LONGEST_PATH || depth_of(name) > DEEPEST_PATH)
        return keep("it has a path of over %d bytes or %d folders", LONGEST_PATH, DEEPEST_PATH);
    if (leaves_its_folder(name)) return keep("its path '%s' leads out of the archive", name);
    if (++container.allowance->entries > container.allowance->most_entries)
        return keep("it has more than the limit of %u entries",
                    (unsigned)container.allowance->most_entries);
    const uint64_t size = (uint64_t)MAX(archive_entry_size(member), 0);
    const char *refusal = spend_bytes(container.allowance, size);
    if (refusal) return refusal;

    char *path = path_inside(container.path, name);
    const bool is_plain =
        archive_entry_filetype(member) == AE_IFREG && !archive_entry_hardlink(member);
    if (archive_entry_filetype(member) == AE_IFDIR)
        add_folder(download, path);
    else if (!is_plain && !is_litter(path))
        refusal = keep("its entry '%s' is a link or a special file", name);
    else if (is_of_interest(download, path))
        refusal = take_member(download, archive, path, size, container);
    free(path);
    return refusal;
}

/** Returns why the archive is refused, or NULL. */
static const char *read_archive(Download *download, const char *file, Container container) {
    struct archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    // Only through its directory: read as a stream, a zip that was cut short can look whole, and
    // its links look like files.
    archive_read_support_format_zip_seekable(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    const char *refusal = NULL;
    if (archive_read_open_filename(archive, file, CHUNK_BYTES) != ARCHIVE_OK)
        refusal = damage_in(archive);
    while (!refusal) {
        struct archive_entry *member = NULL;
        const int status = archive_read_next_header(archive, &member);
        if (status == ARCHIVE_EOF) break;
        refusal = status == ARCHIVE_OK || status == ARCHIVE_WARN
                      ? visit_member(download, archive, member, container)
                      : damage_in(archive);
    }
    archive_read_free(archive);
    return refusal;
}

static void take_file(Download *download, const char *file, const char *path, uint64_t size) {
    const EntryKind kind = kind_of_file(path);
    Text bytes = {0};
    if (kind == ENTRY_ARCHIVE)
        add_archive(download, file, path, (Container){0});
    else if (!size_limit(kind))
        add_listed(download, path, size);
    else if (file_read(file, size_limit(kind), &bytes))
        add_contents(download, kind, path, &bytes);
    else if (errno == EFBIG)
        add_oversized(download, path);
    else
        add_entry(download, ENTRY_REFUSED, path, keep("it cannot be read (%s)", strerror(errno)));
    text_free(&bytes);
}

static void read_folder(Download *download, const char *folder, const char *folder_path);

static void visit_file(Download *download, const char *file, const char *path) {
    struct stat status;
    if (is_litter(path) || (download->skipped && equals(file, download->skipped))) return;
    if (lstat(file, &status) != 0) {
        add_entry(download, ENTRY_REFUSED, path, keep("it cannot be read (%s)", strerror(errno)));
    } else if (S_ISDIR(status.st_mode)) {
        add_folder(download, path);
        read_folder(download, file, path);
    } else if (!S_ISREG(status.st_mode)) {
        add_entry(download, kind_of_file(path) == ENTRY_OTHER ? ENTRY_LINK : ENTRY_REFUSED, path,
                  "it is a link or a special file, and those are never followed");
    } else if (is_of_interest(download, path)) {
        take_file(download, file, path, (uint64_t)status.st_size);
    }
}

static void read_folder(Download *download, const char *folder, const char *folder_path) {
    Strings names = {0};
    if (!folder_names(folder, &names)) {
        if (!*folder_path) stop("cannot read %s: %s", folder, strerror(errno));
        add_entry(download, ENTRY_REFUSED, folder_path,
                  keep("it cannot be read (%s)", strerror(errno)));
    }
    for (uint32_t i = 0; i < names.count; i++) {
        char *file = format_string("%s/%s", folder, names.items[i]);
        char *path = path_inside(folder_path, names.items[i]);
        visit_file(download, file, path);
        free(path);
        free(file);
    }
    names_free(&names);
}

static int compare_entries(const void *first, const void *second) {
    const char *a = ((const DownloadEntry *)first)->path;
    const char *b = ((const DownloadEntry *)second)->path;
    while (*a && *a == *b) a++, b++;
    // With the slash before every other character, a folder's contents stay together.
    const int a_rank = *a == '/' ? 1 : 2 * (unsigned char)*a;
    const int b_rank = *b == '/' ? 1 : 2 * (unsigned char)*b;
    return a_rank - b_rank;
}

void download_read(Download *download, const char *path) {
    make_folder_or_stop(download->store);
    download->is_archive = !is_folder(path);
    if (download->is_archive) {
        Allowance allowance = whole_download;
        const char *refusal =
            read_archive(download, resolved(path), (Container){"", 0, &allowance});
        if (refusal) stop("refused %s: %s", path, refusal);
    } else {
        read_folder(download, resolved(path), "");
    }
    if (download->entries.count)
        qsort(download->entries.items, download->entries.count, sizeof(DownloadEntry),
              compare_entries);
}
