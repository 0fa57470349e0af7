#include "base/file.h"

#include "base/clock.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_MARK ".farebox-"

enum { READ_SIZE = 64 * 1024, LOCK_POLL_US = 200 };

bool file_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

static int too_large(const char *name, size_t limit, struct error *err) {
    errno = EFBIG;
    return fail(err, "%s is larger than the limit of %zu MiB", name, limit / MIB);
}

int file_read_fd(int fd, const char *name, size_t limit, struct buf *out, struct error *err) {
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && (uintmax_t)status.st_size > limit)
        return too_large(name, limit, err);
    for (size_t total = 0; total <= limit;) {
        ssize_t got = read(fd, buf_reserve(out, READ_SIZE), READ_SIZE);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return fail_errno(err, "read", name);
        buf_advance(out, (size_t)got);
        if (got == 0)
            return 0;
        total += (size_t)got;
    }
    return too_large(name, limit, err);
}

static void close_keeping_errno(int fd) {
    int cause = errno;
    close(fd);
    errno = cause;
}

int file_read(const char *path, size_t limit, struct buf *out, struct error *err) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_errno(err, "read", path);
    int status = file_read_fd(fd, path, limit, out, err);
    close_keeping_errno(fd);
    return status;
}

int file_read_text(const char *path, struct buf *out, struct error *err) {
    size_t start = out->len;
    if (file_read(path, SETTINGS_LIMIT, out, err) < 0) {
        struct stat link;
        if (errno != ENOENT || lstat(path, &link) < 0 || !S_ISLNK(link.st_mode))
            return -1;
        errno = EINVAL;
        return fail(err, "%s is a link to a file that does not exist", path);
    }
    if (!str_is_utf16(str_skip(buf_str(out), start)))
        return 0;
    errno = EILSEQ;
    return fail(err, "%s: " NOT_UTF8, path);
}

static int open_regular(const char *path, size_t *size, struct error *err) {
    /* Without O_NONBLOCK, a named pipe at this path would hang the open. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return fail_errno(err, "read", path);
    struct stat file;
    if (fstat(fd, &file) < 0 || !S_ISREG(file.st_mode)) {
        close(fd);
        errno = EINVAL;
        return fail(err, "%s is not a regular file", path);
    }
    *size = (size_t)file.st_size;
    return fd;
}

int file_read_start(struct arena *arena, const char *path, size_t most, struct str *bytes,
                    struct error *err) {
    size_t size = 0;
    int fd = open_regular(path, &size, err);
    if (fd < 0)
        return -1;
    size = size < most ? size : most;
    char *start = ARENA_NEW(arena, char, size + 1);
    ssize_t got = read(fd, start, size);
    int status = got < 0 ? fail_errno(err, "read", path) : 0;
    *bytes = (struct str){start, got < 0 ? 0 : (size_t)got};
    close_keeping_errno(fd);
    return status;
}

int file_map(const char *path, struct str *bytes, struct error *err) {
    *bytes = (struct str){0};
    size_t size = 0;
    int fd = open_regular(path, &size, err);
    if (fd < 0)
        return -1;
    int status = 0;
    if (size > 0) {
        void *mapped = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
        if (mapped == MAP_FAILED)
            status = fail_errno(err, "map", path);
        else
            *bytes = (struct str){mapped, size};
    }
    close_keeping_errno(fd);
    return status;
}

void file_unmap(struct str bytes) {
    if (bytes.len)
        munmap((void *)bytes.ptr, bytes.len);
}

int file_write_fd(int fd, struct str bytes) {
    while (bytes.len) {
        ssize_t written = write(fd, bytes.ptr, bytes.len);
        if (written < 0 && errno != EINTR)
            return -1;
        if (written > 0)
            bytes = str_skip(bytes, (size_t)written);
    }
    return 0;
}

int file_replace(const char *path, struct str bytes, mode_t mode, struct error *err) {
    char *resolved = realpath(path, NULL);
    const char *target = resolved ? resolved : path;
    struct stat old;
    if (stat(target, &old) == 0)
        mode = old.st_mode & 07777;

    struct buf temporary = {0};
    buf_printf(&temporary, "%s" TEMPORARY_MARK "XXXXXX", target);
    int status = 0;
    int fd = mkstemp(temporary.ptr);
    if (fd < 0) {
        status = fail_errno(err, "write", path);
        goto out;
    }
    file_lock(fd, 0); /* which tells it from a leftover */
    if (fchmod(fd, mode) < 0 || file_write_fd(fd, bytes) < 0 || fsync(fd) < 0 ||
        rename(temporary.ptr, target) < 0) {
        status = fail_errno(err, "write", path);
        unlink(temporary.ptr);
    }
    close(fd);
out:
    buf_free(&temporary);
    free(resolved);
    return status;
}

