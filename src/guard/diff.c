#include "guard/diff.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/path.h"
#include "base/process.h"

#include <stdlib.h>
#include <string.h>

struct repository {
    struct arena *arena;
    const char *root;
};

/** One side of a file's change. */
struct version {
    const char *path; /* NULL if it does not exist */
    struct str blob;  /* its id; empty if git does not hold it */
    bool on_disk;
    struct str text;
};

struct entry {
    struct version old;
    struct version new;
};

static int run_git(const struct repository *repository, const char *const *arguments, struct str input,
                   struct str *output, struct error *err) {
    const char *argv[16] = {"git", "-C", repository->root};
    for (size_t i = 0; arguments[i]; i++)
        argv[3 + i] = arguments[i];
    struct buf out = {0};
    int status = process_filter(argv, input, &out, err);
    *output = buf_finish_str(&out, repository->arena);
    return status;
}

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/** For an answer of one line. NULL if git fails. */
static const char *ask_git(const struct repository *repository, const char *const *arguments,
                           struct error *err) {
    struct str line;
    if (run_git(repository, arguments, STR(""), &line, err) < 0)
        return NULL;
    line.len -= str_ends_with(line, "\n");
    return arena_copy(repository->arena, line);
}

/** HEAD or, before the first commit, the empty tree. */
static const char *last_tree(const struct repository *repository, struct error *err) {
    const char *head = ask_git(repository, ARGUMENTS("rev-parse", "--verify", "HEAD"), err);
    return head ? head : ask_git(repository, ARGUMENTS("hash-object", "-t", "tree", "--stdin"), err);
}

static struct version version_of(const struct repository *repository, struct str path, struct str mode,
                                 struct str id) {
    if (str_is(mode, "000000"))
        return (struct version){0};
    bool regular = str_starts_with(mode, "100");
    bool stored = strspn(id.ptr, "0") < id.len;
    return (struct version){
        .path = path_join(repository->arena, repository->root, arena_copy(repository->arena, path)),
        .blob = regular && stored ? id : STR(""),
        .on_disk = regular && !stored,
    };
}

/** `which` is --cached or a range. Each entry reads ":MODE MODE ID ID STATUS", then one or two paths. */
static int list_tracked(const struct repository *repository, const char *which, struct buf *entries,
                        struct error *err) {
    struct str rest;
    if (run_git(repository, ARGUMENTS("diff", "--raw", "-z", "--no-abbrev", "--find-renames", which, "--"),
                STR(""), &rest, err) < 0)
        return -1;
    while (rest.len) {
        struct str fields = str_skip(str_cut(&rest, '\0'), 1);
        if (str_starts_with(fields, ":"))
            return fail(err, "%s compares more than two commits; give a range such as main...HEAD", which);
        struct str old_mode = str_cut(&fields, ' ');
        struct str new_mode = str_cut(&fields, ' ');
        struct str old_id = str_cut(&fields, ' ');
        struct str new_id = str_cut(&fields, ' ');
        struct str old_path = str_cut(&rest, '\0');
        struct str new_path = str_starts_with(fields, "R") ? str_cut(&rest, '\0') : old_path;
        if (!str_is(fields, "U"))
            BUF_PUSH(entries, struct entry, version_of(repository, old_path, old_mode, old_id),
                     version_of(repository, new_path, new_mode, new_id));
    }
    return 0;
}

static int list_untracked(const struct repository *repository, struct buf *entries, struct error *err) {
    struct str rest;
    if (run_git(repository, ARGUMENTS("ls-files", "-z", "--others", "--exclude-standard"), STR(""), &rest,
                err) < 0)
        return -1;
    while (rest.len)
        BUF_PUSH(entries, struct entry,
                 .new = version_of(repository, str_cut(&rest, '\0'), STR("100"), STR("0")));
    return 0;
}

/** Each blob comes as "ID blob SIZE", its bytes and a line break. */
static int take_blob(struct version *version, struct str *answers, struct error *err) {
    if (!version->blob.len)
        return 0;
    struct str header = str_cut(answers, '\n');
    if (!str_contains(header, " blob "))
        return fail(err, "git cannot find the text of %s", version->path);
    size_t size = strtoull(str_cut_last(&header, ' ').ptr, NULL, 10);
    version->text = str_slice(*answers, 0, size);
    *answers = str_skip(*answers, size + 1);
    return 0;
}

