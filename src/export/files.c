#include "export/files.h"

#include "base/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

struct file_destination {
    struct destination destination;
    const char *path;
    const char *draft; /* that is written in its place, until it is whole */
    int fd;
    struct str heading;
};

static struct file_destination *file_of(struct destination *destination) {
    return (struct file_destination *)destination;
}

static int write_text(const struct file_destination *file, struct str text, struct error *err) {
    return file_write_fd(file->fd, text) < 0 ? fail_errno(err, "write", file->path) : 0;
}

static int write_batch(struct destination *destination, struct str batch, const struct position *after,
                       struct error *err) {
    if (write_text(file_of(destination), batch, err) < 0)
        return -1;
    if (!destination->cursor)
        return 0;
    destination->cursor->position = *after;
    return cursor_save(destination->cursor, err);
}

static void close_file(struct destination *destination) {
    const struct file_destination *file = file_of(destination);
    if (file->draft)
        unlink(file->draft);
    close(file->fd);
}

static struct file_destination *new_file(struct arena *arena, bool csv, const char *path,
                                         struct cursor *cursor) {
    struct buf heading = {0};
    if (csv)
        record_write_csv_heading(&heading);
    struct file_destination *file = ARENA_NEW(arena, struct file_destination, 1);
    *file = (struct file_destination){
        {csv ? record_write_csv : record_write_json, (size_t)4 * MIB, write_batch, .cursor = cursor},
        path,
        .fd = STDOUT_FILENO,
        .heading = buf_finish_str(&heading, arena)};
    return file;
}

static int open_file(struct file_destination *file, const char *path, int flags, struct error *err) {
    file->fd = open(path, flags | O_CLOEXEC, 0600);
    if (file->fd < 0)
        return fail_errno(err, "write", file->path);
    file->destination.close = close_file;
    return 0;
}

static struct destination *opened(struct file_destination *file, int status) {
    if (status < 0 && file->destination.close)
        close_file(&file->destination);
    return status < 0 ? NULL : &file->destination;
}

struct destination *destination_stdout(struct arena *arena, bool csv, struct cursor *cursor,
                                       struct error *err) {
    struct file_destination *file = new_file(arena, csv, "the output", cursor);
    return opened(file, write_text(file, file->heading, err));
}

/* ---- Replacing ---- */

static int publish_draft(struct destination *destination, struct error *err) {
    struct file_destination *file = file_of(destination);
    struct stat old;
    if ((stat(file->path, &old) == 0 && fchmod(file->fd, old.st_mode & 07777) < 0) || fsync(file->fd) < 0 ||
        rename(file->draft, file->path) < 0)
        return fail_errno(err, "write", file->path);
    file->draft = NULL;
    return 0;
}

static int check_regular(const char *path, struct error *err) {
    struct stat status;
    return stat(path, &status) < 0 || S_ISREG(status.st_mode) ? 0
                                                              : fail(err, "%s is not a regular file", path);
}

struct destination *destination_replacing(struct arena *arena, bool csv, const char *path,
                                          struct error *err) {
    if (check_regular(path, err) < 0)
        return NULL;
    struct file_destination *file = new_file(arena, csv, path, NULL);
    file->draft = arena_printf(arena, "%s.farebox-draft", path);
    file->destination.finish = publish_draft;
    unlink(file->draft); /* that a killed export left */
    int status = open_file(file, file->draft, O_WRONLY | O_CREAT | O_EXCL, err);
    return opened(file, status < 0 ? -1 : write_text(file, file->heading, err));
}

/* ---- Appending ---- */

/* The cursor is JSON, whose numbers are exact to this many bits. */
static int64_t exact_in_json(uint64_t number) {
    return (int64_t)(number & ((UINT64_C(1) << 53) - 1));
}

static int read_part(struct arena *arena, const struct file_destination *file, int64_t from, size_t length,
                     struct str *part, struct error *err) {
    char *bytes = ARENA_NEW(arena, char, length + 1);
    ssize_t count = pread(file->fd, bytes, length, from);
    *part = (struct str){bytes, count > 0 ? (size_t)count : 0};
    return count < 0 ? fail_errno(err, "read", file->path) : 0;
}