static bool remove_leftover(void *start, const char *path, const struct stat *status) {
    (void)status;
    int fd = str_starts_with(str_from(path), start) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0) {
        if (file_lock(fd, 0) == 0)
            unlink(path);
        close(fd);
    }
    return true;
}

void file_remove_leftovers(struct arena *arena, const char *path) {
    file_walk(file_folder(arena, path), 0, remove_leftover, arena_printf(arena, "%s" TEMPORARY_MARK, path));
}

int file_make_folder(const char *path, struct error *err) {
    struct buf folder = {0};
    buf_printf(&folder, "%s/", path);
    int status = 0;
    for (char *slash = strchr(folder.ptr + 1, '/'); slash && status == 0; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(folder.ptr, 0700) < 0 && errno != EEXIST)
            status = fail_errno(err, "create", folder.ptr);
        *slash = '/';
    }
    buf_free(&folder);
    return status;
}

int file_open_private(const char *path, struct error *err) {
    const int flags = O_RDWR | O_CREAT | O_CLOEXEC;
    int fd = open(path, flags, 0600);
    if (fd < 0 && errno == ENOENT) {
        struct arena arena = {0};
        int made = file_make_folder(file_folder(&arena, path), err);
        arena_free(&arena);
        if (made < 0)
            return -1;
        fd = open(path, flags, 0600);
    }
    return fd < 0 ? fail_errno(err, "open", path) : fd;
}

bool file_list(const char *folder, file_visitor *visit, void *context) {
    DIR *entries = opendir(folder);
    if (!entries)
        return true;
    struct buf path = {0};
    buf_printf(&path, "%s/", folder);
    size_t folder_len = path.len;
    bool going = true;
    for (const struct dirent *entry; going && (entry = readdir(entries));) {
        buf_truncate(&path, folder_len);
        buf_add_text(&path, entry->d_name);
        struct stat status = {.st_mode = S_IFDIR};
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..") ||
            (entry->d_type != DT_DIR && fstatat(dirfd(entries), entry->d_name, &status, 0) < 0))
            continue;
        if (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))
            going = visit(context, path.ptr, &status);
    }
    buf_free(&path);
    closedir(entries);
    return going;
}

struct walk {
    int depth;
    file_visitor *visit;
    void *context;
};

static bool walk_entry(void *context, const char *path, const struct stat *status) {
    const struct walk *walk = context;
    if (S_ISREG(status->st_mode))
        return walk->visit(walk->context, path, status);
    return walk->depth <= 0 || file_walk(path, walk->depth - 1, walk->visit, walk->context);
}

bool file_walk(const char *folder, int depth, file_visitor *visit, void *context) {
    return file_list(folder, walk_entry, &(struct walk){depth, visit, context});
}

static int lock_as(int kind, int fd, int wait_ms) {
    int64_t deadline = clock_ticks_us() + (int64_t)wait_ms * 1000;
    while (flock(fd, kind | LOCK_NB) < 0) {
        if (errno != EWOULDBLOCK || clock_ticks_us() >= deadline)
            return -1;
        usleep(LOCK_POLL_US);
    }
    return 0;
}

int file_lock(int fd, int wait_ms) {
    return lock_as(LOCK_EX, fd, wait_ms);
}

int file_lock_shared(int fd, int wait_ms) {
    return lock_as(LOCK_SH, fd, wait_ms);
}

void file_unlock(int fd) {
    flock(fd, LOCK_UN);
}

static struct str without_last_slashes(struct str path) {
    while (path.len > 1 && str_ends_with(path, "/"))
        path.len--;
    return path;
}

/* On macOS, dirname has one buffer for all threads, and gives NULL for a long path. */
char *file_folder(struct arena *arena, const char *path) {
    struct str folder = without_last_slashes(str_from(path));
    while (folder.len && !str_ends_with(folder, "/"))
        folder.len--;
    return arena_copy(arena, folder.len ? without_last_slashes(folder) : STR("."));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

int file_remove_tree(const char *path, struct error *err) {
    enum { OPEN_FOLDERS = 8 };
    bool gone = nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT;
    return gone ? 0 : fail_errno(err, "remove", path);
}