static int read_blobs(const struct repository *repository, struct entry *entries, size_t count,
                      struct error *err) {
    struct buf ids = {0};
    for (size_t i = 0; i < 2 * count; i++) {
        struct str id = (i % 2 ? entries[i / 2].new : entries[i / 2].old).blob;
        if (id.len)
            buf_printf(&ids, "%.*s\n", STR_ARG(id));
    }
    struct str answers;
    int status = run_git(repository, ARGUMENTS("cat-file", "--batch"), buf_str(&ids), &answers, err);
    buf_free(&ids);
    for (size_t i = 0; i < 2 * count && status == 0; i++)
        status = take_blob(i % 2 ? &entries[i / 2].new : &entries[i / 2].old, &answers, err);
    return status;
}

/** As git tells it. */
static bool is_binary(struct str bytes) {
    enum { SNIFFED_BYTES = 8000 };
    struct str start = str_slice(bytes, 0, SNIFFED_BYTES);
    return str_find(start, STR("\0")) < start.len;
}

static int read_from_disk(struct arena *arena, struct version *version, struct error *err) {
    struct stat file;
    if (!version->on_disk || lstat(version->path, &file) < 0 || !S_ISREG(file.st_mode))
        return 0;
    struct str bytes = {0};
    if (file_map(version->path, &bytes, err) < 0)
        return -1;
    /* A NUL stands for a binary file, which may be too large to copy. */
    version->text = is_binary(bytes) ? STR("\0") : (struct str){arena_copy(arena, bytes), bytes.len};
    file_unmap(bytes);
    return 0;
}

static void add_changes(struct arena *arena, const struct entry *entry, struct buf *changes) {
    struct str before = is_binary(entry->old.text) ? STR("") : lines_normalised(arena, entry->old.text);
    struct str after = is_binary(entry->new.text) ? STR("") : lines_normalised(arena, entry->new.text);
    if (entry->old.path && entry->new.path &&same_text(entry->old.path, entry->new.path)) {
        if (!before.len || !str_equal(before, after))
            BUF_PUSH(changes, struct change, CHANGE_EDIT, entry->new.path, before, .after = after);
        return;
    }
    if (entry->old.path)
        BUF_PUSH(changes, struct change, CHANGE_DELETE, entry->old.path, .before = before);
    if (entry->new.path)
        BUF_PUSH(changes, struct change, CHANGE_CREATE, entry->new.path, before, .after = after);
}

static int list_entries(const struct repository *repository, bool staged, const char *range,
                        struct buf *entries, struct error *err) {
    if (staged)
        return list_tracked(repository, "--cached", entries, err);
    if (range && (range[0] == '-' || !range[0]))
        return fail(err, "'%s' is not a range of commits, such as main...HEAD", range);
    if (range)
        return list_tracked(repository, range, entries, err);
    const char *base = last_tree(repository, err);
    if (!base || list_tracked(repository, base, entries, err) < 0)
        return -1;
    return list_untracked(repository, entries, err);
}

int diff_read(struct arena *arena, const char *folder, bool staged, const char *range, struct diff *diff,
              struct error *err) {
    struct repository repository = {arena, or_else(folder, ".")};
    repository.root = ask_git(&repository, ARGUMENTS("rev-parse", "--show-toplevel"), err);
    if (!repository.root)
        return -1;
    struct buf listed = {0};
    struct buf changes = {0};
    int status = list_entries(&repository, staged, range, &listed, err);
    struct entry *entries = BUF_ITEMS(&listed, struct entry);
    size_t count = BUF_COUNT(&listed, struct entry);
    if (status == 0)
        status = read_blobs(&repository, entries, count, err);
    for (size_t i = 0; i < count && status == 0; i++) {
        status = read_from_disk(arena, &entries[i].new, err);
        add_changes(arena, &entries[i], &changes);
    }
    buf_free(&listed);
    *diff = (struct diff){.count = BUF_COUNT(&changes, struct change)};
    diff->changes = (const void *)buf_finish(&changes, arena);
    return status;
}