/* The cursor is told first what is about to be written, so that a kill at any point can be made good. */
static int append_batch(struct destination *destination, struct str batch, const struct position *after,
                        struct error *err) {
    const struct file_destination *file = file_of(destination);
    struct cursor *cursor = destination->cursor;
    struct stat status;
    if (fstat(file->fd, &status) < 0)
        return fail_errno(err, "read", file->path);
    cursor->pending =
        (struct pending_append){status.st_size, (int64_t)batch.len, exact_in_json(status.st_ino),
                                exact_in_json(str_mix(0, batch)), *after};
    if (cursor_save(cursor, err) < 0)
        return -1;
    if (file_write_fd(file->fd, batch) < 0 || fsync(file->fd) < 0) {
        error_from_errno(err, "write", file->path);
        return ftruncate(file->fd, status.st_size) < 0 ? fail_within(err, "the next export will mend its end")
                                                       : -1;
    }
    cursor->position = *after;
    cursor->pending = (struct pending_append){0};
    return 0;
}

static int finish_appending(struct destination *destination, struct error *err) {
    return cursor_save(destination->cursor, err);
}

/* A batch that is whole counts as delivered. Part of one is taken back, to be written again. */
static int settle_pending(struct arena *arena, const struct file_destination *file, struct error *err) {
    struct cursor *cursor = file->destination.cursor;
    struct pending_append pending = cursor->pending;
    cursor->pending = (struct pending_append){0};
    struct stat status;
    if (fstat(file->fd, &status) < 0)
        return fail_errno(err, "read", file->path);
    if (!pending.length || status.st_size <= pending.from)
        return 0;
    if (status.st_size < pending.from + pending.length) {
        bool is_same_file = exact_in_json(status.st_ino) == pending.inode;
        return is_same_file && ftruncate(file->fd, pending.from) < 0 ? fail_errno(err, "mend", file->path)
                                                                     : 0;
    }
    struct str found;
    if (read_part(arena, file, pending.from, (size_t)pending.length, &found, err) < 0)
        return -1;
    if (exact_in_json(str_mix(0, found)) == pending.hash)
        cursor->position = pending.after;
    return 0;
}

/* A spreadsheet may have saved the names in quotes. */
static bool is_heading(struct str line, struct str heading) {
    while (line.len && heading.len) {
        struct str name = str_cut(&line, ',');
        if (name.len > 1 && str_starts_with(name, "\"") && str_ends_with(name, "\""))
            name = str_slice(name, 1, name.len - 1);
        if (!str_equal(name, str_cut(&heading, ',')))
            return false;
    }
    return !line.len && !heading.len;
}

static bool begins_as_it_should(const struct file_destination *file, struct str start) {
    start = str_trim(start);
    struct str line = str_trim(str_cut(&start, '\n'));
    if (file->heading.len)
        return is_heading(line, str_trim(file->heading));
    /* An object that goes on past its line is a JSON document, which appending would ruin. */
    return !line.len || (str_starts_with(line, "{") && (!start.len || str_ends_with(line, "}")));
}

/* Leaves the file with its heading, if it is CSV, and at the start of a line. */
static int prepare_end(struct arena *arena, const struct file_destination *file, struct error *err) {
    enum { START_BYTES = 4096 };
    struct str start;
    struct str last;
    if (read_part(arena, file, 0, START_BYTES, &start, err) < 0)
        return -1;
    start = str_without_bom(start);
    if (str_equal(start, str_slice(file->heading, 0, start.len)))
        return write_text(file, str_skip(file->heading, start.len), err);
    if (!begins_as_it_should(file, start))
        return fail(err, "%s does not hold %s; name another file", file->path,
                    file->heading.len ? "CSV with these columns" : "JSON lines");
    if (read_part(arena, file, lseek(file->fd, 0, SEEK_END) - 1, 1, &last, err) < 0)
        return -1;
    return str_is(last, "\n") ? 0 : write_text(file, STR("\n"), err);
}

struct destination *destination_appending(struct arena *arena, bool csv, const char *path,
                                          struct cursor *cursor, struct error *err) {
    struct file_destination *file = new_file(arena, csv, path, cursor);
    file->destination.deliver = append_batch;
    file->destination.finish = finish_appending;
    bool failed = check_regular(path, err) < 0 ||
                  open_file(file, path, O_RDWR | O_CREAT | O_APPEND, err) < 0 ||
                  settle_pending(arena, file, err) < 0 || prepare_end(arena, file, err) < 0;
    return opened(file, failed ? -1 : 0);
}
